"""Tables in text files. Arrow parses each clean block, and the rest go row by row."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ..cautions import Caution
from ..errors import InputError
from ..progress import report_progress
from .cells import MISSING
from .columns import Columns
from .layout import Delimiter, Layout, find_delimiter, find_layout, split
from .limits import Limits, reading_as
from .rows import Block, parse_rows, to_columns, without_footer

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_BLOCK = 2**21
_LONGEST_LINE = 2**23
_SAMPLED_ROWS, _SAMPLED_CHARACTERS, _MOST_PREAMBLE = 200, 2**17, 200_000
_MOST_COMMENTS = 2_000
# A spreadsheet's #N/A is a value. Three backticks fence text that was copied from a chat.
_COMMENT = re.compile(
    r"^[ \t]*(?:#(?!N/A|DIV/0!|VALUE!|NUM!|REF!|NAME\?|NULL!)|```)(.*)\n?", re.MULTILINE
)
_NULLS = sorted({form for word in MISSING for form in (word, word.upper())})


def open_text(raw: IO[bytes]) -> IO[str]:
    head = raw.read(2**16)
    while len(head) > 2**16 - 64 and head[-1] > 127:
        head = head[:-2]  # so as not to end inside a character
    guess = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if guess is None or "\0" in str(guess):
        raise InputError("This is not text, nor any binary format that can be read.")
    raw.seek(0)
    return io.TextIOWrapper(raw, guess.encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def _line(stream: IO[str]) -> str:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
    return line


def _inspect(
    stream: IO[str], path: Path, limits: Limits
) -> tuple[list[str], int, Delimiter, Layout]:
    """The opening lines, the index of the first that holds data, and the table's form."""
    lines: list[str] = []
    content: list[int] = []
    characters = 0
    while len(content) < _SAMPLED_ROWS and (characters < _SAMPLED_CHARACTERS or len(content) < 6):
        if len(lines) > _MOST_PREAMBLE or not (line := _line(stream)):
            break
        lines.append(line)
        if line.strip(" \t\n,;|") and not _COMMENT.match(line) and line[:4].lower() != "sep=":
            content.append(len(lines) - 1)
            characters += len(line)
            limits.check(path, columns=max(*map(line.count, ",;\t"), len(line.split())) // 2)
    if not content:
        raise InputError("There is no table: the file is empty, or all comments.")
    sample = [lines[index].rstrip("\n") for index in content]
    above = [match[1] for line in lines[: content[0]] if (match := _COMMENT.match(line))]
    delimiter = find_delimiter(sample, above[-1] if above else "")
    layout = find_layout(
        [split(line, delimiter) for line in sample],
        split(above[-1].strip(), delimiter) if above else None,
        "," if delimiter == ";" else None,
    )
    if layout.start >= len(content):
        raise InputError("There is a header, but no rows of numbers.")
    return lines, content[layout.start], delimiter, layout


def _with_arrow(text: str, delimiter: Delimiter, layout: Layout) -> Block:
    if delimiter is None:
        lines = pc.split_pattern(pa.array([text.strip()]), "\n").values
        cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
        widths = np.diff(cells.offsets.to_numpy(zero_copy_only=False))
        if not all(layout.is_numeric) or (widths != len(layout.names)).any():
            raise pa.ArrowInvalid("ragged")
        if layout.decimal == "," and "." in text:
            raise pa.ArrowInvalid("a point that may mark thousands")
        return cells.values.cast(pa.float64()).to_numpy().reshape(len(widths), -1).T.copy(), []
    kinds = {str(i): pa.float64() if n else pa.string() for i, n in enumerate(layout.is_numeric)}
    table = arrow_csv.read_csv(
        pa.BufferReader(text.encode()),
        arrow_csv.ReadOptions(
            column_names=list(kinds), use_threads=False, block_size=4 * len(text)
        ),
        arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
        arrow_csv.ConvertOptions(
            column_types=kinds, null_values=_NULLS, decimal_point=layout.decimal
        ),
    )
    numbers = [column for column, n in zip(table.columns, layout.is_numeric, strict=True) if n]
    texts = [column for column, n in zip(table.columns, layout.is_numeric, strict=True) if not n]
    values = pa.concat_arrays([chunk for column in numbers for chunk in column.chunks])
    return (
        values.to_numpy(zero_copy_only=False).reshape(len(numbers), -1),
        [pc.utf8_trim(column, ' "').to_numpy() for column in texts],
    )


def _numbered(text: str, first_line: int, delimiter: Delimiter) -> list[tuple[int, list[str]]]:
    lines = enumerate(text.split("\n"), first_line)
    return [(number, split(line, delimiter)) for number, line in lines if line.strip()]


def _parse(text: str, first_line: int, delimiter: Delimiter, layout: Layout) -> Block:
    try:
        return _with_arrow(text, delimiter, layout)
    except (pa.ArrowInvalid, ValueError):
        return parse_rows(_numbered(text, first_line, delimiter), layout)


def _chunks(opening: str, stream: IO[str]) -> Iterator[str]:
    text = opening + stream.read(_BLOCK)
    while text:
        yield text if text.endswith("\n") else text + _line(stream)
        text = stream.read(_BLOCK)


def _read(stream: IO[str], path: Path, limits: Limits) -> Columns:
    lines, start, delimiter, layout = _inspect(stream, path, limits)
    limits.check(path, columns=len(layout.names))
    comments = [(0, match[1]) for line in lines[:start] if (match := _COMMENT.match(line))]
    blocks: list[Future[Block]] = []
    line, size, last, file_size = start + 1, 0, ("", 0), path.stat().st_size
    with ThreadPoolExecutor(2) as pool:
        for chunk in _chunks("".join(lines[start:]), stream):
            size += len(chunk)
            # Stretches of rows take turns with comments.
            for index, part in enumerate(
                _COMMENT.split(chunk) if "#" in chunk or "`" in chunk else [chunk]
            ):
                if index % 2 and len(comments) < _MOST_COMMENTS:
                    comments.append((len(blocks) + bool(last[0]), part))
                elif not index % 2 and not part.isspace() and part:
                    if last[0]:
                        blocks.append(pool.submit(_parse, *last, delimiter, layout))
                    last = part, line
                line += 1 if index % 2 else part.count("\n")
            limits.check(path, bytes=size, values=(line - start - 1) * len(layout.names))
            report_progress(min(size / file_size, 1))
            if len(blocks) > 4:
                blocks[-5].result()  # keeps the text in memory to a few blocks
        done = [block.result() for block in blocks]
    # The last rows are looked at one by one, since a footer or a half-written row may be there.
    body = last[0].rstrip(" \t\n,;|")
    body = last[0][: last[0].rfind("\n", 0, max(len(body) - 2_000, 0)) + 1]
    found: list[Caution] = []
    ending = _numbered(last[0][len(body) :], last[1] + body.count("\n"), delimiter)
    closing = [_parse(body, last[1], delimiter, layout)] if body.strip() else []
    closing.append(parse_rows(without_footer(ending, layout, found), layout))
    columns = to_columns(done + closing, layout, "Table")
    rows_before = np.append(0, np.cumsum([block[0].shape[1] for block in done] + [0]))
    rows_before[-1] = len(columns)
    columns.comments = [(int(rows_before[block]), text) for block, text in comments]
    columns.cautions = found
    return columns


def read_text(path: Path, limits: Limits, is_gzip: bool = False) -> Columns:
    opener: Any = gzip.open if is_gzip else open
    with opener(path, "rb") as raw:
        try:
            return _read(open_text(raw), path, limits)
        except (OSError, EOFError, UnicodeError, zlib.error):
            with reading_as(path, "text"):
                raise
