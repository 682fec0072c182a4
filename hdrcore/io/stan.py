"""CmdStan's CSV files, whose comments say how many rows are warm-up."""

import math
import re
from dataclasses import replace

from ..cautions import Caution
from ..errors import InputError
from .columns import Columns
from .meaning import interpret
from .reading import Reading

_SETTING = re.compile(r"\s*(\w+)\s*=\s*(\S+)")


def is_stan(columns: Columns) -> bool:
    return "lp__" in columns.numbers and bool(columns.comments)


def _warm_up_rows(columns: Columns, settings: dict[str, str]) -> int:
    marked = [row for row, text in columns.comments if "Adaptation terminated" in text]
    if marked:
        return marked[0]
    if (
        settings.get("save_warmup") not in ("1", "true")
        or settings.get("algorithm") == "fixed_param"
    ):
        return 0
    count, thin = settings.get("num_warmup", settings.get("warmup", "0")), settings.get("thin", "1")
    if not re.fullmatch(r"[0-9]{1,12} [1-9][0-9]{0,11}", f"{count} {thin}"):
        raise InputError(
            f"The comments give num_warmup = {count} and thin = {thin}, which are not counts."
        )
    return math.ceil(int(count) / int(thin))


def read_stan(columns: Columns, title: str) -> Reading:
    found = (_SETTING.match(text) for _, text in reversed(columns.comments))
    settings = {match[1]: match[2] for match in found if match}
    method = settings.get("method", "sample")
    if method in ("optimize", "diagnose"):
        raise InputError(f"This is the output of CmdStan's {method} method, which has no draws.")
    is_sampled = method.startswith("sampl")
    # The first row of a variational fit is its mean, not a draw.
    skipped = _warm_up_rows(columns, settings) if is_sampled else int(method == "variational")
    if skipped >= len(columns):
        raise InputError("The file has only warm-up rows; the sampler stopped before any draws.")
    if skipped and is_sampled:
        note = f"{skipped:,} saved warm-up rows a chain were dropped."
        columns.cautions.append(Caution("warm_up", note, skipped))
    numbers = {name: column[skipped:] for name, column in columns.numbers.items()}
    return interpret(
        replace(columns, format="CmdStan", numbers=numbers, texts={}, is_markov=is_sampled), title
    )
