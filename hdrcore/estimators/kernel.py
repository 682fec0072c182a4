"""The Gaussian kernel estimate with one bandwidth, computed on bins."""

from dataclasses import dataclass

import numpy as np

from ..checks import Floats, check_positive
from ..densities.curve import Curve, wrapped
from ..densities.line import Density1D
from ..draws import Draws
from ..errors import InputError
from ..preparation import Column
from .bandwidth import automatic_bandwidth
from .edges import find_edges
from .method import Method

_CELLS_A_BANDWIDTH = 8
_REACH = 5 * _CELLS_A_BANDWIDTH
_KERNEL = np.exp(-0.5 * (np.arange(-_REACH, _REACH + 1) / _CELLS_A_BANDWIDTH) ** 2)
_DENSE, _MOST_POINTS = 2**15, 2**23


def _occupied(draws: Draws, origin: float, width: float) -> tuple[Floats, Floats]:
    """The cells that hold draws, counted from `origin`, and the mass in each."""
    first, last = np.round((draws.values[[0, -1]] - origin) / width)
    if last - first < _DENSE:
        cells = np.arange(first, last + 1)
        return cells, draws.masses(origin + width * (np.append(cells, last + 1) - 0.5))
    cells = np.round((draws.values - origin) / width)
    starts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
    return cells[starts], np.diff(draws.mass_before(np.append(starts, len(draws))))


def smoothed(draws: Draws, bandwidth: float) -> Curve:
    """Empty stretches are closed up for the convolution, so far outliers cost nothing."""
    width, origin = bandwidth / _CELLS_A_BANDWIDTH, float(draws.quantile(0.5))
    cells, masses = _occupied(draws, origin, width)
    places = np.append(0, np.minimum(np.diff(cells), 2 * _REACH + 1).cumsum()).astype(np.intp)
    if places[-1] > _MOST_POINTS:
        raise InputError(f"A bandwidth of {bandwidth:g} is far too small for these draws.")
    heights = np.convolve(np.bincount(places, masses).astype(float), _KERNEL - _KERNEL[0])
    points = np.arange(len(heights)) - _REACH
    nearest = ((places[1:] + places[:-1]) / 2).searchsorted(points)
    return Curve(origin + width * (cells[nearest] + (points - places[nearest])), heights)


def _reflected(curve: Curve, low: float, high: float) -> Curve:
    x = np.unique(curve.x.clip(low, high))
    heights = curve.pdf(x)
    for wall in (low, high):
        if np.isfinite(wall):
            heights += curve.pdf(wall + (wall - x))
    return Curve(x, heights, (low, high))


@dataclass(frozen=True)
class Kernel(Method):
    """`bandwidth` is the kernel's standard deviation, in the draws' units; None chooses one.

    `adjust` multiplies either. Mass that would cross a bound is reflected back.
    """

    bandwidth: float | None = None
    adjust: float = 1.0

    def __post_init__(self) -> None:
        check_positive(self.adjust, "adjust")
        if self.bandwidth is not None:
            check_positive(self.bandwidth, "bandwidth")

    def fit_line(self, column: Column) -> Density1D:
        draws = column.draws
        curve = smoothed(draws, self.adjust * (self.bandwidth or automatic_bandwidth(draws)))
        if draws.period:
            if np.ptp(curve.x) > 50 * draws.period:
                raise InputError("The bandwidth must be smaller than the period.")
            return wrapped(curve, draws.bounds)
        lower, upper = find_edges(draws)
        return _reflected(curve, lower.limit, upper.limit)
