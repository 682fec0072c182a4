"""Working out, from the first rows of a table, where its header and data are."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass

from ..errors import InputError
from .cells import MISSING, Decimal, decimal_mark, is_number, to_number
from .columns import distinct_names

Row = list[str]
Delimiter = str | None  # None is any run of white space

_UNIT = re.compile(r"[\[(].*[\])]|")
_DECIMAL_COMMA = re.compile(r"\s*-?\d+(,\d+([eE][+-]?\d+)?)?\s*")


@dataclass(frozen=True)
class Layout:
    """`start` is the index of the first row of data."""

    names: list[str]
    is_numeric: list[bool]
    decimal: Decimal
    start: int
    header: Row | None
    is_header_a_comment: bool
    is_ragged: bool = False  # later columns end early, with no separators left in their place


def split(line: str, delimiter: Delimiter) -> Row:
    if delimiter is None and '"' not in line:
        return line.split()
    line = line.replace("\n", " ")  # inside a quoted cell
    if delimiter is None:
        line = line.strip().replace("\t", " ")
    try:
        return next(csv.reader([line], delimiter=delimiter or " ", skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"A line is not a row of a table: {error}.") from error


def _ragged_width(rows: list[Row]) -> int:
    """The header's width, if the rows start as wide and then get narrower for good."""
    widths = [len(row) for row in rows]
    narrows = (
        len(rows) > 4
        and widths == sorted(widths, reverse=True)
        and widths[2] == widths[0] > widths[-2]
    )
    return widths[0] if narrows and not any(map(is_number, rows[0])) else 0


def _usual_width(rows: list[Row]) -> int:
    """That of most rows with a number, the wider if there is a tie."""
    widths = Counter(len(row) for row in rows if any(map(is_number, row[:50])))
    return _ragged_width(rows) or max(widths, key=lambda width: (widths[width], width), default=0)


def _is_one_column_of_decimals(lines: list[str]) -> bool:
    body = [line for line in lines if _DECIMAL_COMMA.fullmatch(line)]
    above = lines[: lines.index(body[0])] if body else []
    if len(body) < 0.9 * (len(lines) - len(above)) or not body or (above and "," in above[-1]):
        return False
    if above or any("," not in line or re.search(r",0\d|^\s*-0,", line) for line in body):
        return True
    raise InputError(
        f"{body[0].strip()!r} is ambiguous: it could be two columns, or one with a decimal comma. "
        "Add a header line."
    )


def find_delimiter(lines: list[str], comment: str) -> Delimiter:
    """The csv module's Sniffer splits decimal commas, and knows no runs of spaces."""
    for delimiter in "\t;|,":
        if delimiter in lines[0] and _ragged_width([split(line, delimiter) for line in lines]):
            return delimiter
        rows = [split(line, delimiter) for line in lines[-40:]]
        width = _usual_width(rows)
        fitting = [row for row in rows if len(row) == width]
        if width < 2 or 2 * len(fitting) < sum(
            any(map(is_number, line.split()[:3])) for line in lines[-40:]
        ):
            continue
        spaced = (cell.split() for cell in fitting[-1] if not is_number(cell))
        if any(len(parts) > 1 and all(map(is_number, parts)) for parts in spaced):
            continue
        return (
            ";"
            if delimiter == "," and "," not in comment and _is_one_column_of_decimals(lines)
            else delimiter
        )
    return None


def _is_numbered_header(row: Row, below: list[Row]) -> bool:
    """pandas' default names 0, 1, 2, or a run of years over other numbers."""
    cells = [cell.strip() for cell in row[not row[0].strip() :]]
    if not all(cell.isascii() and cell.isdigit() and len(cell) < 5 for cell in cells):
        return False
    first = int(cells[0]) if cells else -1
    counts_up = [int(cell) for cell in cells] == list(range(first, first + len(cells)))
    if not row[0].strip():
        return counts_up and len(row) > 1 and first == 0
    has_fractions = all(not cell.strip().isdigit() for other in below[:20] for cell in other)
    return counts_up and len(cells) > 1 and has_fractions and (first == 0 or first > 1800)


def _pick_header(above: list[Row], width: int, columns: list[bool]) -> Row | None:
    """The header among the rows above the data, passing over titles, units and group names."""
    candidates: list[Row] = []
    for row in reversed(above):
        while len(row) > width and not row[-1].strip():
            row = row[:-1]
        if candidates and len(row) != width:
            break
        # R leaves out the name of its column of row names.
        row = [*row, ""] if len(row) == width - 1 and not columns[-1] and columns[0] else row
        row = ["", *row] if len(row) == width - 1 > 0 else row
        named = [cell.strip() for cell, numeric in zip(row, columns, strict=False) if numeric]
        if len(row) != width or (
            candidates and (sum(not name for name in named) > 1 or not named[-1])
        ):
            break
        candidates.append(row)
    names = [
        row
        for row in candidates
        if not all(_UNIT.fullmatch(cell.strip()) for cell in row[width > 1 :])
        and len(set(filter(None, row))) == len(list(filter(None, row)))
    ] or candidates[:1]
    # With one column of numbers, a line above the header is a title, unless the header is no name.
    is_odd = any(re.search(r"(?<![^\s~<>])\d", cell) for cell in names[0]) if names else False
    if len(names) > 1 and (sum(columns) > 1 or is_odd) and all(names[1][1:]):
        first, second = (", ".join(row[:4]) for row in names[1::-1])
        raise InputError(f"Two rows could be the header ({first!r} and {second!r}). Delete one.")
    return names[0] if names else None


def find_layout(
    rows: list[Row], commented: Row | None = None, usual: Decimal | None = None
) -> Layout:
    """`commented` is the comment just above the rows, which may be the header."""
    width = _usual_width(rows)
    if not width:
        raise InputError("No rows of numbers were found.")
    fitting = [row for row in rows if len(row) == width and any(map(is_number, row))]
    sample = fitting[len(fitting) // 4 :][-max(2, 1_000 // width) :]
    decimal = decimal_mark((cell for row in sample for cell in row), usual)
    is_numeric, has_values = [], []
    for column in zip(*sample, strict=True):
        values = [
            to_number(cell, decimal) for cell in column if cell.strip().lower() not in MISSING
        ]
        is_numeric.append(2 * values.count(None) <= len(values))
        has_values.append(is_numeric[-1] and bool(values))

    def is_data(row: Row) -> bool:
        values = [
            to_number(cell, decimal)
            for cell, wanted in zip(row, has_values, strict=False)
            if wanted
        ]
        numbers = sum(value is not None and not math.isnan(value) for value in values)
        is_whole = len(row) >= width and not any(row[width:])
        return is_whole and numbers > 0 and values.count(None) < numbers

    def is_header(index: int) -> bool:
        row, has_text_above = rows[index], index > 0 and len(rows[index - 1]) == width
        is_mixed = any(
            to_number(cell, decimal) is None
            for cell, wanted in zip(row, has_values, strict=False)
            if wanted
        )
        return not has_text_above and (is_mixed or _is_numbered_header(row, rows[index + 1 :]))

    start = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        raise InputError("No rows of numbers were found.")
    # Rows between the header and the first clean row are data too, with something wrong or missing.
    worded = [
        index
        for index, row in enumerate(rows[:start])
        if len(row) >= width
        and not any(map(is_number, row))
        and any(
            cell.strip().lower() not in MISSING
            for cell, wanted in zip(row, has_values, strict=False)
            if wanted
        )
    ]
    is_below = worded and all(len(row) >= width for row in rows[worded[-1] : start])
    start = (
        worded[-1] + 1
        if is_below and (worded[-1] + 1 == start or all(rows[worded[-1]][1:width]))
        else start + is_header(start)
    )
    header = _pick_header(rows[:start], width, has_values)
    if (
        header is None
        and commented
        and len(commented) == width
        and not any(map(is_number, commented))
    ):
        header = commented
    names = distinct_names(header) if header else [f"x{number}" for number in range(1, width + 1)]
    return Layout(
        names, is_numeric, decimal, start, header, header is commented, bool(_ragged_width(rows))
    )
