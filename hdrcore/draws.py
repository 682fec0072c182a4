"""Draws of one variable, sorted once, with what the estimators need to know about them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .checks import Floats, Ints

Bounds = tuple[float, float]
UNBOUNDED: Bounds = (-np.inf, np.inf)
_MOST_RESAMPLED = 4_000


@dataclass(frozen=True, eq=False)
class Draws:
    """`weights` sum to 1, or are None if equal. Rounded values are distinct.

    `step` is the spacing of the values if it is even. On a circle, `bounds` is one turn.
    """

    values: Floats
    weights: Floats | None
    effective_size: float
    bounds: Bounds = UNBOUNDED
    period: float | None = None
    rounded: bool = False
    step: float = 0.0

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def _cumulative(self) -> Floats:
        assert self.weights is not None
        cumulative = np.zeros(len(self) + 1)
        np.cumsum(self.weights, out=cumulative[1:])
        return cumulative

    def mass_before(self, indices: Ints) -> Floats:
        return indices / len(self) if self.weights is None else self._cumulative[indices]

    def index_at(self, probabilities: Floats) -> Ints:
        """The draw in which each cumulative probability falls."""
        if self.weights is None:
            indices = (probabilities * len(self)).astype(np.intp)
        else:
            indices = self._cumulative.searchsorted(probabilities, "right") - 1
        return indices.clip(0, len(self) - 1)

    def cdf(self, points: ArrayLike) -> Floats:
        return self.mass_before(self.values.searchsorted(np.asarray(points), "right"))

    def masses(self, edges: Floats) -> Floats:
        """The mass in each bin. Draws beyond the outer edges go to the outer bins."""
        return np.diff(
            np.concatenate(([0], self.mass_before(self.values.searchsorted(edges[1:-1])), [1]))
        )

    def reliability(self, edges: Floats) -> Floats:
        """For each bin, 1, or less where the draws near it are far heavier than is typical."""
        if self.weights is None or self.rounded:
            return np.ones(len(edges) - 1)
        borders = self.values.searchsorted(edges)
        start, stop = np.maximum(borders[:-1] - 2, 0), np.minimum(borders[1:] + 2, len(self))
        squares = np.zeros(len(self) + 1)
        np.cumsum(np.square(self.weights, out=squares[1:]), out=squares[1:])
        local = (squares[stop] - squares[start]) / (
            self.mass_before(stop) - self.mass_before(start) + 1e-12
        )
        return 1 / np.maximum(local / (1.3 * squares[-1]), 1)

    def quantile(self, probabilities: ArrayLike) -> Floats:
        """Always a drawn value, or halfway between two that share the probability."""
        target = np.asarray(probabilities, dtype=float)
        below, above = (self.values[self.index_at(target + nudge)] for nudge in (-1e-12, 1e-12))
        return below + (above - below) / 2

    def cell_edges(self, indices: Ints) -> Floats:
        """The border before each draw: halfway to its neighbour, or half a step past an end."""
        before = self.values[np.maximum(indices - 1, 0)]
        after = self.values[np.minimum(indices, len(self) - 1)]
        beyond = (indices >= len(self)).astype(float) - (indices <= 0)
        return before + (after - before) / 2 + beyond * self.step / 2

    def between_values(self, points: Floats) -> Floats:
        """Move bin edges between rounded or weighted values, so that each has its whole cell."""
        if self.step:
            return self.values[0] + self.step * (
                np.floor((points - self.values[0]) / self.step) + 0.5
            )
        is_lumpy = self.rounded or self.weights is not None
        return self.cell_edges(self.values.searchsorted(points)) if is_lumpy else points

    def spread_quantile(self, probabilities: ArrayLike) -> Floats:
        """A quantile with no jumps: each draw's mass is spread evenly between its borders."""
        target = np.asarray(probabilities, dtype=float)
        index = self.index_at(target)
        start, stop = self.mass_before(index), self.mass_before(index + 1)
        share = ((target - start) / np.maximum(stop - start, 1e-300)).clip(0, 1)
        low, high = self.cell_edges(index), self.cell_edges(index + 1)
        if self.step:
            value = self.values[index]
            low, high = value - self.step / 2, value + self.step / 2
        return low + share * (high - low)

    def heights(self, edges: Floats) -> Floats:
        """The raw histogram, as a density. Draws beyond the outer edges are left out."""
        before = self.values.searchsorted(edges)
        before[-1] = self.values.searchsorted(edges[-1], "right")
        return np.diff(self.mass_before(before)) / np.diff(edges)

    def moments(self) -> tuple[float, float]:
        return self._moments

    @cached_property
    def _moments(self) -> tuple[float, float]:
        centre = float(self.quantile(0.5))
        scale = max(self.values[-1] - centre, centre - self.values[0]) or 1.0
        offsets = self.values - centre
        offsets /= scale
        mean = np.average(offsets, weights=self.weights)
        offsets -= mean
        offsets *= offsets
        variance = np.average(offsets, weights=self.weights)
        count = len(self) if self.weights is None else self.effective_size
        unbiased = variance * count / (count - 1) if count >= 2 else variance
        return float(centre + scale * mean), float(scale * np.sqrt(unbiased))

    def part(self, start: int, stop: int) -> tuple[float, "Draws"]:
        """A run of the sorted draws, and its share of the mass."""
        weights = None if self.weights is None else self.weights[start:stop]
        share = (stop - start) / len(self) if weights is None else float(weights.sum())
        return share, replace(
            self,
            values=self.values[start:stop],
            weights=None if weights is None else weights / share,
            effective_size=share * self.effective_size,
        )

    def resampled(self, generator: np.random.Generator, has_point_masses: bool) -> "Draws":
        """A Bayesian bootstrap, with the noise of `effective_size` independent draws."""
        values, masses = self.values, self.weights
        if len(self) > _MOST_RESAMPLED and not self.rounded and not has_point_masses:
            # Quantiles stand in for the draws, so the cost is small however many there are.
            depth = np.log(len(self))
            tails = 1 / (1 + np.exp(np.linspace(-depth, depth, _MOST_RESAMPLED // 10)))
            borders = np.union1d(np.linspace(0, 1, _MOST_RESAMPLED), tails)
            values, first = np.unique(self.quantile(borders[1:] - np.diff(borders) / 2), True)
            masses = np.add.reduceat(np.diff(borders), first)
        masses = np.full(len(values), 1 / len(values)) if masses is None else masses
        weights = generator.gamma(masses * self.effective_size) + 1e-12 * masses
        # It carries the sample's noise and its own, and would be undersmoothed if it hid that.
        size = max(1.0, self.effective_size / 2)
        return replace(self, values=values, weights=weights / weights.sum(), effective_size=size)
