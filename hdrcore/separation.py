"""Overlap as one mixture slides past another, and the separations that give a chosen overlap."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from . import spans
from .checks import Floats
from .comparison import compare
from .densities.formula import LEAST_MASS
from .densities.normal_mixture import NormalMixture
from .highest_density import hdr
from .space import Space
from .stacks.functions import highest_density_region, overlaps

_EQUAL = 1e-7


@lru_cache(maxsize=2)  # every coverage of one picture needs the same rows
def _moved_rows(density: NormalMixture, space: Space, shifts: tuple[float, ...]) -> Floats:
    return density.pdf(space.centres - np.array(shifts)[:, None])


@dataclass(frozen=True)
class Solution:
    """Separations from `low` to `high`. If not `exact`, the overlap jumps past the target here."""

    low: float
    high: float
    exact: bool = True


@dataclass(frozen=True)
class Sweep:
    """Separation is the mean of `b` minus the mean of `a`. Walls and cells stay put as b moves."""

    a: NormalMixture
    b: NormalMixture
    coverage: float
    space: Space

    @cached_property
    def _start(self) -> float:
        return self.b.moments()[0] - self.a.moments()[0]

    @cached_property
    def _spans_a(self) -> Floats:
        return hdr(self.space.place(self.a), self.coverage).intervals

    @cached_property
    def _spans_b(self) -> Floats:
        return hdr(self.b, self.coverage).intervals

    def _moved_level_sets(self, shifts: Floats) -> Floats:
        """B's level set at each shift, at the threshold that suits what the walls leave of it."""
        profile = self.b.profile
        lost = self.b.cdf(self.space.wall_spans - shifts[:, None, None])
        remaining = 1 - (lost[..., 1] - lost[..., 0]).sum(axis=1)

        def shortfall(log_thresholds: Floats) -> Floats:
            held = self.b.cdf(profile.level_sets(np.exp(log_thresholds)))
            mass = (held[..., 1] - held[..., 0]).sum(axis=1) - spans.shared_length(held, lost)
            return np.asarray(self.coverage * remaining - mass)

        reach = 32.0
        low = np.full(len(shifts), np.log(profile.height.max()) - reach)
        for _ in range(15):
            reach /= 2
            low += reach * (shortfall(low + reach) < 0)
        sets = profile.level_sets(np.exp(low + reach / 2)) + shifts[:, None, None]
        return np.where((remaining < LEAST_MASS)[:, None, None], np.nan, sets)

    def _on_grid(self, shifts: Floats) -> Floats:
        centres = self.space.centres
        rows = np.vstack((self.a.pdf(centres), _moved_rows(self.b, self.space, tuple(shifts))))
        masks = highest_density_region(rows * self.space.gains(centres), coverage=self.coverage)
        defined = masks[1:].any(axis=1) & masks[0].any()
        return np.where(defined, overlaps(masks[:1], masks[1:]), np.nan)

    def overlap(self, separations: Floats) -> Floats:
        """Exact, except to about 1e-3 for formulas among walls. NaN where it is undefined."""
        shifts = separations - self._start
        if self.space.cells:
            return self._on_grid(shifts)
        if self.space.walls:
            moved = self._moved_level_sets(shifts)
        else:
            moved = self._spans_b + shifts[:, None, None]
        sizes = (moved[..., 1] - moved[..., 0]).sum(axis=1)
        sizes -= spans.shared_length(moved, self.space.wall_spans)
        smaller = np.minimum(sizes, spans.length(self._spans_a))
        shared = spans.shared_length(moved, self._spans_a)
        return np.asarray(np.minimum(shared / np.where(smaller > 0, smaller, np.nan), 1))

    def curve(self, low: float, high: float, points: int = 161) -> tuple[Floats, Floats]:
        """Separations that draw the curve, its corners included, and the overlap at each."""
        separations = np.linspace(low, high, 2 if self._is_polyline else points)
        if not self.space.cells:
            corners = np.subtract.outer(self._spans_a.ravel(), self._spans_b.ravel()) + self._start
            separations = np.union1d(separations, corners.clip(low, high))
        return separations, self.overlap(separations)

    @property
    def _is_polyline(self) -> bool:
        return not (self.space.cells or self.space.walls)

    def _side(self, separation: float, target: float) -> float:
        if self.space.cells or self._is_polyline:
            overlap = self.overlap(np.array([separation]))[0]
        else:
            moved = self.space.place(self.b.shifted(separation - self._start))
            overlap = compare(self.space.place(self.a), moved, self.coverage).overlap
        return float(overlap - target)

    def _edge(self, start: float, stop: float, target: float, side: float) -> float:
        """Where, on the way from `start` to `stop`, the overlap leaves `side` of the target."""
        from scipy.optimize import brentq

        def beyond(separation: float) -> float:
            excess = self._side(separation, target)
            return -side * excess if side else abs(excess) - _EQUAL

        if not beyond(start) * beyond(stop) < 0:
            return start if beyond(start) >= 0 else stop
        return float(brentq(beyond, start, stop, xtol=1e-8))

    def solve(self, target: float, low: float, high: float) -> list[Solution]:
        """Every separation between `low` and `high` whose overlap is `target`."""
        at, overlap = self.curve(low, high, points=1201)
        excess = overlap - target
        if not (self.space.cells or self._is_polyline):
            # The curve among walls is approximate, so ask again wherever that could matter.
            for index in np.flatnonzero((np.abs(excess) < 1e-2) & (overlap > 0) & (overlap < 1))[
                :80
            ]:
                excess[index] = self._side(at[index], target)
        sides = np.where(np.abs(excess) <= _EQUAL, 0, np.sign(excess))
        solutions = []
        for first, stop in spans.from_cells(np.arange(len(at) + 1.0), sides == 0).astype(int):
            ends = at[first], at[stop - 1]
            if not self._is_polyline:
                before, after = at[max(first - 1, 0)], at[min(stop, len(at) - 1)]
                ends = self._edge(ends[0], before, target, 0), self._edge(ends[1], after, target, 0)
            solutions.append(Solution(float(ends[0]), float(ends[1])))
        for index in np.flatnonzero(sides[:-1] * sides[1:] < 0):
            root = self._edge(at[index], at[index + 1], target, sides[index])
            nearest = min(abs(self._side(root + nudge, target)) for nudge in (0, -1e-7, 1e-7))
            solutions.append(Solution(root, root, exact=nearest < 1e-5))
        return sorted(solutions, key=lambda solution: solution.low)
