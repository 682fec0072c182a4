"""Bokeh glyphs drawn with matplotlib, so that a figure for print is the plot on the page."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..plots import style

_POINTS_A_PIXEL = 0.42
# In grey, these tell the runs apart.
DASHES: dict[str, Any] = dict(
    zip(style.RUNS, ["-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.5, 1, 1.5))], strict=True)
)
_MARKERS = {"circle": "o", "diamond": "D", "cross": "+", "inverted_triangle": "v", "triangle": "^"}


class _Glyph:
    """A glyph's properties, each either a constant or a column."""

    def __init__(self, glyph: Any, columns: dict[str, Any]) -> None:
        self._glyph, self._columns = glyph, columns
        self.count = len(next(iter(columns.values()), ()))

    def whole(self, name: str) -> Any:
        value = getattr(self._glyph, name, None)
        value = getattr(value, "field", getattr(value, "value", value))
        return self._columns.get(value, value) if isinstance(value, str) else value

    def at(self, name: str, row: int) -> Any:
        value = self.whole(name)
        is_pattern = name == "line_dash" and not any(isinstance(part, str) for part in value or ())
        return value[row] if isinstance(value, list | np.ndarray) and not is_pattern else value

    def rows(self, *names: str) -> Iterator[tuple[int, list[Any]]]:
        return ((row, [self.at(name, row) for name in names]) for row in range(self.count))

    def colour(self, part: str, row: int) -> Any:
        colour = self.at(f"{part}_color", row)
        return "none" if colour is None else to_rgba(colour, self.at(f"{part}_alpha", row))

    def line(self, row: int = 0) -> dict[str, Any]:
        dash = self.at("line_dash", row)
        is_solid = not dash or dash in style.RUN_DASHES
        return {
            "linewidth": _POINTS_A_PIXEL * self.at("line_width", row),
            "linestyle": DASHES.get(self.at("line_color", row), "-") if is_solid else (0, (3, 3)),
        }

    def area(self, row: int) -> dict[str, Any]:
        hatch = {"/": "//////", "x": "xxxx"}.get(self.at("hatch_pattern", row))
        edge = self.colour("hatch" if hatch else "line", row)
        looks = {"facecolor": self.colour("fill", row), "edgecolor": edge, "hatch": hatch}
        return looks | ({"linewidth": 0} if hatch else self.line(row))


def _rings(xs: Any, ys: Any) -> Path:
    rings = (
        np.column_stack(ring)
        for piece in zip(xs, ys, strict=True)
        for ring in zip(*piece, strict=True)
    )
    return Path.make_compound_path(*(Path(ring, closed=True) for ring in rings))


def _draw_lines(axes: Axes, kind: str, glyph: _Glyph) -> None:
    if kind == "Line":
        axes.plot(glyph.whole("x"), glyph.whole("y"), color=glyph.colour("line", 0), **glyph.line())
    elif kind == "Segment":
        segments = np.reshape([ends for _, ends in glyph.rows("x0", "y0", "x1", "y1")], (-1, 2, 2))
        axes.add_collection(
            LineCollection(
                list(segments),
                colors=[glyph.colour("line", 0)],
                linewidths=glyph.line()["linewidth"],
            )
        )
    for row in range(glyph.count if kind in ("MultiLine", "HSpan", "VSpan") else 0):
        looks = {"color": glyph.colour("line", row), **glyph.line(row)}
        if kind == "MultiLine":
            axes.plot(glyph.at("xs", row), glyph.at("ys", row), **looks)
        elif kind == "HSpan":
            axes.axhline(glyph.at("y", row), **looks)
        else:
            axes.axvline(glyph.at("x", row), **looks)


def _draw_area(axes: Axes, kind: str, glyph: _Glyph, row: int) -> None:
    def at(*names: str) -> list[Any]:
        return [glyph.at(name, row) for name in names]

    looks = glyph.area(row)
    if kind == "Patches":
        axes.fill(*at("xs", "ys"), **looks)
    elif kind == "MultiPolygons":
        axes.add_artist(PathPatch(_rings(*at("xs", "ys")), **looks))
    elif kind in ("VStrip", "HStrip"):
        (axes.axvspan if kind == "VStrip" else axes.axhspan)(
            *at(*(("x0", "x1") if kind == "VStrip" else ("y0", "y1"))), **looks
        )
    else:
        left, right = at("left", "right")
        low, high = (
            at("bottom", "top")
            if kind == "Quad"
            else at("y")[0] + at("height")[0] * np.array([-0.5, 0.5])
        )
        axes.fill([left, right, right, left], [low, low, high, high], **looks)


def draw_glyph(axes: Axes, model: Any, columns: dict[str, Any]) -> None:
    kind, glyph = type(model).__name__, _Glyph(model, columns)
    if not glyph.count:
        return
    if kind in ("Line", "Segment", "MultiLine", "HSpan", "VSpan"):
        _draw_lines(axes, kind, glyph)
    elif kind == "Patch":
        axes.fill(glyph.whole("x"), glyph.whole("y"), **glyph.area(0))
    elif kind == "Scatter":
        x, y = np.broadcast_arrays(glyph.whole("x"), glyph.whole("y"))
        size, marker = (
            (_POINTS_A_PIXEL * np.asarray(glyph.whole("size"))) ** 2,
            _MARKERS[glyph.whole("marker")],
        )
        axes.scatter(
            x,
            y,
            size,
            color=glyph.colour("fill", 0),
            marker=marker,
            linewidths=0.6 * (marker == "+"),
            zorder=3,
        )
    elif kind == "Image":
        for _, (image, x, y, width, height) in glyph.rows("image", "x", "y", "dw", "dh"):
            mapper = model.color_mapper
            extent, colours = (x, x + width, y, y + height), ListedColormap(list(mapper.palette))
            axes.imshow(
                image,
                colours,
                extent=extent,
                origin="lower",
                aspect="auto",
                vmin=mapper.low,
                vmax=mapper.high,
                interpolation="none",
            )
    else:
        for row in range(glyph.count):
            _draw_area(axes, kind, glyph, row)
