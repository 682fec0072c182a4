"""Pairs with a known density. Each is y given x, or a mixture of such."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from .shapes import SIGMAS


@dataclass(frozen=True)
class Shape2D:
    sample: Callable[[int, np.random.Generator], np.ndarray]
    pdf: Callable[[np.ndarray], np.ndarray]

    def draw(self, size: int, seed: int) -> np.ndarray:
        return self.sample(size, np.random.default_rng(seed))

    @cached_property
    def points(self) -> np.ndarray:
        return self.draw(100_000, 987_654)

    @cached_property
    def truth(self) -> list[np.ndarray]:
        heights = self.pdf(self.points)
        return [heights >= np.quantile(heights, 1 - coverage) for coverage in SIGMAS]


def given(first: Any, second: Callable[[np.ndarray], Any]) -> Shape2D:
    def sample(size: int, r: np.random.Generator) -> np.ndarray:
        x = first.rvs(size, random_state=r)
        return np.column_stack((x, second(x).rvs(size, random_state=r)))

    return Shape2D(sample, lambda p: first.pdf(p[:, 0]) * second(p[:, 0]).pdf(p[:, 1]))


def joint(distribution: Any) -> Shape2D:
    return Shape2D(lambda size, r: distribution.rvs(size, random_state=r), distribution.pdf)


def normal(x: float, y: float, sx: float, sy: float, rho: float = 0) -> Shape2D:
    return joint(
        stats.multivariate_normal([x, y], [[sx * sx, rho * sx * sy], [rho * sx * sy, sy * sy]])
    )


def mixed(*parts: tuple[float, Shape2D]) -> Shape2D:
    def sample(size: int, r: np.random.Generator) -> np.ndarray:
        counts = r.multinomial(size, [weight for weight, _ in parts])
        return r.permutation(
            np.vstack([part.sample(n, r) for n, (_, part) in zip(counts, parts, strict=True)])
        )

    return Shape2D(sample, lambda p: sum(weight * part.pdf(p) for weight, part in parts))


def polar(radius: Any, angle: Any) -> Shape2D:
    def sample(size: int, r: np.random.Generator) -> np.ndarray:
        length, turn = radius.rvs(size, random_state=r), angle.rvs(size, random_state=r)
        return np.column_stack((length * np.cos(turn), length * np.sin(turn)))

    def pdf(p: np.ndarray) -> np.ndarray:
        return radius.pdf(np.hypot(*p.T)) / np.hypot(*p.T) * angle.pdf(np.arctan2(p[:, 1], p[:, 0]))

    return Shape2D(sample, pdf)


CLASSIC = {
    "correlated": normal(0, 0, 1, 1, 0.999),
    "banana": given(stats.norm(), lambda x: stats.norm(x * x, 0.5)),
    "ring": polar(stats.norm(3, 0.3), stats.uniform(-np.pi, 2 * np.pi)),
    "funnel": given(stats.norm(0, 1.5), lambda x: stats.norm(0, np.exp(x / 2))),
    "exponentials": given(stats.expon(), lambda x: stats.expon()),
    "islands": mixed((0.8, normal(0, 0, 1, 1)), (0.2, normal(30, 20, 0.2, 0.3))),
    "t(2)": joint(stats.multivariate_t([0, 0], [[1, 0.5], [0.5, 1]], df=2)),
}
FURTHER = {
    "thin curve": given(stats.expon(), lambda x: stats.norm(np.log(x), 0.05)),
    "cross": mixed((0.5, normal(0, 0, 1, 1, 0.9)), (0.5, normal(0, 0, 1, 1, -0.9))),
    "three blobs": mixed(
        (0.5, normal(0, 0, 1, 1)), (0.3, normal(3, 1, 0.5, 0.9, 0.5)), (0.2, normal(0, 4, 0.8, 0.3))
    ),
    "wave": given(stats.norm(), lambda x: stats.norm(np.sin(2 * x), 0.25)),
    "skewed": given(stats.gamma(3), lambda x: stats.lognorm(0.5, scale=np.sqrt(x))),
    "cut": given(stats.halfnorm(), lambda x: stats.norm(0.7 * x, 0.5)),
    "wedge": given(stats.beta(2, 3), lambda x: stats.beta(1, 2, scale=1 - x)),
}
# Used only to report: no setting of the estimator was chosen on these.
HELD_OUT = {
    "crescent": polar(stats.norm(2, 0.12), stats.vonmises(1.5)),
    "ratio": given(stats.lognorm(0.6), lambda x: stats.norm(1 / x, 0.1 / x)),
    "core and halo": mixed((0.5, normal(0, 0, 2, 2)), (0.5, normal(1, 0, 0.2, 0.3, 0.4))),
    "scale and location": given(stats.invgamma(3), lambda x: stats.norm(0, np.sqrt(x))),
    "laplace": given(stats.laplace(), lambda x: stats.logistic(x, 0.4)),
    "betas": given(stats.beta(1, 3), lambda x: stats.beta(2 + 6 * x, 2)),
}
