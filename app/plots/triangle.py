"""A triangle of panels in one plot, which stays quick with hundreds of them.

The panel of variables i (across) and j (up) is the unit square at (i, count - 1 - j).
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from bokeh.plotting import figure

from hdrcore.checks import Floats
from hdrcore.report.latex import safe_math
from hdrcore.triangles import Key, Triangle

from ..picture import Columns, Mark, Picture
from ..wording import fixed
from . import contours, draws, style
from .densities import Window

_GAP = 0.03
_MOST_TICKED = 12


def triangle_plot() -> figure:
    plot = style.plot(
        style.axis_range("across"),
        style.axis_range("up"),
        x_axis_location=None,
        y_axis_location=None,
    )
    plot.update(min_border_left=76, min_border_bottom=66, min_border_right=6, min_border_top=4)
    contours.add_regions(plot, "regions")
    shades = style.source("shades", "x", "y", "colour")
    plot.patches("x", "y", source=shades, fill_color="colour", fill_alpha=0.2, line_color=None)
    curves = style.source("curves", "x", "y", "colour", "dash")
    plot.multi_line("x", "y", source=curves, color="colour", line_width=1.8, line_dash="dash")
    plot.line("x", "y", source=style.source("frames", "x", "y"), color=style.WALL)
    plot.line("x", "y", source=style.source("truths", "x", "y"), color=style.INK, line_dash=[3, 3])
    return plot


def shared_window(triangles: Sequence[Triangle], name: str) -> Window:
    windows = [draws.window_of(t.densities[name]) for t in triangles if name in t.densities]
    return (float(np.min(windows)), float(np.max(windows))) if windows else (0.0, 1.0)


def _ticks(window: Window, most: int) -> list[tuple[float, str]]:
    low, high = window
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10) if (high - low) / (unit * size) <= most)
    values = step * np.arange(math.ceil(low / step + 0.15), math.floor(high / step - 0.15) + 1)
    if len(values) < 2:  # one tick gives no scale
        return _ticks(window, most + 1)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9) + math.isclose(step / unit, 2.5))
    is_plain = decimals < 6 and (step < 1e5 or high - low < 1e-3 * abs(high))
    return [
        (value, fixed(value, decimals) if is_plain else f"{value:.4g}") for value in values.tolist()
    ]


@dataclass(frozen=True)
class Panels:
    names: Sequence[str]
    windows: Mapping[str, Window]

    def corner(self, key: Key) -> Floats:
        x, y = (key, key) if isinstance(key, str) else key
        return np.array([self.names.index(x), len(self.names) - 1.0 - self.names.index(y)])

    def place(self, key: Key, points: Floats) -> Floats:
        """From data to the plot. On the diagonal, y is a share of the panel's height."""
        windows = (
            (self.windows[key], (0, 1))
            if isinstance(key, str)
            else [self.windows[name] for name in key]
        )
        low, high = np.transpose(windows)
        return self.corner(key) + _GAP + (1 - 2 * _GAP) * ((points - low) / (high - low)).clip(0, 1)

    def key_at(self, x: float, y: float) -> Key | None:
        column, row = math.floor(x), len(self.names) - 1 - math.floor(y)
        if not 0 <= column <= row < len(self.names):
            return None
        return self.names[row] if row == column else (self.names[column], self.names[row])

    def value(self, key: Key, axis: int, position: float) -> float:
        low, high = self.windows[key if isinstance(key, str) else key[axis]]
        share = (position - self.corner(key)[axis] - _GAP) / (1 - 2 * _GAP)
        return low + (high - low) * min(max(float(share), 0), 1)


def _diagonal(panels: Panels, triangles: Sequence[Triangle]) -> dict[str, Columns]:
    curves: Columns = {"x": [], "y": [], "colour": [], "dash": []}
    shades: Columns = {"x": [], "y": [], "colour": []}

    def add(columns: Columns, name: str, x: Floats, y: Floats, run: int) -> None:
        row = *panels.place(name, np.column_stack((x, y))).T, style.RUNS[run], style.RUN_DASHES[run]
        for column, value in zip(columns.values(), row, strict=False):
            column.append(value)

    for run, triangle in enumerate(triangles):
        for name in (name for name in panels.names if name in triangle.densities):
            density, window = triangle.densities[name], panels.windows[name]
            own = np.clip(draws.window_of(density), *window)
            x = np.union1d(
                np.linspace(*window, 40),
                np.linspace(own[0], own[1], max(40, 600 // len(panels.names))),
            )
            heights = np.minimum(density.pdf(x), 1e300)
            top = 1.1 * min(heights.max(), 3 * np.sort(heights)[-3]) or 1
            add(curves, name, x, heights / top, run)
            for region in triangle.regions[name]:
                for low, high in region.laid_out(window[0]).clip(*window)[:20]:
                    inside = np.concatenate(([low], x[(x > low) & (x < high)], [high]))
                    add(
                        shades,
                        name,
                        np.pad(inside, 1, "edge"),
                        np.pad(np.interp(inside, x, heights) / top, 1),
                        run,
                    )
    return {"curves": curves, "shades": shades}


def _axes(panels: Panels, labels: Mapping[str, str]) -> tuple[list[Mark], list[Floats]]:
    """Names and tick labels, and the ticks themselves."""
    marks, ticks, count = [], [], len(panels.names)
    for index, name in enumerate(panels.names):
        up, math_label = count - 1 - index, safe_math(labels.get(name, "")) or ""
        kind = "name" if count <= _MOST_TICKED else "tick"
        marks.append(Mark(index + 0.5, 0, name, f"{kind}-x", math=math_label))
        marks += [Mark(0, up + 0.5, name, f"{kind}-y", math=math_label)] * (index > 0)
        for value, text in (
            _ticks(panels.windows[name], 3 if count > 4 else 5) if count <= _MOST_TICKED else ()
        ):
            along = float(panels.place(name, np.array([value, 0]))[0]) - index
            marks += [Mark(index + along, 0, text, "tick-x")] + [
                Mark(0, up + along, text, "tick-y")
            ] * (index > 0)
            notch = np.array([[along, _GAP], [along, 2 * _GAP]])
            ticks += [notch + (index, row) for row in range(up + 1)]
            ticks += [notch[:, ::-1] + (column, up) for column in range(index)]
    return marks, ticks


def _truth_lines(panels: Panels, keys: Sequence[Key], truths: Mapping[str, float]) -> list[Floats]:
    lines = []
    for key in keys:
        for axis, name in enumerate([key] if isinstance(key, str) else key):
            if (
                name in truths
                and panels.windows[name][0] <= truths[name] <= panels.windows[name][1]
            ):
                ends = np.array([[-np.inf] * 2, [np.inf] * 2])
                ends[:, axis] = truths[name]
                lines.append(panels.place(key, ends))
    return lines


def draw_triangle(
    picture: Picture,
    panels: Panels,
    triangles: Sequence[Triangle],
    keys: Sequence[Key],
    truths: Mapping[str, float],
    notes: Mapping[Key, str],
) -> None:
    """`notes` go in the corners of their panels."""
    count, regions = len(panels.names), contours.no_regions()
    for pair in (key for key in keys if not isinstance(key, str)):
        for run, region in contours.largest_first(triangles, pair):
            place = partial(panels.place, pair)
            contours.add_region(regions, region, run, place, max(20, 900 // count))
    labels = {
        name: label
        for triangle in triangles[::-1]
        for name, label in triangle.samples.labels.items()
    }
    marks, ticks = _axes(panels, labels)
    square = _GAP + (1 - 2 * _GAP) * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    picture.ranges |= {"across": (0, count), "up": (0, count)}
    picture.sources |= {
        "regions": regions,
        **_diagonal(panels, triangles),
        "frames": contours.joined_lines([*(panels.corner(key) + square for key in keys), *ticks]),
        "truths": contours.joined_lines(_truth_lines(panels, keys, truths)),
    }
    if count <= _MOST_TICKED:
        for key, text in notes.items():
            x, y = panels.corner(key) + 1 - _GAP
            marks.append(Mark(x, y, text, "corner"))
    picture.marks["triangle"] = marks
