"""Step densities: one value a cell."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .. import spans
from ..checks import Bools, Floats, vector
from ..errors import InputError
from ..region import Region1D
from ..stacks.waterline import thresholds
from .line import Density1D
from .profile import Profile


class Grid(Density1D):
    """`values` are in any unit, with NaN for a wall."""

    def __init__(self, edges: Floats, values: Floats) -> None:
        self.edges, self.values = edges, values
        self.support = float(edges[0]), float(edges[-1])
        self.widths = np.diff(edges)
        is_open = np.isfinite(values)
        self.walls = spans.from_cells(edges, ~is_open)
        # Cells are ranked before normalising, which could make or break a tie. A power of two
        # brings them into range without rounding.
        ranks = np.where(is_open, values, 0)
        self._ranks = np.ldexp(ranks, -np.frexp(ranks.max())[1])
        total = float(self._ranks @ self.widths)
        self.is_empty = total == 0
        self._total = total or np.inf
        self.heights = self._ranks / self._total
        self._cumulative = np.concatenate(([0], np.cumsum(self.heights * self.widths)))

    @property
    def centres(self) -> Floats:
        return self.edges[:-1] + self.widths / 2

    @cached_property
    def profile(self) -> Profile:
        x, cumulative = (np.repeat(at, 2)[1:-1] for at in (self.edges, self._cumulative))
        return Profile(x, np.repeat(self.heights, 2), cumulative)

    def pdf(self, points: ArrayLike) -> Floats:
        at = np.asarray(points, dtype=float)
        if self.period:
            at = (at - self.edges[0]) % self.period + self.edges[0]
        cell = self.edges[1:-1].searchsorted(at, "right")
        return np.where((at >= self.edges[0]) & (at <= self.edges[-1]), self.heights[cell], 0)

    def cdf(self, points: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(points, dtype=float), self.edges, self._cumulative))

    def quantile(self, probabilities: ArrayLike) -> Floats:
        target = np.clip(np.asarray(probabilities, dtype=float), 5e-324, self._cumulative[-1])
        cell = self._cumulative.searchsorted(target) - 1
        return np.asarray(self.edges[cell] + (target - self._cumulative[cell]) / self.heights[cell])

    def moments(self) -> tuple[float, float]:
        masses = self.heights * self.widths
        mean = masses @ self.centres
        within = 0 if self.step else self.widths**2 / 12
        return float(mean), float(np.sqrt(masses @ ((self.centres - mean) ** 2 + within)))

    def _region_of(self, inside: Bools, threshold: float) -> Region1D:
        return self.region_over(spans.from_cells(self.edges, inside), threshold)

    def _cutoff(self, coverage: float) -> float:
        is_even = np.ptp(self.widths) <= 1e-9 * self.widths[0]
        return float(thresholds(self._ranks[None], coverage, None if is_even else self.widths)[0])

    def highest_region(self, coverage: float) -> Region1D:
        if self.is_empty:
            return self.region_over(spans.NOTHING)
        cutoff = self._cutoff(coverage)
        return self._region_of(self._ranks >= cutoff, cutoff / self._total)

    def region_above(self, threshold: float) -> Region1D:
        return self._region_of((self.heights >= threshold) & (self.heights > 0), threshold)

    def with_cells(self, edges: Floats, values: Floats) -> "Grid":
        """A grid of the same kind as this one."""
        grid = Grid(edges, values)
        grid.period = self.period
        return grid

    def without(self, walls: Floats) -> Density1D:
        if not len(spans.difference(walls, self.walls)):
            return self
        edges = np.union1d(self.edges, walls.clip(*self.support))
        centres = edges[:-1] + np.diff(edges) / 2
        values = self.values[self.edges[1:-1].searchsorted(edges[:-1], "right")]
        return self.with_cells(edges, np.where(spans.contain(walls, centres), np.nan, values))

    def outline(self, low: float, high: float) -> tuple[Floats, Floats]:
        inner = self.edges
        if self.period:
            inner = (inner - low) % self.period + low
        edges = np.union1d(inner.clip(low, high), [low, high])
        heights = Grid.pdf(self, edges[:-1] + np.diff(edges) / 2)
        return np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)


def cell_edges(centres: Floats) -> Floats:
    middles = centres[:-1] + np.diff(centres) / 2
    return np.concatenate(([2 * centres[0] - middles[0]], middles, [2 * centres[-1] - middles[-1]]))


def from_centres(x: ArrayLike, density_values: ArrayLike) -> Grid:
    centres, values = vector(x, "x"), vector(density_values, "density_values", finite=False)
    if len(centres) != len(values) or len(centres) < 2:
        raise InputError(
            "x and density_values need the same length, at least 2, "
            f"but have {len(centres)} and {len(values)}."
        )
    if centres[0] > centres[-1]:
        centres, values = centres[::-1], values[::-1]
    if (np.diff(centres) <= 0).any():
        raise InputError("x must be sorted, with no value repeated.")
    values[~np.isfinite(values)] = np.nan
    if (values < 0).any():
        raise InputError(
            f"density_values must not be negative, but one is {np.nanmin(values):g}. "
            "If they are logarithms, pass np.exp(values - values.max())."
        )
    return Grid(cell_edges(centres), values)
