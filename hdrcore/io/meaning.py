"""Telling variables from weights, chain and draw numbers, and a sampler's own columns."""

import re

import numpy as np

from ..cautions import Caution
from ..checks import Bools, Floats, Ints
from ..errors import InputError
from .columns import INDEX, Columns
from .reading import Reading

# Names are compared in lower case, without dots, spaces and underscores.
_PLAIN_WEIGHTS = {"weight", "weights"}
_WEIGHTS = _PLAIN_WEIGHTS | {"multiplicity", "sampleweight", "importanceweight"}
_LOG_WEIGHTS = {"logweight", "logweights", "lnweight", "lnweights", "logw", "logwt", "lnw"}
_CHAINS = {"chain", "chainid", "walker"}
_STEPS = {"draw", "iter", "iteration", "gen", "generation", "step"}
_ROW_NUMBERS = {"sample", "state", "index", "id", "row", "rownames", "unnamed:0", "level0"}
_OF_BODIES = ("height", "length", "age", "sex", "species", "bmi", "diet", "girth", "size", "price")
_LOG_DENSITIES = ("lp__", "log_prob__", "minuslogpost")


def _key(name: str) -> str:
    return re.sub(r"[._ ]", "", name.lower())


def _is_whole(column: Floats) -> bool:
    return bool(np.isfinite(column).all() and not (column % 1).any())


def _counts_rows(column: Floats, chains: Ints) -> bool:
    """Whole numbers that rise within each chain, but for the odd restart."""
    steps = np.diff(column)[np.diff(chains) == 0]
    return bool(_is_whole(column) and len(steps) and (steps > 0).mean() >= 0.9)


def _is_measured(values: Floats, name: str, numbers: list[str], texts: list[str]) -> bool:
    """Whether a column called weight is of bodies. Its values speak first, then its neighbours."""
    values = values[~np.isnan(values)]
    lowest, median = values.min(), np.median(values)
    if (values < 0).mean() > 0.05:
        return True
    is_scaled = np.isclose([values.sum(), values.mean(), values.max()], 1, rtol=1e-4).any()
    counts_repeats = _is_whole(values) and lowest == 1 and (values == 1).mean() > 0.15
    if _key(name) not in _PLAIN_WEIGHTS or (len(values) >= 20 and (is_scaled or counts_repeats)):
        return False
    # Only bodies of several kinds differ a hundredfold, and then a text column names the kinds.
    neighbours = texts if lowest < 0.01 * median else [*numbers, *texts]
    is_beside_bodies = any(_key(other).startswith(_OF_BODIES) for other in neighbours)
    return bool(lowest > max(1, 0.1 * median) or is_beside_bodies)


def _weight_column(columns: Columns, names: list[str], is_sampler: bool) -> str | None:
    for name in names if len(names) > 1 else []:
        values = columns.numbers[name]
        if _key(name) in _LOG_WEIGHTS:
            return name
        if _key(name) not in _WEIGHTS:
            continue
        if is_sampler and np.nanmin(values) >= 0:
            return name
        is_measured = _is_measured(values, name, names, [*columns.texts])
        taken = (
            "a variable, not as sampling weights"
            if is_measured
            else "sampling weights, not as a variable"
        )
        columns.cautions.append(Caution("layout", f"{name!r} was read as {taken}."))
        return None if is_measured else name
    return None


def _take_rows(columns: Columns, rows: Ints | Bools) -> None:
    for table in (columns.numbers, columns.texts):
        table.update({name: column[rows] for name, column in table.items()})


def _drop_blanks(columns: Columns) -> None:
    filled = np.zeros(len(columns), dtype=bool)
    for name, column in list(columns.numbers.items()):
        if filled.all() and not np.isnan(column[:1]).all():
            continue
        present = ~np.isnan(column)
        if present.any():
            filled |= present
            continue
        del columns.numbers[name]
        if not re.fullmatch(r"(column |x)\d+", name):
            columns.cautions.append(Caution("layout", f"{name!r} is empty, and was left out."))
    if not filled.all():
        _take_rows(columns, filled)


def interpret(columns: Columns, title: str) -> Reading:
    _drop_blanks(columns)
    numbers, texts = columns.numbers, columns.texts
    is_named = columns.format not in ("ArviZ", "CmdStan")  # these hold only the model's variables
    keys = {name: _key(name) if is_named or name.endswith("__") else "" for name in numbers}
    chain = next(
        (name for name in numbers if keys[name] in _CHAINS and _is_whole(numbers[name])), None
    )
    chain = chain or next((name for name in texts if _key(name) in _CHAINS), None)
    chains = np.zeros(len(columns), dtype=np.intp)
    if chain:
        chains = np.unique((numbers | texts)[chain], return_inverse=True)[1]
        if (np.diff(chains) < 0).any():
            order = chains.argsort(kind="stable")
            _take_rows(columns, order)
            chains = chains[order]
    steps = [
        name for name in numbers if keys[name] in _STEPS and _counts_rows(numbers[name], chains)
    ]
    row_numbers = [
        name
        for name in numbers
        if name == INDEX
        or (
            re.fullmatch(r"column \d+", name)
            and len(numbers[name]) > 2
            and (np.diff(numbers[name]) == 1).all()
        )
        or keys[name] == "unnamed:0"
        or (
            keys[name] in _ROW_NUMBERS
            and _counts_rows(numbers[name], chains)
            and np.diff(numbers[name]).all()
        )
    ]
    own = [
        name
        for name in numbers
        if name.endswith("__") and "__" not in name[:-2] or name == "minuslogpost"
    ]
    set_aside = {chain, *steps, *row_numbers, *own}
    names = [name for name in numbers if name not in set_aside]
    if not names:
        raise InputError("There is no column of numbers to analyse.")

    format, known = columns.format, set(keys.values())
    if (
        format == "Table"
        and {"sample", "state"} & known
        and {"posterior", "joint", "likelihood"} & known
    ):
        format = "BEAST"
    elif format == "Table" and "gen" in known and {"lnl", "lnlike"} & known:
        format = "MrBayes"
    is_markov = columns.is_markov or bool(chain or steps) or format in ("BEAST", "MrBayes")
    # Where text tells rows apart, as in a long table of several parameters, they are no one chain.
    is_markov = is_markov and not any(
        name not in (chain, INDEX) and (text != text[0]).any() for name, text in texts.items()
    )
    if is_markov and steps and not chain:
        chains = np.append(0, np.cumsum(np.diff(numbers[steps[0]]) < 0))
    weight = (
        _weight_column(columns, names, bool(own) and is_markov or "minuslogpost" in own)
        if is_named
        else None
    )
    return Reading(
        title,
        format,
        "markov" if is_markov else "plain",
        {name: numbers[name] for name in names if name != weight},
        chains,
        {name: numbers[name] for name in [*own, *filter(None, [weight])]},
        {name: column for name, column in texts.items() if name not in (chain, INDEX)},
        weight,
        next((name for name in _LOG_DENSITIES if name in numbers), None),
        cautions=tuple(columns.cautions),
    )
