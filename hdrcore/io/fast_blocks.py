"""Parsing a clean block of lines with Arrow. Anything unusual raises ValueError."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from .cells import MISSING
from .layout import Delimiter, Layout
from .rows import Block

_NULLS = sorted({form for word in MISSING for form in (word, word.upper())})


def only_numbers(content: bytes, delimiter: Delimiter, layout: Layout) -> Block:
    """Arrow's CSV reader knows no runs of spaces, and is slow on thousands of columns.

    Here the block is viewed, with no copy, as cells that take turns with the gaps between them.
    """
    if not all(layout.is_numeric) or layout.decimal != ".":
        raise ValueError("not plain numbers")
    codes, width = np.frombuffer(content, np.uint8), len(layout.names)
    in_cell = np.zeros(len(codes) + 2, dtype=bool)
    if delimiter is None:
        np.greater(codes, ord(" "), out=in_cell[1:-1])
    else:
        np.logical_and(codes != ord(delimiter), codes != ord("\n"), out=in_cell[1:-1])
    offsets = np.flatnonzero(in_cell[1:] != in_cell[:-1])
    line_ends = np.append(np.flatnonzero(codes == ord("\n")), len(codes))
    cells = np.diff(offsets.searchsorted(line_ends, "right"), prepend=0) // 2
    has_empty_cells = delimiter and np.count_nonzero(codes == ord(delimiter)) != len(
        offsets
    ) // 2 // width * (width - 1)
    if not offsets.size or has_empty_cells or ((cells != width) & (cells != 0)).any():
        raise ValueError("ragged")
    every_other = pa.py_buffer(np.full(len(offsets) // 8 + 1, 0b01010101, np.uint8))
    buffers = [
        every_other,
        pa.py_buffer(offsets.astype(np.int64, copy=False)),
        pa.py_buffer(content),
    ]
    numbers = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers).cast(pa.float64())
    return np.frombuffer(numbers.buffers()[1])[: len(numbers) : 2].reshape(-1, width).T.copy(), []


def delimited(content: bytes, delimiter: Delimiter, layout: Layout) -> Block:
    kinds = {str(i): pa.float64() if n else pa.string() for i, n in enumerate(layout.is_numeric)}
    table = arrow_csv.read_csv(
        pa.BufferReader(content),
        arrow_csv.ReadOptions(
            column_names=list(kinds), use_threads=False, block_size=len(content) + 1
        ),
        arrow_csv.ParseOptions(delimiter=delimiter or " ", newlines_in_values=True),
        arrow_csv.ConvertOptions(
            column_types=kinds, null_values=_NULLS, decimal_point=layout.decimal
        ),
    )
    numbers = [column for column, n in zip(table.columns, layout.is_numeric, strict=True) if n]
    texts = [column for column, n in zip(table.columns, layout.is_numeric, strict=True) if not n]
    if delimiter is None and any(column.null_count for column in numbers):
        raise ValueError("a run of spaces, taken for an empty cell")
    values = pa.concat_arrays([chunk for column in numbers for chunk in column.chunks])
    return (
        values.to_numpy(zero_copy_only=False).reshape(len(numbers), -1),
        [pc.utf8_trim(column, ' "').to_numpy() for column in texts],
    )
