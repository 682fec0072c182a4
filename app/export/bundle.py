"""One page's exports, and the files that they become."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hdrcore import InputError
from hdrcore.report.tables import FORMATS, Table

from ..picture import Picture

FIGURE_FORMATS = ("pdf", "svg", "png")
COLUMN_INCHES = {"1": 3.4, "2": 7.0}


@dataclass(frozen=True)
class Drawing:
    """Plots from top to bottom, each with its height as a share of the width."""

    figures: Callable[[], Mapping[str, Any]]
    picture: Picture
    heights: Mapping[str, float]
    legend: Mapping[str, str] = field(default_factory=dict)  # label to colour
    title: str = ""
    captions: Mapping[str, str] = field(default_factory=dict)  # over later plots, by name
    is_legend_above: bool = False  # for a first plot with no empty corner


@dataclass(frozen=True)
class Export:
    """`extras` give further CSV files, by name."""

    name: str
    drawing: Drawing
    table: Callable[[], Table]
    script: Callable[[], str]
    extras: Mapping[str, Callable[[], str]] = field(default_factory=dict)

    def file(self, kind: str) -> tuple[str, bytes]:
        """`kind` is an extra's name or an extension. A figure's adds its columns: "pdf2"."""
        if kind[:-1] in FIGURE_FORMATS and kind[-1] in COLUMN_INCHES:
            from .figure import render

            return f"{self.name}.{kind[:-1]}", render(
                self.drawing, kind[:-1], COLUMN_INCHES[kind[-1]]
            )
        if kind in FORMATS:
            return f"{self.name}.{kind}", FORMATS[kind](self.table()).encode()
        if kind in self.extras:
            return f"{self.name}-{kind}.csv", self.extras[kind]().encode()
        if kind == "py":
            return f"{self.name}.py", self.script().encode()
        raise InputError("This page has no such export.")
