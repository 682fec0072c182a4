"""Tables in text files. Arrow parses each clean block, and the rest go row by row."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import numpy as np

from ..cautions import Caution
from ..errors import InputError
from ..progress import report_progress
from . import fast_blocks
from .columns import Columns
from .layout import Delimiter, Layout, find_delimiter, find_layout, split
from .limits import Limits, reading_as
from .rows import Block, parse_rows, to_columns, without_footer

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_BLOCK = 2**21
_LONGEST_LINE = 2**23
_SAMPLED_ROWS, _SAMPLED_CHARACTERS, _MOST_PREAMBLE = 200, 2**14, 200_000
_MOST_COMMENTS = 2_000
# A spreadsheet's #N/A is a value. Three backticks fence text that was copied from a chat.
_COMMENT = re.compile(
    r"^[ \t]*(?:#(?!N/A|DIV/0!|VALUE!|NUM!|REF!|NAME\?|NULL!)|```)(.*)\n?", re.MULTILINE
)
_OPEN_QUOTE = re.compile(r'(^|[,;\t|])"([^"]|"")*+$')
_MOST_LINES_IN_CELL = 30


def open_text(raw: IO[bytes]) -> IO[str]:
    head = raw.read(2**16)
    while len(head) > 2**16 - 64 and head[-1] > 127:
        head = head[:-2]  # so as not to end inside a character
    guess = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if guess is None or "\0" in str(guess):
        raise InputError("This is not text, nor any binary format that can be read.")
    raw.seek(0)
    return io.TextIOWrapper(raw, guess.encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def _line(stream: IO[str], start: str = "") -> str:
    """The rest of a line, and of those after it for as long as a quoted cell stays open."""
    line = start + stream.readline(_LONGEST_LINE)
    for _ in range(_MOST_LINES_IN_CELL):
        if not (line.count('"') % 2 and _OPEN_QUOTE.search(line)) or _COMMENT.match(line):
            break
        line += stream.readline(_LONGEST_LINE)
    if len(line) >= _LONGEST_LINE:
        raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
    return line[len(start) :]


def _inspect(
    stream: IO[str], path: Path, limits: Limits
) -> tuple[list[str], int, Delimiter, Layout]:
    """The opening lines, the index of the first that holds data, and the table's form."""
    lines: list[str] = []
    content: list[int] = []
    characters = 0
    while len(content) < _SAMPLED_ROWS and (
        characters < _SAMPLED_CHARACTERS or len(content) < (40 if characters < 40 * 1_000 else 4)
    ):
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


def _numbered(text: str, first_line: int, delimiter: Delimiter) -> list[tuple[int, list[str]]]:
    stream, rows = io.StringIO(text), []
    while line := _line(stream):
        if line.strip():
            rows.append((first_line, split(line.rstrip("\n"), delimiter)))
        first_line += line.count("\n")
    return rows


def _parse(text: str, first_line: int, delimiter: Delimiter, layout: Layout) -> Block:
    content = text.encode()
    for parser in (fast_blocks.only_numbers, fast_blocks.delimited):
        with suppress(ValueError):
            return parser(content, delimiter, layout)
    return parse_rows(_numbered(text, first_line, delimiter), layout)


def _count_lines(text: str) -> int:
    """Several times faster than str.count."""
    return int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))


def _chunks(opening: str, stream: IO[str]) -> Iterator[str]:
    text = opening + stream.read(_BLOCK)
    while text:
        yield text + _line(stream, text[text.rfind("\n", 0, -1) + 1 :])
        text = stream.read(_BLOCK)


def _split_at_comments(chunk: str) -> list[str]:
    """The pattern is slow, so it sees only the stretch that has comment marks."""
    marks = [
        place for mark in "#`" for place in (chunk.find(mark), chunk.rfind(mark)) if place >= 0
    ]
    if not marks:
        return [chunk]
    start, stop = (
        chunk.rfind("\n", 0, min(marks)) + 1,
        chunk.find("\n", max(marks)) + 1 or len(chunk),
    )
    parts = _COMMENT.split(chunk[start:stop])
    parts[0] = chunk[:start] + parts[0]
    parts[-1] += chunk[stop:]
    return parts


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
            for index, part in enumerate(_split_at_comments(chunk)):
                if index % 2 and len(comments) < _MOST_COMMENTS:
                    comments.append((len(blocks) + bool(last[0]), part))
                elif not index % 2 and not part.isspace() and part:
                    if last[0]:
                        blocks.append(pool.submit(_parse, *last, delimiter, layout))
                    last = part, line
                line += 1 if index % 2 else _count_lines(part)
            limits.check(path, bytes=size, values=(line - start - 1) * len(layout.names))
            report_progress(min(size / file_size, 1))
            if len(blocks) > 4:
                blocks[-5].result()  # keeps the text in memory to a few blocks
        done = [block.result() for block in blocks]
    # The last rows are looked at one by one, since a footer or a half-written row may be there.
    cut = last[0].rfind("\n", 0, max(len(last[0].rstrip(" \t\n,;|")) - 600, 0)) + 1
    body = last[0][: 0 if last[0].count('"', 0, cut) % 2 else cut]
    found: list[Caution] = []
    ending = _numbered(last[0][len(body) :], last[1] + _count_lines(body), delimiter)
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
