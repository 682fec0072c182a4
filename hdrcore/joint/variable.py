"""One variable of a pair, with all that can be worked out once however many pairs it is in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..checks import Bools, Floats
from ..densities.line import Density1D
from ..draws import Bounds, Draws
from ..errors import InputError
from ..estimators.automatic import Automatic
from ..preparation import Column, prepare
from .charts import Axis

_MOST_DRAWS = 1_000_000
_HEAVY_TAIL = 9  # spreads from the median


@dataclass(frozen=True, eq=False)
class Variable:
    """`values` are finite and in their rows' order; `marginal` is the automatic estimate."""

    values: Floats
    weights: Floats | None
    draws: Draws
    marginal: Density1D

    @classmethod
    def of(
        cls,
        values: Floats,
        weights: Floats | None,
        column: Column,
        marginal: Density1D | None = None,
    ) -> "Variable":
        draws = column.draws
        if draws.values[0] == draws.values[-1]:
            raise InputError(
                f"A variable is constant at {draws.values[0]:.12g}, so the pair has no area."
            )
        # More draws than this would sharpen nothing that a contour can show.
        stride = 1 + len(values) // _MOST_DRAWS if draws.effective_size > _MOST_DRAWS / 4 else 1
        values = np.ascontiguousarray(values[::stride])
        weights = None if weights is None else weights[::stride]
        if draws.period:
            values = (values - draws.bounds[0]) % draws.period + draws.bounds[0]
        is_coarse = draws.rounded and len(draws) < 300
        if is_coarse or column.point_masses is not None:
            # Spread each value over its cell, or the density would be a comb of lines.
            width = draws.step or float(
                np.median(np.diff(draws.values)) if is_coarse else 0.01 * np.ptp(draws.values)
            )
            values = values + width * (np.random.default_rng(len(draws)).random(len(values)) - 0.5)
            bounds = (
                draws.bounds if draws.period else (draws.bounds[0] - width, draws.bounds[1] + width)
            )
            column, marginal = prepare(values, weights, bounds, draws.period), None
        return cls(values, weights, column.draws, marginal or Automatic().fit_line(column))

    def rows(self, chosen: Bools) -> "Variable":
        values, weights = (
            self.values[chosen],
            None if self.weights is None else self.weights[chosen],
        )
        bounds = (-np.inf, np.inf) if self.draws.period else self.draws.bounds
        return Variable.of(values, weights, prepare(values, weights, bounds))

    @cached_property
    def linear(self) -> tuple[Axis, Floats]:
        low, centre, high = self.draws.spread_quantile([0.16, 0.5, 0.84])
        axis = Axis.linear(centre, max((high - low) / 2, 1e-9 * np.ptp(self.draws.values[[0, -1]])))
        return axis, axis.forward(self.values).clip(-1e3, 1e3).astype(np.float32)

    @cached_property
    def normalised(self) -> tuple[Axis, Floats]:
        axis = Axis.normalising(self.marginal, max(self.draws.effective_size, 20))
        order, scores = self.values.argsort(), np.empty(len(self.values), dtype=np.float32)
        scores[order] = axis.forward(self.values[order])  # far quicker in order
        return axis, scores  # type: ignore[return-value]

    @cached_property
    def walls(self) -> Bounds:
        """The ends at which the density stops while still high."""
        table = self.marginal.profile
        scale = np.exp(self.linear[0].log_slope[0])
        low, high = table.height[[0, -1]] > max(0.01, 30 / self.draws.effective_size) * scale
        return table.x[0] if low else -np.inf, table.x[-1] if high else np.inf

    @cached_property
    def has_valley(self) -> bool:
        """A normalising axis would squeeze a deep one between two nodes."""
        heights = self.marginal.profile.height
        shoulders = np.minimum(
            np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
        )
        return bool(((heights < 0.6 * shoulders) & (shoulders > 0.02 * heights.max())).any())

    @cached_property
    def suits_linear(self) -> bool:
        ends = self.linear[0].forward(self.draws.quantile([0.001, 0.999]))
        return bool(
            self.draws.period or (np.isinf(self.walls).all() and np.abs(ends).max() < _HEAVY_TAIL)
        )

    @cached_property
    def moments(self) -> tuple[float, Floats]:
        """The mean, and each draw's distance from it."""
        mean = float(np.average(self.values, weights=self.weights))
        return mean, self.values - mean
