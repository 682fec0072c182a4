"""A lesson: steps that are each a page's state, one idea, and perhaps a guess or an exercise."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup, escape

from ..wording import fixed, percent, significant

# {overlap}, {overlap:2} for two decimals, or {mass:%}
PLACEHOLDER = re.compile(r"\{(\w+)(?::(%|\d))?\}")
Facts = Mapping[str, float]


def filled(text: str, facts: Facts) -> Markup:
    """Paragraphs, with **bold** and live numbers. All else is plain text."""

    def number(match: re.Match[str]) -> str:
        value, form = facts.get(match[1]), match[2]
        if value is None:
            return "…"
        written = (
            percent(value)
            if form == "%"
            else fixed(value, int(form))
            if form
            else significant(value)
        )
        return f"<output>{written}</output>"

    html = re.sub(
        r"\*\*(.+?)\*\*", r"<b>\1</b>", PLACEHOLDER.sub(number, str(escape(text))), flags=re.DOTALL
    )
    return Markup(
        "".join(f"<p>{paragraph}</p>" for paragraph in html.split("\n\n") if paragraph.strip())
    )


@dataclass(frozen=True, eq=False)
class Step:
    """docs/teaching.md describes each field."""

    title: str
    page: str
    text: str
    state: dict[str, Any] = field(default_factory=dict)
    controls: list[str] = field(default_factory=list)
    show: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    answer: int = 0
    reveal: dict[str, Any] = field(default_factory=dict)
    check: dict[str, list[float]] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    solution: dict[str, Any] = field(default_factory=dict)
    after: str = ""

    def is_met(self, facts: Facts) -> bool:
        return all(
            low <= facts.get(name, float("nan")) <= high for name, (low, high) in self.check.items()
        )


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    steps: list[Step]
