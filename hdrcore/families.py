"""Named scipy distributions, each parameter's domain declared once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import scipy  # scipy.stats is slow to import, and this way waits for its first use

from .densities.line import Density1D
from .density import Density


@dataclass(frozen=True)
class Parameter:
    """`log` marks a parameter that is best explored by ratios; `whole` one that counts."""

    name: str
    label: str
    default: float
    bounds: tuple[float, float]
    log: bool = False
    whole: bool = False


@dataclass(frozen=True)
class Family:
    """`window` is a stretch that shows the default well."""

    label: str
    build: Callable[..., Any]
    window: tuple[float, float]
    parameters: tuple[Parameter, ...]


_RATE = Parameter("rate", "Rate", 2, (0.1, 10), log=True)

FAMILIES = {
    "beta": Family(
        "Beta",
        lambda a, b: scipy.stats.beta(a, b),
        (0, 1),
        (
            Parameter("a", "Shape α", 3.632234756199539, (0.2, 100), log=True),
            Parameter("b", "Shape β", 6.527326933635796, (0.2, 100), log=True),
        ),
    ),
    "gamma": Family(
        "Gamma",
        lambda shape, rate: scipy.stats.gamma(shape, scale=1 / rate),
        (0, 5),
        (Parameter("shape", "Shape", 2.5, (0.2, 50), log=True), _RATE),
    ),
    "lognormal": Family(
        "Lognormal",
        lambda mean, sd: scipy.stats.lognorm(sd, scale=np.exp(mean)),
        (0, 10),
        (
            Parameter("mean", "Log mean", 0, (-2, 2)),
            Parameter("sd", "Log width", 1, (0.05, 3), log=True),
        ),
    ),
    "student": Family(
        "Student t",
        lambda df, centre, scale: scipy.stats.t(df, centre, scale),
        (-10, 10),
        (
            Parameter("df", "Degrees of freedom", 3, (0.5, 100), log=True),
            Parameter("centre", "Centre", 0, (-5, 5)),
            Parameter("scale", "Scale", 1, (0.1, 5), log=True),
        ),
    ),
    "exponential": Family(
        "Exponential", lambda rate: scipy.stats.expon(scale=1 / rate), (0, 3), (_RATE,)
    ),
    "uniform": Family(
        "Uniform",
        lambda start, length: scipy.stats.uniform(start, length),
        (0, 100),
        (Parameter("start", "Start", 20, (0, 100)), Parameter("length", "Length", 60, (1, 100))),
    ),
    "poisson": Family(
        "Poisson",
        lambda mean: scipy.stats.poisson(mean),
        (0, 12),
        (Parameter("mean", "Mean", 3, (0.1, 200), log=True),),
    ),
    "binomial": Family(
        "Binomial",
        lambda trials, chance: scipy.stats.binom(trials, chance),
        (0, 20),
        (
            Parameter("trials", "Trials", 20, (1, 200), whole=True),
            Parameter("chance", "Chance of success", 0.3, (0.01, 0.99)),
        ),
    ),
    "vonmises": Family(
        "Von Mises",
        lambda centre, kappa: scipy.stats.vonmises(kappa, loc=centre),
        (-np.pi, np.pi),
        (
            Parameter("centre", "Direction", 2.5, (-3.1416, 3.1416)),
            Parameter("kappa", "Kappa κ", 2, (0.05, 40), log=True),
        ),
    ),
}


@lru_cache(maxsize=256)
def family_density(name: str, values: tuple[float, ...]) -> Density1D:
    return Density.from_distribution(FAMILIES[name].build(*values))
