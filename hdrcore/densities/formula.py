"""Densities with a pdf and cdf that can be evaluated anywhere, solved to near machine precision.

A table of the curve gives a first answer. Points are then added around each end of that answer
and the table is solved again, which about squares the error each round.
"""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .. import spans
from ..checks import Floats
from ..quadrature import integrate
from ..region import Region1D
from .line import Density1D
from .profile import Profile

_HALVES = 0.5 ** np.arange(4, 22)
# Even steps corner a jump; the halving steps close in on a smooth crossing.
_AROUND = np.concatenate((np.linspace(-1, 1, 17), _HALVES, -_HALVES))
_ZOOM = np.linspace(0, 1, 65)
_SETTLED = 1e-5  # of the first table's cell, whose width follows the local scale
_MOST_ROUNDS = 30
_TALLEST = 1e300  # stands in for a pole, so that differences stay finite
# A cdf is good to about 1e-16, so less mass than this cannot be normalised to 1e-6.
LEAST_MASS = 1e-9


class Formula(Density1D):
    _last_solved: tuple[float, Floats, float] | None = None  # coverage, ends and threshold

    @abstractmethod
    def knots(self) -> Floats:
        """Rising points that span the mass and resolve every feature."""

    def _tabulate(self, x: Floats) -> Profile:
        return Profile(x, np.minimum(self.pdf(x), _TALLEST), self.cdf(x))

    @cached_property
    def profile(self) -> Profile:
        table = self._tabulate(self.knots())
        indices, kinds = table.turns()
        if not indices.size:
            return table
        low, high = table.x[indices - 1], table.x[indices + 1]
        for _ in range(4):
            trial = low[:, None] + (high - low)[:, None] * _ZOOM
            best = (kinds[:, None] * self.pdf(trial)).argmax(axis=1)
            turn, reach = trial[np.arange(len(trial)), best], (high - low) * _ZOOM[1]
            low, high = np.maximum(turn - reach, low), np.minimum(turn + reach, high)
        return table.merged(self._tabulate(turn))

    def _solve(self, waterline: Callable[[Profile], float]) -> tuple[Floats, float]:
        if self.is_empty:
            return spans.NOTHING, np.nan
        table = self.profile
        threshold = waterline(table)
        ends, widths = table.crossings(threshold)
        tolerance = _SETTLED * widths
        for _ in range(_MOST_ROUNDS):
            nearby = (ends[:, None] + widths[:, None] * _AROUND).ravel()
            table = table.merged(self._tabulate(nearby.clip(table.x[0], table.x[-1])))
            threshold = waterline(table)
            before, (ends, widths) = ends, table.crossings(threshold)
            if len(ends) != len(before):
                tolerance = _SETTLED * widths
            elif (np.abs(ends - before) <= tolerance).all():
                break
        return ends.reshape(-1, 2), threshold

    def _highest(self, coverage: float) -> tuple[Floats, float]:
        """The last answer is kept: a slider moves one thing, and the rest are asked for again."""
        solved = self._last_solved
        if solved is None or solved[0] != coverage:
            ends, threshold = self._solve(lambda table: table.threshold(coverage))
            solved = self._last_solved = coverage, ends, threshold
        return solved[1:]

    def highest_region(self, coverage: float) -> Region1D:
        return self.region_over(*self._highest(coverage))

    def region_above(self, threshold: float) -> Region1D:
        return self.region_over(*self._solve(lambda _: max(threshold, 5e-324)))

    def quantile(self, probabilities: ArrayLike) -> Floats:
        table = self.profile
        target = np.asarray(probabilities, dtype=float)
        after = table.cumulative.searchsorted(target).clip(1, len(table.x) - 1)
        low, high = table.x[after - 1], table.x[after]
        point = np.interp(target, table.cumulative, table.x).clip(low, high)
        for _ in range(_MOST_ROUNDS):
            excess = self.cdf(point) - target
            if (np.abs(excess) < 1e-13).all():
                break
            low, high = np.where(excess < 0, point, low), np.where(excess < 0, high, point)
            with np.errstate(all="ignore"):
                newton = point - excess / self.pdf(point)
            point = np.where((newton >= low) & (newton <= high), newton, (low + high) / 2)
        return np.asarray(point)

    def moments(self) -> tuple[float, float]:
        centre, low, high = self.quantile([0.5, 0.1, 0.9])
        scale = high - low

        def moment(power: int) -> float:
            return integrate(
                lambda x: ((x - centre) / scale) ** power * self.pdf(x),
                self.profile.x,
                self.support,
            )

        first, second = moment(1), moment(2)
        if not np.isfinite(first):
            return np.nan, np.nan
        return float(centre + scale * first), float(scale * np.sqrt(second - first**2))

    def without(self, walls: Floats) -> Density1D:
        return Walled(self, walls) if len(walls) else self

    def outline(self, low: float, high: float) -> tuple[Floats, Floats]:
        x = self.profile.x
        if self.period:
            x = (x - low) % self.period + low
        even = np.linspace(low, high, 161)
        edges = np.nextafter(self.support, [-np.inf, np.inf])
        x = np.concatenate((x, even, edges))
        x = np.unique(x[(x >= low) & (x <= high)])
        return x, np.minimum(self.pdf(x), _TALLEST)


class Walled(Formula):
    """A formula with stretches taken out."""

    def __init__(self, whole: Formula, walls: Floats) -> None:
        self.whole, self.support, self.period = whole, whole.support, whole.period
        if whole.period:
            walls = spans.cut_circle(walls, whole.support[0], whole.period)
        self.walls = spans.union(walls)
        self._lost = whole.cdf(self.walls)
        remaining = 1 - spans.length(self._lost)
        self.is_empty = remaining < LEAST_MASS
        self._remaining = np.inf if self.is_empty else remaining

    def knots(self) -> Floats:
        whole = self.whole.profile.x
        edges = np.concatenate((self.walls, np.nextafter(self.walls, [-np.inf, np.inf]))).ravel()
        return np.union1d(whole, edges.clip(whole[0], whole[-1]))

    def _blocked(self, points: ArrayLike) -> Floats:
        at = np.asarray(points, dtype=float)
        if self.period:
            at = at - np.floor((at - self.support[0]) / self.period) * self.period
        return np.asarray(spans.contain(self.walls, at))

    def pdf(self, points: ArrayLike) -> Floats:
        return np.where(self._blocked(points), 0, self.whole.pdf(points)) / self._remaining

    def logpdf(self, points: ArrayLike) -> Floats:
        open_part = self.whole.logpdf(points) - np.log(self._remaining)
        return np.where(self._blocked(points), -np.inf, open_part)

    def cdf(self, points: ArrayLike) -> Floats:
        below = self.whole.cdf(points)
        start, stop = self._lost.T
        lost = (np.minimum(np.maximum(below[..., None], start), stop) - start).sum(axis=-1)
        return np.asarray((below - lost) / self._remaining)

    def region_over(self, footprint: Floats, threshold: float = np.nan) -> Region1D:
        # A wall's edge belongs to the wall, so step off it.
        inward = np.nextafter(footprint, footprint[:, ::-1])
        return super().region_over(np.where(self._blocked(footprint), inward, footprint), threshold)

    def without(self, walls: Floats) -> Density1D:
        merged = spans.union(self.walls, walls)
        return self if np.array_equal(merged, self.walls) else Walled(self.whole, merged)
