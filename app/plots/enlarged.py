"""One panel of the triangle, with the means to check its smoothing."""

from collections.abc import Mapping, Sequence

import numpy as np
from bokeh.plotting import figure

from hdrcore import Histogram
from hdrcore.cautions import Caution
from hdrcore.joint.comparison import widening_cautions
from hdrcore.triangles import Marginals, Triangle

from ..picture import Picture
from . import contours, style
from .triangle import Panels

_MOST_DOTS, _MOST_CHECKED = 3_000, 50_000
LAYERS = ("dots", "raw", "ellipse")
LINES = {"raw": ("Raw contours", style.INK), "ellipse": ("Normal ellipse", style.BOTH)}


def enlarged_plot() -> figure:
    plot = style.plot(style.axis_range("x"), style.axis_range("y"), " ", " ")
    plot.xaxis.name, plot.yaxis.name = "x_axis", "y_axis"
    plot.scatter(
        "x",
        "y",
        source=style.source("dots", "x", "y"),
        size=2.5,
        color=style.MUTED,
        alpha=0.45,
        line_color=None,
    )
    contours.add_regions(plot, "large_regions")
    plot.line("x", "y", source=style.source("raw", "x", "y"), color=style.INK, line_width=1)
    plot.line(
        "x",
        "y",
        source=style.source("ellipse", "x", "y"),
        color=style.BOTH,
        line_width=2,
        line_dash=[6, 4],
    )
    plot.scatter(
        "x",
        "y",
        source=style.source("modes", "x", "y"),
        marker="cross",
        size=14,
        color=style.INK,
        line_width=2,
    )
    plot.vspan("x", source=style.source("truth_x", "x"), color=style.INK, line_dash=[3, 3])
    plot.hspan("y", source=style.source("truth_y", "y"), color=style.INK, line_dash=[3, 3])
    return plot


def draw_enlarged(
    picture: Picture,
    panels: Panels,
    triangles: Sequence[Triangle],
    key: tuple[str, str],
    truths: Mapping[str, float],
    raw: Marginals,
) -> list[Caution]:
    """The checks are of the first run. `raw` has its unsmoothed histograms."""
    assert isinstance(raw.method, Histogram)
    first, regions = triangles[0], contours.no_regions()
    for run, region in contours.largest_first(triangles, key):
        contours.add_region(regions, region, run, np.asarray)
    samples, surface, coverages = first.samples, first.densities[key], first.coverages
    stride = 1 + len(samples) // _MOST_CHECKED
    points, weights = (
        np.column_stack([samples[name][::stride] for name in key]),
        samples.weights[::stride],
    )
    finite = np.isfinite(points).all(axis=1)
    points, weights = points[finite], weights[finite]
    # Even steps of weight, so that the dots are as dense as the posterior.
    dots = points[
        np.unique(weights.cumsum().searchsorted(np.linspace(0, 0.9999, _MOST_DOTS) * weights.sum()))
    ]
    rough = [
        ring for coverage in coverages for ring in raw.get(key).highest_region(coverage).contours
    ]
    picture.ranges |= {"x": panels.windows[key[0]], "y": panels.windows[key[1]]}
    picture.properties |= {
        f"{axis}_axis": {"axis_label": style.plain(name)}
        for axis, name in zip("xy", key, strict=True)
    }
    picture.sources |= {
        "large_regions": regions,
        "dots": {"x": dots[:, 0], "y": dots[:, 1]},
        "raw": contours.joined_lines(rough[:2_000]),
        "ellipse": contours.joined_lines(map(surface.ellipse, coverages)),
        "modes": {"x": surface.mode[:1], "y": surface.mode[1:]},
        **{
            f"truth_{axis}": {axis: [truths[name]] if name in truths else []}
            for axis, name in zip("xy", key, strict=True)
        },
    }
    return [
        *surface.cautions,
        *widening_cautions(first.regions[key][0], coverages[0], points, weights),
    ]
