"""Distributions with a known answer, for the scoreboards.

The truth is found by brute force here, so that it owes nothing to hdrcore.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

SIGMAS = (0.682689492, 0.954499736)
_POINTS = 40_000


@dataclass(frozen=True)
class Shape:
    parts: tuple[tuple[float, Any], ...]
    modes: int = 1

    def pdf(self, x: np.ndarray) -> np.ndarray:
        return sum(weight * part.pdf(x) for weight, part in self.parts)

    def draw(self, size: int, seed: int) -> np.ndarray:
        r = np.random.default_rng(seed)
        counts = r.multinomial(size, [weight for weight, _ in self.parts])
        parts = zip(counts, self.parts, strict=True)
        return r.permutation(
            np.concatenate([part.rvs(n, random_state=r) for n, (_, part) in parts])
        )

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        ends = np.array([part.support() for _, part in self.parts])
        low, high = ends.min(), ends.max()
        return (low if np.isfinite(low) else None), (high if np.isfinite(high) else None)

    @cached_property
    def points(self) -> np.ndarray:
        """Points of equal probability."""
        counts = [round(weight * _POINTS) for weight, _ in self.parts]
        parts = zip(counts, self.parts, strict=True)
        return np.concatenate([part.ppf((np.arange(n) + 0.5) / n) for n, (_, part) in parts])

    @cached_property
    def truth(self) -> list[np.ndarray]:
        """Which points are in the HDR at each of SIGMAS."""
        heights = self.pdf(self.points)
        return [heights >= np.quantile(heights, 1 - coverage) for coverage in SIGMAS]


def one(distribution: Any, modes: int = 1) -> Shape:
    return Shape(((1.0, distribution),), modes)


def normals(modes: int, *rows: tuple[float, float, float]) -> Shape:
    """Rows of weight, mean and standard deviation."""
    return Shape(tuple((weight, stats.norm(mean, sd)) for weight, mean, sd in rows), modes)


# Marron and Wand (1992), "Exact mean integrated squared error", densities 2 to 10, 12, 14 and 15.
MARRON_WAND = {
    "skewed": normals(1, (0.2, 0, 1), (0.2, 0.5, 2 / 3), (0.6, 13 / 12, 5 / 9)),
    "strongly skewed": normals(
        1, *[(1 / 8, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8)]
    ),
    "kurtotic": normals(1, (2 / 3, 0, 1), (1 / 3, 0, 0.1)),
    "outlier": normals(1, (0.1, 0, 1), (0.9, 0, 0.1)),
    "bimodal": normals(2, (0.5, -1, 2 / 3), (0.5, 1, 2 / 3)),
    "separated": normals(2, (0.5, -1.5, 0.5), (0.5, 1.5, 0.5)),
    "skewed bimodal": normals(2, (0.75, 0, 1), (0.25, 1.5, 1 / 3)),
    "trimodal": normals(3, (0.45, -1.2, 0.6), (0.45, 1.2, 0.6), (0.1, 0, 0.25)),
    "claw": normals(5, (0.5, 0, 1), *[(0.1, k / 2 - 1, 0.1) for k in range(5)]),
    "asymmetric claw": normals(
        5, (0.5, 0, 1), *[(2.0 ** (1 - k) / 31, k + 0.5, 2.0**-k / 10) for k in range(-2, 3)]
    ),
    "smooth comb": normals(
        6, *[(2 ** (5 - k) / 63, (65 - 96 / 2**k) / 21, 32 / 63 / 2**k) for k in range(6)]
    ),
    "discrete comb": normals(
        6,
        *[(2 / 7, (12 * k - 15) / 7, 2 / 7) for k in range(3)],
        *[(1 / 21, 2 * k / 7, 1 / 21) for k in range(8, 11)],
    ),
}

CLASSIC = {
    "normal": one(stats.norm()),
    "beta": one(stats.beta(3.632234756199539, 6.527326933635796)),
    "two peaks": normals(2, (0.6, -2, 1), (0.4, 2, 1)),
    **{name: MARRON_WAND[name] for name in ("kurtotic", "trimodal", "claw")},
    "far modes": normals(2, (0.7, 0, 1), (0.3, 100, 0.2)),
    "exponential": one(stats.expon()),
    "half-normal": one(stats.halfnorm()),
    "beta(0.5, 0.5)": one(stats.beta(0.5, 0.5), 2),
    "lognormal(1.5)": one(stats.lognorm(1.5)),
    "gamma(3)": one(stats.gamma(3)),
    "t(3)": one(stats.t(3)),
    "cauchy": one(stats.cauchy()),
}

# Far from normal mixtures: corners, jumps, poles and power laws.
FURTHER = {
    "triangle": one(stats.triang(0.3)),
    "laplace": one(stats.laplace()),
    "logistic": one(stats.logistic()),
    "gumbel": one(stats.gumbel_l()),
    "skew normal": one(stats.skewnorm(5)),
    "semicircle": one(stats.semicircular()),
    "cut normal": one(stats.truncnorm(-1, 2.5)),
    "pareto": one(stats.pareto(1.5)),
    "weibull(0.7)": one(stats.weibull_min(0.7)),
    "rayleigh": one(stats.rayleigh()),
    "inverse gamma": one(stats.invgamma(2)),
    "half-cauchy": one(stats.halfcauchy()),
    "ramp": one(stats.beta(2, 1)),
    "wall and bump": Shape(((0.6, stats.expon()), (0.4, stats.gamma(30, scale=0.2))), 2),
    "two lorentzians": Shape(((0.6, stats.cauchy(0, 1)), (0.4, stats.cauchy(8, 0.5))), 2),
    "two decades": Shape(((0.5, stats.lognorm(0.4)), (0.5, stats.lognorm(0.3, scale=12))), 2),
    "step in a slope": Shape(((0.5, stats.expon()), (0.5, stats.expon(2, 0.7))), 2),
}

# Used only to report: no setting of the estimator was chosen on these.
HELD_OUT = {
    "chi(5)": one(stats.chi(5)),
    "F(5, 8)": one(stats.f(5, 8)),
    "log-logistic": one(stats.fisk(3)),
    "levy": one(stats.levy()),
    "gompertz": one(stats.gompertz(0.3)),
    "cusp": one(stats.gennorm(0.7)),
    "exponential and normal": one(stats.exponnorm(4)),
    "johnson": one(stats.johnsonsu(1, 1.2)),
    "double gamma": one(stats.dgamma(2.5), 2),
    "two betas": Shape(((0.7, stats.beta(1, 6)), (0.3, stats.beta(9, 2))), 2),
}
