"""A page's plots as one figure for print."""

import io
import threading
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..picture import Mark, Picture
from .bundle import Drawing
from .glyphs import DASHES, draw_glyph

# matplotlib's settings and its parser of mathematics are shared by all threads.
_ONE_AT_A_TIME = threading.Lock()
_SETTINGS: Any = {
    "font.size": 7,
    "axes.linewidth": 0.5,
    "hatch.linewidth": 0.3,
    "pdf.fonttype": 42,
    "text.usetex": False,
    **{
        f"{axis}tick.major.{part}": size
        for axis in "xy"
        for part, size in (("width", 0.5), ("size", 2.5))
    },
}
# For each style of mark: the side of the text that touches its point, and the offset in points.
_PLACES: dict[str, tuple[str, str, tuple[float, float]]] = {
    "piece": ("center", "bottom", (0, 2)),
    "band": ("right", "center", (-2, 0)),
    "caption": ("left", "bottom", (0, 3)),
    "corner": ("right", "top", (-1.5, -1.5)),
    "tick-x": ("right", "center", (0, -2)),
    "tick-y": ("right", "center", (-2, 0)),
    "name-x": ("center", "top", (0, -24)),
    "name-y": ("center", "bottom", (-26, 0)),
}
_ANGLES = {"tick-x": 50, "name-y": 90}


def _literal(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text).replace("$", r"\$")


def _lettering(mark: Mark) -> str:
    try:
        if mark.math:
            MathTextParser("path").parse(f"${mark.math}$")
            return f"${mark.math}$"
    except ValueError:
        pass
    return _literal(mark.text)


def _draw_marks(axes: Axes, marks: list[Mark], small: float) -> None:
    (left, right), (low, high) = axes.get_xlim(), sorted(axes.get_ylim())
    for mark in marks:
        across, up, offset = _PLACES.get(
            mark.style, _PLACES["piece"] if mark.sets else ("center", "center", (0, 0))
        )
        if mark.text and mark.style != "water":
            axes.annotate(
                _lettering(mark),
                (min(max(mark.x, left), right), min(max(mark.y, low), high)),
                offset,
                textcoords="offset points",
                ha=across,
                va=up,
                rotation=_ANGLES.get(mark.style, 0),
                rotation_mode="anchor",
                size=small + 2 if mark.style.startswith("name") else small,
                bbox={"color": "white", "pad": 0.5} if mark.style == "tag" else None,
                annotation_clip=False,
            )


def _draw_axis(axes: Axes, side: str, models: list[Any], picture: Picture) -> None:
    settings = [picture.properties.get(model.name, {}) for model in models]
    visible = [(m, s) for m, s in zip(models, settings, strict=True) if s.get("visible", m.visible)]
    axis = axes.xaxis if side == "bottom" else axes.yaxis
    axis.set_visible(bool(visible))
    axes.spines[side].set_visible(bool(visible))
    for model, changed in visible:
        name = changed.get("axis_label", model.axis_label) or ""
        axis.set_label_text(_lettering(Mark(0, 0, name, math=changed.get("math", ""))))
        axis.set_major_locator(MaxNLocator(6 if side == "bottom" else 4, steps=[1, 2, 5, 10]))
        if ticks := getattr(model.ticker, "ticks", None):
            axis.set_ticks(
                ticks, [model.major_label_overrides.get(tick, f"{tick:g}") for tick in ticks]
            )
        if model.name == "log_axis":
            axis.set_major_formatter(FuncFormatter(lambda power, _: f"{10**power:.3g}"))


def _draw_plot(axes: Axes, plot: Any, picture: Picture) -> None:
    for renderer in plot.renderers:
        source = renderer.data_source
        draw_glyph(axes, renderer.glyph, picture.sources.get(source.name, source.data))
    for limit, span in ((axes.set_xlim, plot.x_range), (axes.set_ylim, plot.y_range)):
        limit(picture.ranges.get(span.name, (span.start, span.end)))
    axes.spines[["top", "right"]].set_visible(False)
    _draw_axis(axes, "bottom", list(plot.xaxis), picture)
    _draw_axis(axes, "left", list(plot.yaxis), picture)


def render(drawing: Drawing, format: str, inches: float) -> bytes:
    plots, picture, content = drawing.figures(), drawing.picture, io.BytesIO()
    is_square = max(drawing.heights.values()) >= 1
    # A narrow figure keeps most of its height, since its text stays the same size.
    height = sum(drawing.heights.values()) * (inches if is_square else (inches + 7) / 2)
    with _ONE_AT_A_TIME, mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        figure = Figure((inches, height), layout="constrained")
        grid = figure.subplots(
            len(drawing.heights), squeeze=False, height_ratios=[*drawing.heights.values()]
        )
        for axes, name in zip(grid[:, 0], drawing.heights, strict=True):
            _draw_plot(axes, plots[name], picture)
            _draw_marks(axes, picture.marks.get(name, []), 6 if inches > 5 else 5.5)
            axes.set_title(_literal(drawing.captions.get(name, "")), loc="left", size=7, wrap=True)
        keys = [
            Line2D([], [], color=c, linestyle=DASHES.get(c, "-"), linewidth=1.2)
            for c in drawing.legend.values()
        ]
        if keys:
            labels = [f" {_literal(label)}" for label in drawing.legend]
            if drawing.is_legend_above:
                columns = 3 if inches > 5 else 2
                figure.legend(
                    keys, labels, loc="outside upper center", ncols=columns, frameon=False
                )
            else:
                grid[0, 0].legend(keys, labels, loc="upper right", frameon=False)
        grid[0, 0].set_title(_literal(drawing.title), loc="left", size=7, wrap=True)
        figure.savefig(content, format=format, dpi=300)
    return content.getvalue()
