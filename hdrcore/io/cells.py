"""Numbers as people and programs write them."""

import math
import re
from collections.abc import Iterable
from typing import Literal

from ..errors import InputError

Decimal = Literal[".", ","]

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "?", "."]
    + [
        "-",
        "--",
        "–",
        "—",
        "#n/a",
        "#na",
        "#div/0!",
        "#value!",
        "#num!",
        "#ref!",
        "#name?",
        "#null!",
    ]
)
_FORTRAN = re.compile(r"([+-]?\d*\.\d+)(?:[dD]([+-]?\d+)|([+-]\d{3}))")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other} '\xa0\u202f]\d{{3}})+([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def to_number(cell: str, decimal: Decimal = ".") -> float | None:
    """NaN for a missing value, and None for text."""
    if decimal == "." and "_" not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    cell = cell.strip().replace("−", "-")
    if cell.lower() in MISSING:
        return math.nan
    if len(cell) > 400 or "_" in cell:
        return None
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^\d+\-{decimal}]", "", cell)
    elif decimal == "," and "." in cell:
        return None
    cell = cell.replace(decimal, ".")
    if fortran := _FORTRAN.fullmatch(cell):
        cell = f"{fortran[1]}e{fortran[2] or fortran[3]}"
    try:
        return float(cell)
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    """With either decimal mark. A missing value is not one."""
    return any(
        value is not None and not math.isnan(value)
        for value in (to_number(cell), to_number(cell, ","))
    )


def decimal_mark(cells: Iterable[str], usual: Decimal | None) -> Decimal:
    """`usual` settles a file whose numbers, like 1,234, would read either way."""
    votes, unclear = {".": 0, ",": 0}, ""
    for cell in map(str.strip, cells):
        point, comma = to_number(cell), to_number(cell, ",")
        if (point is None) != (comma is None):
            votes["." if comma is None else ","] += 1
        elif _EITHER_WAY.fullmatch(cell):
            unclear = cell
    if unclear and not any(votes.values()):
        if usual is None:
            raise InputError(
                f"{unclear!r} is ambiguous: its comma could mark decimals or thousands. "
                "Save the file without thousands separators, or with decimal points."
            )
        return usual
    return "," if votes[","] > votes["."] else "."
