"""Density curves with their regions shaded, waterlines and walls."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from bokeh.models import Range1d
from bokeh.plotting import figure

from hdrcore.checks import Floats
from hdrcore.densities.line import Density1D
from hdrcore.region import Region1D

from ..picture import Columns, Mark
from ..state.family import round_up
from ..wording import percent, position, significant
from . import style

Window = tuple[float, float]
Outline = tuple[Floats, Floats]
_HEADROOM = 1.18


def add_walls(plot: figure, walls: object) -> None:
    plot.vstrip(
        "left",
        "right",
        source=walls,
        fill_color=style.WALL,
        fill_alpha=0.12,
        line_color=None,
        hatch_pattern="x",
        hatch_color=style.WALL,
        **style.HATCH,
    )


def add_density(plot: figure, key: str, colour: str) -> None:
    """Adds the sources `{key}_shade`, `{key}_water` and `{key}_curve`."""
    shade = style.source(f"{key}_shade", "x", "y", "alpha")
    hatch = {"hatch_pattern": "/", "hatch_color": colour, **style.HATCH} if key == "b" else {}
    plot.patches(
        "x", "y", source=shade, fill_color=colour, fill_alpha="alpha", line_color=None, **hatch
    )
    water = style.source(f"{key}_water", "y")
    plot.hspan("y", source=water, line_color=colour, line_alpha=0.6, line_dash=[3, 4])
    curve = style.source(f"{key}_curve", "x", "y")
    plot.line("x", "y", source=curve, color=colour, line_width=2.5)


def density_plot(x_range: Range1d, **options: Any) -> figure:
    return style.plot(x_range, style.axis_range("height"), y_label="Density", **options)


def spaced(low: float, high: float, count: int, log: bool) -> Floats:
    return np.geomspace(low, high, count) if log else np.linspace(low, high, count)


def span_columns(spans: Floats) -> Columns:
    return {"left": spans[:, 0], "right": spans[:, 1]}


def _shade(outline: Outline, spans: Floats) -> Outline:
    """One polygon for all the pieces, joined along the baseline."""
    x, y = outline
    spans = spans.clip(x[0], x[-1])
    # The heights just inside each end, which matters where the curve jumps there.
    ends = np.interp(np.nextafter(spans, spans[:, ::-1]), x, y)
    starts, stops = x.searchsorted(spans[:, 0], "right"), x.searchsorted(spans[:, 1])
    xs, ys = [np.empty(0)], [np.empty(0)]
    for (low, high), (first, last), start, stop in zip(spans, ends, starts, stops, strict=True):
        xs += [np.array([low, low]), x[start:stop], np.array([high, high])]
        ys += [np.array([0, first]), y[start:stop], np.array([last, 0])]
    return np.concatenate(xs), np.concatenate(ys)


def ceiling(
    densities: Iterable[Density1D], outlines: Iterable[Outline], log: bool = False
) -> float:
    """A round top for the density axis. A pole or a point mass runs off it."""
    tops = []
    for density, (x, y) in zip(densities, outlines, strict=True):
        top = y.max()
        if top > 0 and (density.origin or density.profile.height.max() > 1e100):
            seen = np.sort(np.interp(spaced(x[0], x[-1], 400, log), x, y))[-3]
            top = 2 * seen if 0 < 5 * seen < top else top
        tops.append(top if top < 1e100 else 1.0)
    return round_up(_HEADROOM * max(tops)) if max(tops) > 1e-200 else 1.0


def density_sources(
    key: str, outline: Outline, regions: Sequence[Region1D], top: float
) -> dict[str, Columns]:
    """Nested regions darken where they stack."""
    x, y = outline[0], np.minimum(outline[1], 1e3 * top)
    shades = [_shade((x, y), region.laid_out(x[0])) for region in regions]
    waterlines = [region.threshold for region in regions if len(region.intervals)]
    return {
        f"{key}_curve": {"x": x, "y": y},
        f"{key}_shade": {
            "x": [shade[0] for shade in shades],
            "y": [shade[1] for shade in shades],
            "alpha": [0.26 / len(shades) ** 0.5 for _ in shades],
        },
        f"{key}_water": {"y": np.minimum(np.array(waterlines), 1e3 * top)},
    }


def piece_ends(region: Region1D, window: Window) -> list[tuple[str, str]]:
    """Counts are written whole. Narrow pieces get the digits that tell their ends apart."""
    if region.step:
        return [(f"{low:.12g}", f"{high:.12g}") for low, high in region.intervals]
    scales = np.minimum(window[1] - window[0], 30 * np.diff(region.intervals)[:, 0])
    return [
        (position(low, scale), position(high, scale))
        for (low, high), scale in zip(region.intervals, scales, strict=True)
    ]


def piece_labels(
    region: Region1D, outline: Outline, window: Window, values: Floats | None = None
) -> list[Mark]:
    """A label over the top of each piece, heaviest first, for as many as fit.

    On a log axis, `values` are the ends as the axis names them.
    """
    (x, y), ends = outline, piece_ends(region, window)
    if values is not None and not region.step:
        ends = [(significant(low, 4), significant(high, 4)) for low, high in values.tolist()]
    marks: list[Mark] = []
    for index in region.masses.argsort()[::-1][:8]:
        low, high = region.footprint[index]
        along = (x - low) % region.period + low if region.period else x
        inside = np.flatnonzero((along >= low) & (along <= high))
        if not inside.size:
            continue
        highest = inside[y[inside] >= y[inside].max() * (1 - 1e-9)]
        peak = highest[len(highest) // 2]
        if all(abs(x[peak] - mark.x) > 0.1 * (window[1] - window[0]) for mark in marks):
            text = f"{' to '.join(ends[index])}\n{percent(region.masses[index])}"
            marks.append(Mark(float(x[peak]), float(y[peak]), text, "piece"))
    return marks


def waterline_labels(
    regions: Sequence[Region1D], coverages: Sequence[float], window: Window, log: bool = False
) -> list[Mark]:
    """Staggered from the right, since waterlines can lie closer than a line of text."""
    places = spaced(*window, 15, log)[-3::-1]
    return [
        Mark(float(x), region.threshold, percent(coverage), "tag")
        for x, region, coverage in zip(places, regions, coverages, strict=False)
        if np.isfinite(region.threshold)
    ]
