"""Collecting rows of cells into columns, and naming the cell at fault when one will not do."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..cautions import Caution
from ..checks import Floats
from ..errors import InputError
from .cells import to_number
from .columns import Columns
from .layout import Layout, Row

Block = tuple[Floats, list[Any]]  # numbers shaped (columns, rows), and the text columns
_TOTALS = {"total", "totals", "sum", "grand total", "mean", "average"}


def _numbers(line: int, row: Row, layout: Layout) -> list[float]:
    width = len(layout.names)
    if len(row) < width or any(cell.strip() for cell in row[width:]):
        raise InputError(f"Line {line:,} has {len(row)} cells, but the table has {width} columns.")
    values = []
    for cell, name, is_numeric in zip(row, layout.names, layout.is_numeric, strict=False):
        if is_numeric:
            value = to_number(cell, layout.decimal)
            if value is None:
                raise InputError(f"Line {line:,}, column {name!r}: {cell[:40]!r} is not a number.")
            values.append(value)
    return values


def is_totals(row: Row) -> bool:
    return any(cell.strip().lower().rstrip(":") in _TOTALS for cell in row[:2])


def parse_rows(rows: Iterable[tuple[int, Row]], layout: Layout) -> Block:
    """Rows come with their line numbers. Blank rows and repeats of the header are passed over."""
    numbers, texts = [], []
    for line, row in rows:
        if row != layout.header and any(cell.strip() for cell in row):
            numbers.append(_numbers(line, row, layout))
            texts.append(
                [
                    c.strip()
                    for c, numeric in zip(row, layout.is_numeric, strict=False)
                    if not numeric
                ]
            )
    count = sum(layout.is_numeric)
    words = np.array(texts, dtype=object).reshape(len(texts), len(layout.names) - count)
    return np.array(numbers, dtype=float).reshape(-1, count).T, list(words.T)


def without_footer(
    rows: list[tuple[int, Row]], layout: Layout, found: list[Caution]
) -> list[tuple[int, Row]]:
    """Take off a last row that is cut short, or that holds totals."""
    while rows and not any(cell.strip() for cell in rows[-1][1]):
        rows = rows[:-1]
    if not rows:
        return rows
    line, last = rows[-1]
    if len(last) < len(layout.names):
        why = "is incomplete"
    elif is_totals(last) and not any(is_totals(row) for _, row in rows[:-1]):
        why = "holds totals"
    else:
        return rows
    found.append(Caution("dropped", f"The last row (line {line:,}) {why}, and was dropped.", 1))
    return rows[:-1]


def to_columns(blocks: list[Block], layout: Layout, format: str) -> Columns:
    if not blocks:
        raise InputError("No rows of numbers were found.")
    kinds = list(zip(layout.names, layout.is_numeric, strict=True))
    numbers = np.concatenate([block[0] for block in blocks], axis=1)
    texts = map(np.concatenate, zip(*(block[1] for block in blocks), strict=True))
    return Columns(
        format,
        dict(zip((name for name, numeric in kinds if numeric), numbers, strict=True)),
        dict(zip((name for name, numeric in kinds if not numeric), texts, strict=True)),
        has_header=layout.header is not None,
        is_header_a_comment=layout.is_header_a_comment,
    )
