"""scipy distributions as densities."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ..checks import Floats
from ..errors import InputError
from .counts import Counts
from .formula import Formula
from .line import Density1D

# Even in the body, and a constant ratio apart in each tail, down to 1e-15.
_LOWER_HALF = np.union1d(expit(np.linspace(-34.5, -3, 64)), np.linspace(0.005, 0.5, 100))
_MOST_COUNTS = 2**21
_BAD_PARAMETERS = "The distribution's parameters must be single numbers in their domain."


class Continuous(Formula):
    def __init__(self, distribution: Any, turn: tuple[float, float] | None = None) -> None:
        self.distribution = distribution
        low, high = distribution.support()
        if turn:
            low, high = turn
            self.period = high - low
        self.support = float(low), float(high)

    def _call(self, method: str, points: ArrayLike) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(getattr(self.distribution, method)(points), dtype=float)

    def pdf(self, points: ArrayLike) -> Floats:
        try:
            return np.fmax(self._call("pdf", points), 0)
        except OverflowError:  # scipy's beta, next to a pole
            return np.exp(self.logpdf(points).clip(max=700))

    def logpdf(self, points: ArrayLike) -> Floats:
        return self._call("logpdf", points)

    def cdf(self, points: ArrayLike) -> Floats:
        return self._call("cdf", np.clip(np.asarray(points, dtype=float), *self.support))

    def _rough_quantiles(self) -> Floats:
        if self.period:  # scipy inverts this cdf one point at a time
            offsets = np.append(np.geomspace(1e-4, 0.1, 50), np.linspace(0.1, 1, 30))
            return np.mean(self.support) + np.append(-offsets, offsets) * self.period / 2
        names = ("ppf", "isf") if hasattr(self.distribution, "ppf") else ("icdf", "iccdf")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # any point serves as a knot, however inexact
            return np.concatenate([self._call(name, _LOWER_HALF) for name in names])

    def knots(self) -> Floats:
        x = np.concatenate((self._rough_quantiles(), self.support)).clip(*self.support)
        x = np.unique(x[np.isfinite(x)])
        # Quantiles skip over valleys and thin tails, so look between them too.
        return np.unique(np.linspace(x[:-1], x[1:], 3))

    def draw(self, count: int, generator: np.random.Generator) -> Floats:
        if hasattr(self.distribution, "rvs"):
            return self.distribution.rvs(count, random_state=generator)
        return self.distribution.sample(count, rng=generator)

    def moments(self) -> tuple[float, float]:
        if self.period:
            return super().moments()
        variance = getattr(self.distribution, "var", None) or self.distribution.variance
        return float(self.distribution.mean()), float(np.sqrt(variance()))


def _counts(distribution: Any, median: float) -> Counts:
    low, high = distribution.support()
    reach = 32
    while True:
        values = np.arange(max(median - reach, low), min(median + reach, high) + 0.5)
        probabilities = distribution.pmf(values)
        whole = values[0] == low and values[-1] == high
        if whole or probabilities.sum() > 1 - 1e-13 or len(values) >= _MOST_COUNTS:
            break
        reach *= 4
    if probabilities.sum() < 1 - 1e-6:
        raise InputError(
            f"The distribution's mass must lie on at most {_MOST_COUNTS:,} values that are one "
            "apart. Use Density.from_grid for other values."
        )
    return Counts(values[0], 1.0, probabilities, (float(low), float(high)), distribution.logpmf)


def _von_mises(distribution: Any) -> Continuous:
    """scipy gives it the whole line as support, with a pdf that repeats."""
    given = dict(zip(("kappa", "loc", "scale"), distribution.args, strict=False))
    settings = {"loc": 0, "scale": 1} | given | distribution.kwds
    centre, reach = float(settings["loc"]), np.pi * float(settings["scale"])
    if not distribution.pdf(centre) > 0:
        raise InputError(_BAD_PARAMETERS)
    return Continuous(distribution, (centre - reach, centre + reach))


def from_distribution(distribution: Any) -> Density1D:
    if getattr(getattr(distribution, "dist", None), "name", "") == "vonmises":
        return _von_mises(distribution)
    try:
        median = np.asarray(distribution.median(), dtype=float)
        distribution.support()
    except (AttributeError, TypeError) as error:
        raise InputError(
            "Expected a scipy distribution with its parameters set, such as stats.beta(2, 5), "
            f"not {type(distribution).__name__}."
        ) from error
    if median.ndim or not np.isfinite(median):
        raise InputError(_BAD_PARAMETERS)
    # New-style continuous distributions have a pmf too, which is zero.
    if hasattr(distribution, "pmf") and distribution.pmf(median) > 0:
        return _counts(distribution, float(median))
    return Continuous(distribution)
