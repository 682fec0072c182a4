"""The four ways to report a best value and an interval."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from . import spans
from .checks import Floats
from .densities.grid import Grid
from .densities.line import Density1D
from .region import Region1D

Convention = Literal["hdr", "shortest", "quantiles", "mean"]
CONVENTIONS: dict[Convention, str] = {
    "hdr": "Mode and HDR",
    "shortest": "Shortest interval",
    "quantiles": "Median and quantiles",
    "mean": "Mean ± sd",
}
_VALLEY_DEPTH = 0.9  # of the lower of its two shoulders


@dataclass(frozen=True, eq=False)
class Report:
    """One convention's answer. Its region is empty where it has none, as with no variance."""

    convention: Convention
    label: str
    best: float
    region: Region1D
    leaves_support: bool = False
    bridges_valley: bool = False


def label(convention: Convention, coverage: float) -> str:
    """The mean's bar spans as many standard deviations as would hold the coverage of a normal."""
    spread = f"{ndtri((1 + coverage) / 2):.3g} sd".removeprefix("1 ")
    return f"Mean ± {spread}" if convention == "mean" else CONVENTIONS[convention]


def _narrowest(lows: Floats, highs: Floats) -> int:
    """The shortest candidate, or the middle one of equals."""
    widths = highs - lows
    tied = np.flatnonzero(widths <= widths.min() * (1 + 1e-12))
    return int(tied[len(tied) // 2])


def _shortest_cells(grid: Grid, coverage: float) -> Floats:
    below = grid.cdf(grid.edges)
    stops = below.searchsorted(below + coverage * below[-1] - 1e-12)
    starts = np.flatnonzero(stops < len(below))
    cells = np.column_stack((starts, stops[starts]))
    widths, masses = np.diff(grid.edges[cells])[:, 0], np.diff(below[cells])[:, 0]
    return np.asarray(grid.edges[cells[(masses * (widths <= widths.min() * (1 + 1e-9))).argmax()]])


def shortest_interval(density: Density1D, highest: Region1D, coverage: float) -> Floats:
    """The footprint of the shortest single interval that holds the coverage."""
    if isinstance(density, Grid):
        return _shortest_cells(density, coverage)
    if len(highest.intervals) == 1 and highest.mass - coverage < 1e-9:
        return np.asarray(highest.intervals[0])
    table = density.profile
    # Try every knot as the low end and as the high end, then close in on the best.
    ending = np.interp(table.cumulative - coverage, table.cumulative, table.x)
    lows = np.union1d(table.x, ending)
    lows = lows[density.cdf(lows) <= 1 - coverage + 1e-12]
    highs = np.interp(density.cdf(lows) + coverage, table.cumulative, table.x)
    for reach in (4, 1, 1, 1, 1, 1):
        best = _narrowest(lows, highs)
        nearby = lows[max(best - reach, 0) : best + reach + 1]
        lows = np.union1d(np.linspace(nearby[0], nearby[-1], 33), lows[best])
        highs = density.quantile(density.cdf(lows) + coverage)
    best = _narrowest(lows, highs)
    return np.array([lows[best], highs[best]])


def _bridges_valley(density: Density1D, low: float, high: float, threshold: float) -> bool:
    table = density.profile
    inside = table.height[(table.x > low) & (table.x < high)]
    if not isinstance(density, Grid):
        first, last = density.pdf([low, high])
        inside = np.concatenate(([first], inside, [last]))
    shoulder = np.minimum(np.maximum.accumulate(inside), np.maximum.accumulate(inside[::-1])[::-1])
    return bool((inside < np.minimum(threshold, _VALLEY_DEPTH * shoulder)).any())


def report(
    density: Density1D, convention: Convention, highest: Region1D, coverage: float
) -> Report:
    """Apply a convention, given the density's HDR at the same coverage."""
    name = label(convention, coverage)
    if convention == "hdr" or density.support[0] == density.support[1] or density.is_empty:
        return Report(convention, name, density.mode, highest)
    # An estimate's quantiles and moments are those of its draws, which need no smoothing.
    sample = density.origin.column.draws if density.origin else density
    margin = np.array([-0.5, 0.5]) * density.step
    if convention == "shortest":
        best, ends = density.mode, shortest_interval(density, highest, coverage)
    elif convention == "quantiles":
        low, best, high = sample.quantile([(1 - coverage) / 2, 0.5, (1 + coverage) / 2])
        if density.step:  # halfway between two counts is no count
            low, high = density.quantile(density.cdf([low, high]) + np.array([1e-12, -1e-12]))
        ends = np.array([low, high]) + margin
    else:
        best, sd = sample.moments()
        if not np.isfinite(sd):
            return Report(convention, name, best, density.region_over(spans.NOTHING))
        ends = best + np.array([-sd, sd]) * ndtri((1 + coverage) / 2)
    region = density.region_over(ends[None])
    if convention == "mean" and isinstance(density, Grid) and density.step:
        held = spans.contain(ends[None], density.centres) @ (density.heights * density.widths)
        region = Region1D(np.array([held]), np.nan, ends[None])
    low, high = region.intervals[0]
    outside = low < density.support[0] or high > density.support[1]
    in_wall = spans.length(spans.intersection(ends[None], density.walls)) > 1e-6 * (high - low)
    return Report(
        convention,
        name,
        float(best),
        region,
        leaves_support=bool(outside or in_wall),
        bridges_valley=_bridges_valley(density, ends[0], ends[1], highest.threshold),
    )
