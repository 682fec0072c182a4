"""NumPy, Excel and Parquet files. Nothing in them is ever unpickled or run."""

import math
import warnings
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..cautions import Caution
from ..errors import InputError
from .columns import Columns, from_array, from_arrays
from .layout import find_layout
from .limits import Limits, reading_as
from .objects import from_frame
from .rows import parse_rows, to_columns, without_footer

_CELL_COST = 20  # a spreadsheet cell takes about this many times the memory of a number


def npy_header(stream: IO[bytes], name: str) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Shape, Fortran order and type. The stream is left at the first value."""
    is_old = npy.read_magic(stream) == (1, 0)
    header = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(stream)
    if header[2].hasobject:
        raise InputError(
            f"{name} holds pickled Python objects, which are never loaded because they can run "
            "code. Save plain arrays of numbers."
        )
    return header


def _arrays(streams: dict[str, IO[bytes]], path: Path, limits: Limits) -> dict[str, NDArray[Any]]:
    values = size = 0
    for name, stream in streams.items():
        shape, _, dtype = npy_header(stream, name)
        values += math.prod(shape) * len(dtype.names or "1")
        size += math.prod(shape) * dtype.itemsize
        limits.check(path, values=values, bytes=size, columns=math.prod(sorted(shape)[:-1]))
        stream.seek(0)
    return {name: npy.read_array(stream, allow_pickle=False) for name, stream in streams.items()}


def read_npy(path: Path, limits: Limits) -> Columns:
    with reading_as(path, "a NumPy array"), path.open("rb") as stream:
        return from_array(_arrays({path.name: stream}, path, limits)[path.name], "NumPy")


def read_zip(path: Path, limits: Limits) -> Columns:
    with reading_as(path, "an .npz or .xlsx file"), zipfile.ZipFile(path) as archive:
        limits.check_archive(path)
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            return _read_workbook(path, limits)
        limits.check(path, columns=len(names))
        members = {name[:-4]: archive.open(name) for name in names if name.endswith(".npy")}
        if not members:
            raise InputError(
                "This archive is neither .npz nor .xlsx. Unpack it, and open its files."
            )
        arrays = _arrays(members, path, limits)
        return (
            from_array(arrays["arr_0"], "NumPy")
            if list(arrays) == ["arr_0"]
            else from_arrays(arrays, "NumPy")
        )


def _sheet_rows(sheet: Any, path: Path, limits: Limits) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # a file's own claim about its size is often wrong
    rows: list[tuple[int, list[str]]] = []
    width = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        width = max(width, len(values))
        limits.check(path, values=max(line, (len(rows) + 1) * width * _CELL_COST))
        if any(value is not None for value in values) and not str(values[0]).startswith("# "):
            rows.append((line, ["" if value is None else str(value) for value in values]))
    margin = min((next((i for i, c in enumerate(row) if c), 0) for _, row in rows), default=0)
    return [(line, (row + [""] * (width - len(row)))[margin:]) for line, row in rows]


def _read_workbook(path: Path, limits: Limits) -> Columns:
    """The sheet that holds the largest table of numbers."""
    import openpyxl

    refusal = InputError("The workbook has no sheet with a table of numbers.")
    with path.open("rb") as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        tables = []
        for sheet in book.worksheets:
            rows = _sheet_rows(sheet, path, limits)
            try:
                layout = find_layout([row for _, row in rows[:200]])
            except InputError as error:
                refusal = error
                continue
            found: list[Any] = []
            block = parse_rows(without_footer(rows[layout.start :], layout, found), layout)
            columns = to_columns([block], layout, f"Excel sheet {sheet.title!r}")
            columns.cautions = found
            tables.append(columns)
    if not tables:
        raise refusal
    largest = max(tables, key=lambda table: len(table) * len(table.numbers))
    largest.cautions += [
        Caution("layout", f"{other.format} was left out.")
        for other in tables
        if other is not largest
    ]
    return largest


def read_parquet(path: Path, limits: Limits) -> Columns:
    from pyarrow import parquet

    with reading_as(path, "Parquet"), path.open("rb") as stream:
        about = parquet.read_metadata(stream)
        limits.check(path, columns=about.num_columns, values=about.num_rows * about.num_columns)
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        parts = [group.column(index) for group in groups for index in range(group.num_columns)]
        limits.check(
            path,
            bytes=sum(part.total_uncompressed_size for part in parts),
            values=sum(part.num_values for part in parts),
        )
        # Repeated text stays a dictionary, or a small file could unfold into a huge one.
        texts = {part.path_in_schema for part in parts if part.physical_type == "BYTE_ARRAY"}
        table = parquet.ParquetFile(stream, read_dictionary=list(texts)).read()
        return from_frame(table.to_pandas(), "Parquet")
