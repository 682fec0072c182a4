"""Probability on evenly spaced values, such as whole numbers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .. import spans
from ..checks import Floats
from .grid import Grid
from .line import Density1D
from .profile import TIE


class Counts(Grid):
    """Each value is a cell one step wide. `logpmf`, if known, reaches beyond the table."""

    def __init__(
        self,
        first: float,
        step: float,
        probabilities: Floats,
        support: tuple[float, float],
        logpmf: Callable[[Floats], Floats] | None = None,
    ) -> None:
        super().__init__(first + step * (np.arange(len(probabilities) + 1) - 0.5), probabilities)
        self.first, self.step, self.support, self._logpmf = first, step, support, logpmf

    def _cutoff(self, coverage: float) -> float:
        return super()._cutoff(coverage) * TIE

    def logpdf(self, points: ArrayLike) -> Floats:
        if self._logpmf is None:
            return super().logpdf(points)
        return self._logpmf(self._nearest(np.asarray(points, dtype=float)))

    def _nearest(self, points: Floats) -> Floats:
        return np.asarray(self.first + self.step * np.round((points - self.first) / self.step))

    def quantile(self, probabilities: ArrayLike) -> Floats:
        return self._nearest(super().quantile(probabilities) - 1e-9 * self.step)

    @property
    def mode(self) -> float:
        return float(self.centres[(self.heights >= self.heights.max() * TIE).argmax()])

    def without(self, walls: Floats) -> Density1D:
        blocked = spans.contain(walls, self.centres)
        if not blocked.any():
            return self
        return Counts(self.first, self.step, np.where(blocked, np.nan, self.values), self.support)
