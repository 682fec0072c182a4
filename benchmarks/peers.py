"""Each tool with its defaults, as a function from draws to intervals at one and two sigma."""

import contextlib
import io
import logging
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import hdrcore

from .shapes import SIGMAS

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import arviz
    import getdist
    import incredible

Intervals = list[np.ndarray]
Tool = Callable[..., Intervals]


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        yield
    logging.disable(logging.NOTSET)


def ours(draws: np.ndarray, **options: Any) -> Intervals:
    density = hdrcore.estimate(draws, **options)
    return [hdrcore.hdr(density, coverage).intervals for coverage in SIGMAS]


def with_arviz(draws: np.ndarray, multimodal: bool = False) -> Intervals:
    with quiet():
        return [arviz.hdi(draws, mass, multimodal=multimodal).reshape(-1, 2) for mass in SIGMAS]


def with_incredible(draws: np.ndarray) -> Intervals:
    with quiet():
        found = incredible.whist_ci(incredible.whist(draws), prob=np.array(SIGMAS))
    ends = np.column_stack((found["min"], found["max"]))
    return [ends[found["level"] == coverage] for coverage in SIGMAS]


def with_getdist(draws: np.ndarray, bounds: Any = None) -> Intervals:
    """All of its density above its own contour levels, which is kinder than its one interval."""
    with quiet():
        samples = getdist.MCSamples(samples=draws, names=["x"], ranges=bounds and {"x": bounds})
        density = samples.get1DDensity("x")
        levels = density.getContourLevels(SIGMAS)
    edges = np.concatenate((density.x[:1], (density.x[1:] + density.x[:-1]) / 2, density.x[-1:]))
    return [edges[np.diff(np.pad(level <= density.P, 1))].reshape(-1, 2) for level in levels]
