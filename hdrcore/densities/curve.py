"""A density drawn with straight lines between points. Estimates take this form."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Floats
from ..region import Region1D
from .formula import Formula
from .profile import Profile


class Curve(Formula):
    """Zero outside `x`, which must rise. `heights` are in any unit."""

    def __init__(
        self,
        x: Floats,
        heights: Floats,
        support: tuple[float, float] = (-np.inf, np.inf),
        period: float | None = None,
    ) -> None:
        # Far from zero, neighbouring points can round to the same float.
        distinct = np.append(True, x[1:] > np.maximum.accumulate(x)[:-1])
        self.x, heights = x[distinct], heights[distinct] / heights.max()
        masses = np.diff(self.x) * (heights[1:] + heights[:-1]) / 2
        self.heights = heights / masses.sum()
        self._cumulative = np.append(0, np.cumsum(masses / masses.sum()))
        self.support, self.period = support, period

    def knots(self) -> Floats:
        return self.x

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.x, self.heights, self._cumulative)

    def pdf(self, points: ArrayLike) -> Floats:
        at = np.asarray(points, dtype=float)
        if self.period:
            turns = np.floor((at - self.support[0]) / self.period)
            at = np.where(at == self.support[1], at, at - turns * self.period)
        cell = self.x[1:-1].searchsorted(at, "right")
        # Not np.interp, whose slopes overflow in very small units.
        share = ((at - self.x[cell]) / (self.x[cell + 1] - self.x[cell])).clip(0, 1)
        height = self.heights[cell] + share * (self.heights[cell + 1] - self.heights[cell])
        return np.where((at >= self.x[0]) & (at <= self.x[-1]), height, 0)

    def cdf(self, points: ArrayLike) -> Floats:
        at = np.asarray(points, dtype=float).clip(self.x[0], self.x[-1])
        cell = self.x[1:-1].searchsorted(at, "right")
        return (
            self._cumulative[cell] + (at - self.x[cell]) * (self.heights[cell] + self.pdf(at)) / 2
        )

    def outline(self, low: float, high: float) -> tuple[Floats, Floats]:
        if self.period:
            return super().outline(low, high)
        x = np.concatenate((self.x, [low, high], np.nextafter(self.x[[0, -1]], [-np.inf, np.inf])))
        x = np.unique(x[(x >= low) & (x <= high)])
        return x, self.pdf(x)


class Spiked(Curve):
    """A curve whose spikes, `width` wide, stand for point masses and are reported as points."""

    def __init__(self, curve: Curve, points: Floats, width: float) -> None:
        super().__init__(curve.x, curve.heights, curve.support, curve.period)
        self.points, self.width = points, width

    def _snapped(self, x: Floats) -> Floats:
        nearest = self.points[np.abs(x[..., None] - self.points).argmin(axis=-1)]
        return np.where(np.abs(x - nearest) <= 1.5 * self.width, nearest, x)

    @property
    def mode(self) -> float:
        return float(self._snapped(self.x[self.heights.argmax()]))

    def region_over(self, footprint: Floats, threshold: float = np.nan) -> Region1D:
        ends = self._snapped(footprint)
        whole = ends + np.isin(ends, self.points) * np.array([-1.5, 1.5]) * self.width
        return (
            replace(super().region_over(whole, threshold), intervals=ends)
            if not self.period
            else super().region_over(footprint, threshold)
        )


def blend(
    parts: Sequence[tuple[float, Curve]], support: tuple[float, float], period: float | None = None
) -> Curve:
    """The weighted sum of curves, each keeping the jumps at its ends."""
    ends = np.array([curve.x[[0, -1]] for _, curve in parts])
    outside = np.nextafter(ends, [-np.inf, np.inf]).clip(ends.min(), ends.max())
    x = np.unique(np.concatenate([curve.x for _, curve in parts] + [outside.ravel()]))
    heights = np.zeros(len(x))
    for weight, curve in parts:
        span = slice(x.searchsorted(curve.x[0]), x.searchsorted(curve.x[-1], "right"))
        heights[span] += weight * curve.pdf(x[span])
    return Curve(x, heights, support, period)


def box(low: float, high: float) -> Curve:
    return Curve(np.array([low, high]), np.ones(2))


def wrapped(curve: Curve, turn: tuple[float, float]) -> Curve:
    """Wind a curve around the circle of which `turn` is one turn."""
    period = turn[1] - turn[0]
    ends = np.nextafter(curve.x[[0, -1]], [-np.inf, np.inf]) + np.array([-1e-12, 1e-12]) * period
    x = np.union1d((np.append(curve.x, ends) - turn[0]) % period + turn[0], turn)
    first, last = np.floor((curve.x[[0, -1]] - turn[0]) / period)
    heights = sum(curve.pdf(x + period * lap) for lap in np.arange(first - 1, last + 1))
    return Curve(x, np.asarray(heights), turn, period)


def on_log_scale(density: Formula) -> Curve:
    """The density of log10(x), for a density of positive x."""
    x = density.profile.x[density.profile.x > 0]
    return Curve(np.log10(x), np.minimum(density.pdf(x), 1e300) * x)
