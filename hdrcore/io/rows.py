"""Collecting rows of cells into columns, and naming the cell at fault when one will not do."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

import numpy as np

from ..cautions import Caution
from ..checks import Floats
from ..errors import InputError
from .cells import to_number
from .columns import Columns
from .layout import Layout, Row

Block = tuple[Floats, list[Any]]  # numbers shaped (columns, rows), and the text columns
_TOTALS = {"total", "totals", "sum", "grand total", "mean", "average", "median", "min", "max"}
_TOTALS |= {"sd", "std", "stdev", "st dev", "se", "sem", "variance", "count", "n"}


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
            row = row + [""] * (len(layout.names) - len(row)) * layout.is_ragged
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
    """Take off a last row that is cut short, and closing rows of totals."""
    rows = [(line, row) for line, row in rows if any(cell.strip() for cell in row)]
    if rows and len(rows[-1][1]) < len(layout.names) and not layout.is_ragged:
        found.append(
            Caution("dropped", f"Line {rows.pop()[0]:,} is incomplete, and was dropped.", 1)
        )
    footer = sum(1 for _ in takewhile(lambda numbered: is_totals(numbered[1]), reversed(rows)))
    labels = {tuple(row[:1]) for _, row in rows[len(rows) - footer :]}
    if (
        not 0 < footer < len(rows)
        or len(labels) < footer
        or any(is_totals(row) for _, row in rows[:-footer])
    ):
        return rows
    found.append(
        Caution("dropped", f"The totals from line {rows[-footer][0]:,} on were dropped.", footer)
    )
    return rows[:-footer]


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
