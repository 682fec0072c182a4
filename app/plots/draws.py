"""Plots of draws: the stretch of axis to show, raw histograms, and a log axis."""

from dataclasses import replace
from typing import Any

import numpy as np
from bokeh.models import AdaptiveTicker, CustomJSTickFormatter, LinearAxis
from bokeh.plotting import figure

from hdrcore.checks import Floats
from hdrcore.densities.line import Density1D
from hdrcore.draws import Draws

from ..picture import Columns, Picture
from . import style
from .densities import Window, spaced

_POWER_LABEL = """
const value = Number((10 ** tick).toPrecision(3));
return tick > -4.5 && tick < 5.5 ? `${value}` : value.toExponential();
"""


def draws_of(density: Density1D) -> Draws:
    assert density.origin is not None
    return density.origin.column.draws


def window_of(density: Density1D, log: bool = False) -> Window:
    """Nearly all the draws, but not so much of a heavy tail that the bulk is squeezed."""
    draws = draws_of(density)
    if draws.period:
        return draws.bounds
    ends = draws.quantile([0.0005, 0.025, 0.975, 0.9995])
    low, first, last, high = np.log10(ends) if log else ends
    reach = 0.5 * (last - first) or np.inf
    low, high = max(low, first - reach), min(high, last + reach)
    margin = max(0.05 * (high - low), 0 if log else 0.7 * draws.step) or 0.5 * abs(low) or 1
    window = np.array([low - margin, high + margin])
    return tuple((10**window if log else window).tolist())


def add_histogram(plot: figure, key: str, colour: str) -> None:
    steps = style.source(f"{key}_histogram", "x", "y")
    plot.patch(
        "x",
        "y",
        source=steps,
        fill_color=colour,
        fill_alpha=0.14,
        line_color=colour,
        line_alpha=0.45,
    )


def even_edges(draws: Draws, window: Window, bins: int, log: bool = False) -> Floats:
    """Over the part of the window that has draws, and never through a rounded value."""
    low, high = np.clip(draws.values[[0, -1]], *window) if not draws.period else window
    if low == high:
        return np.array(window)
    if draws.step and not log and not draws.period:
        width = draws.step * np.ceil((high - low) / draws.step / bins - 1e-9)
        start = draws.between_values(np.array([low - draws.step / 4]))[0]
        return start + width * np.arange(np.ceil((high - start) / width) + 1)
    return np.unique(spaced(low, high, bins + 1, log))


def step_columns(edges: Floats, heights: Floats) -> Columns:
    return {"x": np.repeat(edges, 2), "y": np.pad(np.repeat(heights, 2), 1)}


def log_ticks() -> dict[str, Any]:
    """For an axis that is given logarithms, and labels them with the values."""
    ticker = AdaptiveTicker(mantissas=[1, 2, 5], num_minor_ticks=0, desired_num_ticks=5)
    return {"ticker": ticker, "formatter": CustomJSTickFormatter(code=_POWER_LABEL)}


def add_log_axis(plot: figure) -> None:
    """Two axes that take turns. Under the log one, the plot is given logarithms."""
    plain = plot.xaxis[0]
    plain.name = "linear_axis"
    looks = plain.properties_with_values(include_defaults=False)
    looks |= {"name": "log_axis", "visible": False, **log_ticks()}
    plot.add_layout(LinearAxis(**looks), "below")


def _logarithm(column: Any) -> Any:
    if len(column) and np.ndim(column[0]):
        return [_logarithm(part) for part in column]
    return np.log10(np.maximum(np.asarray(column, dtype=float), 1e-300))


def take_logarithms(picture: Picture) -> None:
    """Move everything drawn onto the log axis. No number changes."""
    low, high = np.log10(picture.ranges["x"]).tolist()
    picture.ranges["x"] = low, high
    for name, columns in picture.sources.items():
        along = {key: _logarithm(columns[key]) for key in columns.keys() & {"x", "left", "right"}}
        picture.sources[name] = columns | along
    for name, marks in picture.marks.items():
        picture.marks[name] = [replace(mark, x=float(_logarithm([mark.x])[0])) for mark in marks]
