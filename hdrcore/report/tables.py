"""One table, in each form that it can leave in. Users' text stays text in all of them."""

import csv
import html
import io
import json
import math
import re
from dataclasses import dataclass, field
from typing import Any

from .latex import escaped

_ROWS_A_PAGE = 35


@dataclass(frozen=True)
class Math:
    """A cell with a form of its own for LaTeX's math mode."""

    text: str
    latex: str


def _plain(cell: Any) -> str:
    if isinstance(cell, Math):
        return _plain(cell.text)
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.6g}"
    # Control characters would break a row, or talk to the terminal.
    return "".join(c if c.isprintable() else " " for c in ("" if cell is None else str(cell)))


def _for_spreadsheet(cell: Any) -> Any:
    if isinstance(cell, float) and math.isnan(cell):
        return ""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def _for_json(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


@dataclass(frozen=True)
class Table:
    """`rows` are for reading. CSV and JSON take `records`, which are at full precision.

    `footnotes` are printed under the table in every form, where LaTeX has `notes` as comments.
    """

    headings: list[str]
    rows: list[list[Any]]
    notes: list[str] = field(default_factory=list)
    records: list[dict[str, Any]] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)

    @property
    def _all_notes(self) -> list[str]:
        return [*self.footnotes, *self.notes]

    def _cells(self) -> list[list[str]]:
        return [[_plain(cell) for cell in row] for row in [self.headings, *self.rows]]

    def as_text(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        notes = [*map(_plain, self._all_notes)]
        return "\n".join([*lines, *[""] * bool(notes), *notes]) + "\n"

    def as_markdown(self) -> str:
        def literal(text: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", text)

        lines = [f"| {' | '.join(map(literal, row))} |" for row in self._cells()]
        lines.insert(1, "|---" * len(self.headings) + "|")
        return (
            "\n".join([*lines, *(f"\n{literal(_plain(note))}" for note in self._all_notes)]) + "\n"
        )

    def as_html(self) -> str:
        def tag(name: str, text: str) -> str:
            # Notebooks would typeset whatever lies between dollar signs.
            return f"<{name}>{html.escape(text).replace('$', '<span>$</span>')}</{name}>"

        head, *body = self._cells()
        rows = ["".join(tag("th", cell) for cell in head)]
        rows += ["".join(tag("td", cell) for cell in row) for row in body]
        notes = "".join(tag("p", note) for note in self._all_notes)
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>{notes}"

    def as_latex(self) -> str:
        def line(row: list[Any]) -> str:
            cells = (f"${c.latex}$" if isinstance(c, Math) else escaped(_plain(c)) for c in row)
            return " & ".join(cells) + r" \\"

        is_long, count = len(self.rows) > _ROWS_A_PAGE, len(self.headings)
        kind = "longtable" if is_long else "tabular"
        lines = [
            rf"% Needs \usepackage{{booktabs{',longtable' * is_long}}}",
            *(f"% {escaped(note)}" for note in self.notes),
            r"{\renewcommand{\arraystretch}{1.3}%",
            rf"\begin{{{kind}}}{{{'l' * count}}}",
            *(r"\toprule", line(self.headings), r"\midrule" + r"\endhead" * is_long),
            *(*map(line, self.rows), r"\bottomrule"),
            *(
                rf"\multicolumn{{{count}}}{{l}}{{\footnotesize {escaped(note)}}} \\"
                for note in self.footnotes
            ),
            rf"\end{{{kind}}}}}",
        ]
        return "\n".join(lines) + "\n"

    def as_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(self.records[0] if self.records else [])
        writer.writerows(map(_for_spreadsheet, record.values()) for record in self.records)
        return text.getvalue()

    def as_json(self) -> str:
        rows = [{key: _for_json(value) for key, value in row.items()} for row in self.records]
        return (
            json.dumps({"rows": rows, "notes": self._all_notes}, indent=1, ensure_ascii=False)
            + "\n"
        )


FORMATS = {
    "txt": Table.as_text,
    "md": Table.as_markdown,
    "tex": Table.as_latex,
    "csv": Table.as_csv,
    "json": Table.as_json,
}
