"""All the mass at one value: the estimate of a constant."""

import numpy as np
from numpy.typing import ArrayLike

from .. import spans
from ..checks import Floats
from ..region import Region1D
from .grid import Grid
from .line import Density1D
from .profile import Profile


class Point(Density1D):
    def __init__(self, value: float) -> None:
        self.value, self.support = value, (value, value)

    @property
    def profile(self) -> Profile:
        return Profile(np.full(2, self.value), np.full(2, 1e300), np.array([0.0, 1.0]))

    @property
    def mode(self) -> float:
        return self.value

    def pdf(self, points: ArrayLike) -> Floats:
        return np.where(np.asarray(points) == self.value, np.inf, 0)

    def cdf(self, points: ArrayLike) -> Floats:
        return np.asarray(np.asarray(points) >= self.value, dtype=float)

    def quantile(self, probabilities: ArrayLike) -> Floats:
        return np.full(np.shape(probabilities), self.value)

    def moments(self) -> tuple[float, float]:
        return self.value, 0.0

    def highest_region(self, coverage: float) -> Region1D:
        return Region1D(np.ones(1), np.inf, np.full((1, 2), self.value))

    def region_above(self, threshold: float) -> Region1D:
        return self.highest_region(1)

    def without(self, walls: Floats) -> Density1D:
        blocked = spans.contain(walls, self.value)
        return Grid(self.value + np.array([0.0, 1.0]), np.full(1, np.nan)) if blocked else self

    def outline(self, low: float, high: float) -> tuple[Floats, Floats]:
        return np.array([low, *[self.value] * 3, high]), np.array([0, 0, 1e300, 0, 0])
