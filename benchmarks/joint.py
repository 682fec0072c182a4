"""Pairs and triangles: misplaced probability, time and memory."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np
from scipy.interpolate import RegularGridInterpolator

import hdrcore

from .measure import Row, limit, milliseconds, peak_megabytes
from .peers import getdist, quiet
from .shapes import SIGMAS
from .shapes_2d import CLASSIC, FURTHER, HELD_OUT, Shape2D

Tool = Callable[[np.ndarray, np.ndarray], list[np.ndarray]]


def ours(draws: np.ndarray, points: np.ndarray) -> list[np.ndarray]:
    density = hdrcore.estimate(draws)
    return [hdrcore.hdr(density, coverage).contains(points) for coverage in SIGMAS]


def with_getdist(draws: np.ndarray, points: np.ndarray) -> list[np.ndarray]:
    with quiet():
        density = getdist.MCSamples(samples=draws, names=["x", "y"]).get2DDensity("x", "y")
    heights = RegularGridInterpolator(
        (density.x, density.y), density.P.T, bounds_error=False, fill_value=0
    )(points)
    return [heights >= level for level in density.getContourLevels(SIGMAS)]


def misplaced(
    shape: Shape2D, tool: Tool, seeds: range = range(1_000, 1_003), size: int = 20_000
) -> float:
    found = [tool(shape.draw(size, seed), shape.points) for seed in seeds]
    return 100 * float(np.not_equal(found, shape.truth).mean())


def posterior(rows: int, columns: int, bent: bool) -> np.ndarray:
    """Simulated correlated normals. If `bent`, one is skewed, one cut off and one curved."""
    r = np.random.default_rng(0)
    draws = r.normal(size=(rows, columns)) @ (
        np.eye(columns) + 0.3 * r.normal(size=(columns, columns))
    )
    if bent:
        draws[:, 0], draws[:, 1] = np.exp(draws[:, 0] / 2), np.abs(draws[:, 1])
        draws[:, 2] += draws[:, 3] ** 2 / 3
    return draws


def _getdist_triangle(draws: np.ndarray) -> None:
    names = [f"x{index}" for index in range(draws.shape[1])]
    with quiet():
        samples = getdist.MCSamples(samples=draws, names=names)
        for name in names:
            samples.get1DDensity(name).getContourLevels(SIGMAS)
        for x, y in combinations(names, 2):
            samples.get2DDensity(x, y).getContourLevels(SIGMAS)


def rows() -> Iterator[Row]:
    for title, shapes in {"classic": CLASSIC, "further": FURTHER, "held-out": HELD_OUT}.items():
        scores = [
            np.mean([misplaced(shape, tool) for shape in shapes.values()])
            for tool in (ours, with_getdist)
        ]
        yield Row(f"Misplaced in 2D, {title}, n = 20000", "%", *scores, "GetDist", 2)
    for shape in [(100_000, 8), (30_000, 20)]:
        for bent in (False, True):
            draws = posterior(*shape, bent)
            times = [
                milliseconds(partial(tool, draws)) for tool in (hdrcore.triangle, _getdist_triangle)
            ]
            what = f"triangle, {shape[1]} x {shape[0]}, {'three bent' if bent else 'normal'}"
            yield Row(what, "ms", *times, "GetDist", 2)
    draws = posterior(8_000_000, 8, True)
    used = peak_megabytes(partial(hdrcore.triangle, draws))
    yield limit("triangle, 8 x 8000000, memory over input", "x", used / (draws.nbytes / 1e6), 3)
