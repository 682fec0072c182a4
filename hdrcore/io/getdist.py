"""Chains in GetDist's layout (weight, minus log posterior, variables), and their side files.

CosmoMC, Cobaya, MontePython, PolyChord and MultiNest all write it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..checks import Floats
from ..dependence import correlation_time
from ..errors import InputError
from .cells import to_number
from .columns import Columns, distinct_names
from .meaning import interpret
from .reading import Reading
from .text import open_text

SIDE_FILES = (".paramnames", ".ranges")
_LARGEST_SIDE_FILE = 2**24
_CHAIN_NUMBER = re.compile(r"[._]\d+$")
_DEAD_POINTS = re.compile(
    r"(dead-birth\.txt|_dead\.txt|phys_live(-birth)?\.(txt|points)|[-_]ev\.dat)$"
)
_EQUAL_WEIGHTS = "post_equal_weights"


def _side_file(path: Path, suffix: str, given: Sequence[Path]) -> list[list[str]]:
    """The words on each line of the side file that was passed along, or lies beside the chain."""
    roots = [path.stem, _CHAIN_NUMBER.sub("", path.stem)]
    roots += [re.sub(r"(post_|_)equal_weights$", "", path.stem), path.stem.rstrip("-_")]
    passed = [side for side in given if side.suffix.lower() == suffix]
    candidates = [side for root in roots for side in passed if side.stem == root]
    candidates += [path.with_name(root + suffix) for root in roots]
    if "__" in path.stem:  # MontePython names its side file after the first run in a folder
        candidates += sorted(path.parent.glob(f"*_{suffix}"))
    owners = {
        _CHAIN_NUMBER.sub("", other.stem)
        for other in given
        if other.suffix.lower() not in SIDE_FILES
    }
    candidates += [side for side in passed if len(passed) == 1 and side.stem not in owners]
    for side in candidates:
        if side.is_file():
            with side.open("rb") as raw:
                lines = open_text(raw).read(_LARGEST_SIDE_FILE).splitlines()
            return [line.split() for line in lines if line.strip() and line.lstrip()[0] != "#"]
    return []


def _falls(column: Floats) -> bool:
    with np.errstate(invalid="ignore"):
        steps = np.diff(column)
    return int((steps < 0).sum()) > 0.9 * len(steps) > 0


def _refuse_dead_points(path: Path, table: list[Floats]) -> None:
    births = len(table) > 2 and table[-1][0] <= -1e30 and _falls(-table[-2])
    if births or _DEAD_POINTS.search(path.name.lower()):
        raise InputError(
            "These are a nested sampler's dead or live points. They have no weight column, so "
            "they are not a posterior. Open the run's weighted .txt file instead."
        )


def _opens_with_weights(path: Path, table: list[Floats]) -> bool:
    if (
        len(table) < 3
        or len(table[0]) < 10
        or not np.isfinite(np.array(table[:2])).all()
        or table[0].min() < 0
    ):
        return False
    weights, misfits = table[:2]
    if weights.max() <= 1 and (
        abs(weights.sum() - 1) < 1e-3 or _falls(misfits) and weights.min() < 1e-3
    ):
        return True
    are_repeats = weights.min() == 1 and not (weights % 1).any() and (weights == 1).mean() > 0.05
    is_named_so = bool(_CHAIN_NUMBER.search(path.stem)) or path.stem.endswith("equal_weights")
    return bool(
        are_repeats and (misfits % 1).any() and (is_named_so or correlation_time(misfits) > 1)
    )


def _with_ranges(reading: Reading, lines: list[list[str]]) -> Reading:
    bounds, periods = {}, {}
    for name, *ends in (words for words in lines if len(words) in (3, 4)):
        low, high = (to_number(end) for end in ends[:2])  # N stands for no bound
        low, high = -np.inf if low is None else low, np.inf if high is None else high
        if low < high:
            bounds[name] = low, high
            if ends[2:] and ends[2].lower() in ("periodic", "t", "true") and high - low < np.inf:
                periods[name] = high - low
    return replace(reading, bounds=bounds, periods=periods)


def read_chain(columns: Columns, path: Path, given: Sequence[Path]) -> Reading | None:
    """None if the table is not such a chain."""
    table, own = list(columns.numbers.values()), ["weight", "minuslogpost"]
    is_cobaya = list(columns.numbers)[:2] == own
    if (columns.has_header and not is_cobaya and not columns.is_header_a_comment) or columns.texts:
        return None
    _refuse_dead_points(path, table)
    entries = _side_file(path, ".paramnames", given)
    names = [words[0].rstrip("*") for words in entries]
    unnamed = [f"x{number}" for number in range(1, len(table))]
    if is_cobaya:
        names = list(columns.numbers)
    elif _EQUAL_WEIGHTS in path.name:
        names = [*(names or unnamed), "log_likelihood__"]
    elif len(names) == len(table) - 2 > 0 or (
        not names and not columns.has_header and _opens_with_weights(path, table)
    ):
        names = [*own, *(names or unnamed[:-1])]
    elif not names:
        return None
    if len(names) != len(table):
        raise InputError(
            f"Its .paramnames file names {len(entries)} variables, but it has "
            f"{len(table)} columns, "
            "of which two should be the weight and the log posterior."
        )
    has_weights = names[:2] == own
    is_nested = "equal_weights" in path.name or (
        has_weights and _falls(table[1]) and table[0].max() <= 1
    )
    is_nested = is_nested or (
        has_weights and abs(table[0].sum() - 1) < 1e-3 and table[0].min() < 1e-3 / len(columns)
    )
    format = (
        "Nested sampling"
        if is_nested
        else "Cobaya"
        if is_cobaya
        else "GetDist chain"
        if has_weights
        else "Table"
    )
    numbers = dict(zip(distinct_names(names), table, strict=True))
    reading = interpret(
        replace(columns, format=format, numbers=numbers, is_markov=has_weights), path.name
    )
    labels = {
        words[0].rstrip("*"): " ".join(words[1:]).split("#")[0].replace("!", "\\")
        for words in entries
    }
    reading = replace(reading, labels=labels, order="nested" if is_nested else reading.order)
    return _with_ranges(reading, _side_file(path, ".ranges", given))
