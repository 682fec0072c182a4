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
_ACCOUNTED = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")  # negatives in a ledger's style
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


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
    cell = cell.strip("%$€£ \xa0")
    if negative := _ACCOUNTED.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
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
    value = to_number(cell)
    value = to_number(cell, ",") if value is None else value
    return value is not None and not math.isnan(value)


def decimal_mark(cells: Iterable[str], usual: Decimal | None) -> Decimal:
    """`usual` is the mark that goes with the file's separator, for numbers that read either way."""
    votes, unclear = {".": 0, ",": 0}, ""
    for cell in map(str.strip, cells):
        if _EITHER_WAY.fullmatch(cell):
            unclear = cell
        elif ("," in cell or "." in cell) and is_number(cell):
            votes["," if to_number(cell) is None else "."] += 1
    if any(votes.values()) or not unclear:
        return "," if votes[","] > votes["."] else "."
    if (usual or ".") not in unclear:
        raise InputError(
            f"{unclear!r} is ambiguous: its mark could be for decimals or thousands. Save the file "
            "with no thousands separators, and with decimal points and commas between columns."
        )
    return usual or "."
