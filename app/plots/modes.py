"""The plots of the modes page: histograms with their maxima, the mode tree, the mixture fit."""

import numpy as np
from bokeh.models import Range1d
from bokeh.plotting import figure

from hdrcore.checks import Floats
from hdrcore.draws import Draws
from hdrcore.estimators.dirichlet import DirichletFit
from hdrcore.modality.peaks import local_maxima

from ..picture import Columns, Picture
from . import draws, style
from .contours import joined_lines
from .densities import Window


def _add_maxima(plot: figure, key: str, size: int) -> None:
    plot.scatter(
        "x",
        "y",
        source=style.source(f"{key}_maxima", "x", "y"),
        marker="inverted_triangle",
        size=size,
        color=style.B,
    )


def histogram_plot(key: str, x_range: Range1d, small: bool) -> figure:
    plot = style.plot(x_range, style.axis_range(f"{key}_height"), y_axis_location=None)
    plot.update(min_border_left=6 if small else 68, min_border_right=6 if small else 16)
    plot.xaxis.visible = not small
    draws.add_histogram(plot, key, style.A)
    _add_maxima(plot, key, 5 if small else 9)
    return plot


def draw_histogram(picture: Picture, key: str, sample: Draws, window: Window, bins: int) -> int:
    """Returns the number of local maxima. Rounded values may allow fewer bins than asked."""
    edges = draws.even_edges(sample, window, bins)
    heights = sample.heights(edges)
    # Equal counts must stay equal, though the bins' widths differ in their last digits.
    peaks = local_maxima(np.round(heights / heights.max(), 6))
    picture.sources[f"{key}_histogram"] = draws.step_columns(edges, heights)
    picture.sources[f"{key}_maxima"] = {
        "x": (edges[peaks] + edges[peaks + 1]) / 2,
        "y": heights[peaks] + 0.04 * heights.max(),
    }
    picture.ranges[f"{key}_height"] = 0, 1.12 * float(heights.max())
    picture.texts[key] = (
        f"{len(heights)} bins: {len(peaks)} maxim{'um' if len(peaks) == 1 else 'a'}"
    )
    picture.descriptions[key] = (
        f"A histogram of {len(heights)} bins, with {len(peaks)} local maxima."
    )
    return len(peaks)


def kernel_plot(x_range: Range1d) -> figure:
    plot = style.plot(
        x_range, style.axis_range("kernel_height"), y_axis_location=None, x_axis_location=None
    )
    plot.line("x", "y", source=style.source("kernel", "x", "y"), color=style.A, line_width=2)
    _add_maxima(plot, "kernel", 9)
    return plot


def tree_plot(x_range: Range1d) -> figure:
    plot = style.plot(x_range, style.axis_range("tree"), y_label="Bandwidth")
    plot.yaxis.update(name="log_axis", **draws.log_ticks())
    plot.scatter(
        "x",
        "y",
        source=style.source("branches", "x", "y"),
        size=2.5,
        color=style.INK,
        line_color=None,
    )
    plot.hspan("y", source=style.source("cut", "y"), line_color=style.B, line_width=2)
    return plot


def mixture_plot(x_range: Range1d) -> figure:
    plot = style.plot(x_range, style.axis_range("mixture_height"), y_label="Density")
    plot.patch(
        "x",
        "y",
        source=style.source("band", "x", "y"),
        fill_color=style.A,
        fill_alpha=0.25,
        line_color=None,
    )
    plot.line(
        "x", "y", source=style.source("components", "x", "y"), color=style.MUTED, line_dash=[3, 3]
    )
    plot.line("x", "y", source=style.source("expected", "x", "y"), color=style.A, line_width=2)
    return plot


def mixture_sources(fit: DirichletFit, window: Window) -> dict[str, Columns]:
    x: Floats = np.union1d(
        np.linspace(*window, 200), fit.quantile(np.linspace(0.002, 0.998, 200)).clip(*window)
    )
    return {
        "expected": {"x": x, "y": fit.pdf(x)},
        "band": {
            "x": np.append(x, x[::-1]),
            "y": np.append((band := fit.band(x))[0], band[1, ::-1]),
        },
        "components": joined_lines(np.column_stack((x, y)) for y in fit.component_curves(x)[:12]),
    }
