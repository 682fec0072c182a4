"""Changes of variable under which a skewed, bounded or heavy-tailed density is nearly normal."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..checks import Floats

SETTING_COST = 2.0  # in deviance


class Warp:
    """The identity. A warp maps x to u, rising.

    The log density of u is a spline, plus any multiple of `terms`; neither those terms nor the
    spline's quadratic part is penalised, so together they define the warp's home family.
    """

    settings = 0  # how many numbers were chosen from the data
    longest_tail = np.inf  # in u

    def forward(self, x: Floats) -> Floats:
        return x

    def inverse(self, u: Floats) -> Floats:
        return u

    def log_stretch(self, u: Floats) -> Floats:
        """log dx/du."""
        return np.zeros_like(u)

    def terms(self, u: Floats) -> list[Floats]:
        return []


@dataclass(frozen=True)
class Log(Warp):
    """Distance from `origin` on a log scale: lognormal, gamma and power laws are at home."""

    origin: float
    direction: int
    settings, longest_tail = 1, 20

    def forward(self, x: Floats) -> Floats:
        return self.direction * np.log(self.direction * (x - self.origin))

    def inverse(self, u: Floats) -> Floats:
        return self.origin + self.direction * np.exp(self.direction * u)

    def log_stretch(self, u: Floats) -> Floats:
        return self.direction * u

    def terms(self, u: Floats) -> list[Floats]:
        return [np.exp(self.direction * u)]


@dataclass(frozen=True)
class Logit(Warp):
    """Beta distributions between `low` and `high` are at home."""

    low: float
    high: float
    settings, longest_tail = 2, 20

    def forward(self, x: Floats) -> Floats:
        return np.log((x - self.low) / (self.high - x))

    def inverse(self, u: Floats) -> Floats:
        return self.low + (self.high - self.low) * expit(u)

    def log_stretch(self, u: Floats) -> Floats:
        return np.log(self.high - self.low) + u - 2 * np.logaddexp(0, u)

    def terms(self, u: Floats) -> list[Floats]:
        return [np.logaddexp(0, u)]


@dataclass(frozen=True)
class Asinh(Warp):
    """Linear near 0 and logarithmic far from it: Student's t is at home."""

    scale: float
    settings, longest_tail = 1, 20

    def forward(self, x: Floats) -> Floats:
        return np.arcsinh(x / self.scale)

    def inverse(self, u: Floats) -> Floats:
        return self.scale * np.sinh(u)

    def log_stretch(self, u: Floats) -> Floats:
        return np.log(self.scale / 2) + np.logaddexp(u, -u)

    def terms(self, u: Floats) -> list[Floats]:
        return [np.logaddexp(u, -u)]
