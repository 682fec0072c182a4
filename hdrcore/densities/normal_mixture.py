"""Mixtures of normal distributions."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..checks import Floats, vector
from ..errors import InputError
from .formula import Formula
from .profile import Profile

_TAIL = np.array([4.25, 4.5, 5, 5.5, 6, 7, 8.5])
_STANDARD_KNOTS = np.concatenate((-_TAIL[::-1], np.linspace(-4, 4, 65), _TAIL))


class NormalMixture(Formula):
    def __init__(self, means: Floats, stds: Floats, weights: Floats) -> None:
        self.means, self.stds, self.weights = means, stds, weights
        self._tops = weights / (stds * np.sqrt(2 * np.pi))

    def _standardised(self, points: ArrayLike) -> tuple[Floats, tuple[int, ...]]:
        at = np.asarray(points, dtype=float)
        return (at.ravel() - self.means[:, None]) / self.stds[:, None], at.shape

    def pdf(self, points: ArrayLike) -> Floats:
        z, shape = self._standardised(points)
        return (self._tops @ np.exp(-0.5 * z * z)).reshape(shape)

    def logpdf(self, points: ArrayLike) -> Floats:
        z, shape = self._standardised(points)
        terms = np.log(self._tops)[:, None] - 0.5 * z * z
        if len(terms) == 1:
            return np.asarray(terms.reshape(shape))
        largest = terms.max(axis=0)
        return np.asarray(largest + np.log(np.exp(terms - largest).sum(axis=0))).reshape(shape)

    def cdf(self, points: ArrayLike) -> Floats:
        z, shape = self._standardised(points)
        return np.asarray(self.weights @ ndtr(z)).reshape(shape)

    def knots(self) -> Floats:
        return np.unique(self.means[:, None] + self.stds[:, None] * _STANDARD_KNOTS)

    def moments(self) -> tuple[float, float]:
        mean = self.weights @ self.means
        return float(mean), float(np.sqrt(self.weights @ (self.stds**2 + (self.means - mean) ** 2)))

    def draw(self, count: int, generator: np.random.Generator) -> Floats:
        chosen = generator.choice(len(self.weights), count, p=self.weights)
        return generator.normal(self.means[chosen], self.stds[chosen])

    def shifted(self, distance: float) -> "NormalMixture":
        return _Shifted(self, distance)


class _Shifted(NormalMixture):
    """Its table and regions are those of the original, moved, so they are not solved again."""

    def __init__(self, original: NormalMixture, distance: float) -> None:
        super().__init__(original.means + distance, original.stds, original.weights)
        self._original, self._distance = original, distance

    @cached_property
    def profile(self) -> Profile:
        table = self._original.profile
        return Profile(table.x + self._distance, table.height, table.cumulative)

    def _highest(self, coverage: float) -> tuple[Floats, float]:
        ends, threshold = self._original._highest(coverage)
        return ends + self._distance, threshold


def mixture(means: ArrayLike, stds: ArrayLike, weights: ArrayLike | None = None) -> NormalMixture:
    """A mixture of normals, from one mean, standard deviation and weight a component.

    Weights need not sum to 1, and are equal by default.

    >>> mixture([0, 4], [1, 1], [3, 1]).pdf([0]).round(4)
    array([0.2992])
    """
    centres, widths = vector(means, "means"), vector(stds, "stds")
    shares = np.ones_like(centres) if weights is None else vector(weights, "weights")
    if not len(centres) == len(widths) == len(shares):
        raise InputError(
            "means, stds and weights need one entry a component, "
            f"but have {len(centres)}, {len(widths)} and {len(shares)}."
        )
    if widths.min() <= 0:
        raise InputError(f"stds must be positive, but one is {widths.min():g}.")
    if shares.min() < 0 or shares.max() == 0:
        raise InputError("weights must not be negative, and at least one must be positive.")
    shares /= shares.max()
    used = shares > 0
    return NormalMixture(centres[used], widths[used], shares[used] / shares.sum())
