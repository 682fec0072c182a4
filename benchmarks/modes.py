"""Counting modes, and the Dirichlet-process fit."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import signal, stats
from sklearn.mixture import BayesianGaussianMixture

import hdrcore

from .measure import Row, limit, milliseconds
from .peers import getdist, quiet
from .shapes import CLASSIC, FURTHER, HELD_OUT, MARRON_WAND, Shape, one

SHAPES = CLASSIC | MARRON_WAND | {"uniform": one(stats.uniform())}
SEEDS = range(1_000, 1_005)
CLEAR = 5  # standard errors


def showable(shape: Shape, size: int) -> int:
    """Modes that stand clear of their pass, by the counts expected on each in equal lengths."""
    x = np.unique(
        np.append(shape.points[::8], np.linspace(*np.quantile(shape.points, [0.001, 0.999]), 4_000))
    )
    heights, below = np.pad(shape.pdf(x), 1), np.sort(shape.points).searchsorted
    peaks, about = signal.find_peaks(heights, prominence=1e-9)
    count = 0
    for peak, *bases in zip(peaks, about["left_bases"], about["right_bases"], strict=True):
        saddle = max(bases, key=lambda base: heights[base])
        if heights[peak] == heights.max():
            continue
        top, low = x[peak - 1], x[np.clip(saddle - 1, 0, len(x) - 1)]
        reach = abs(top - low) * np.linspace(0.05, 0.5, 10)
        full, empty = (
            (below(at + reach) - below(at - reach)) * size / len(shape.points) for at in (top, low)
        )
        count += ((full - empty) / np.sqrt(full + empty + 1)).max() > CLEAR
    return min(1 + int(count), shape.modes)


def _prominent(heights: np.ndarray) -> int:
    return len(signal.find_peaks(np.pad(heights, 1), prominence=0.02 * heights.max())[0])


def _with_scipy(draws: np.ndarray) -> int:
    return _prominent(stats.gaussian_kde(draws)(np.linspace(draws.min(), draws.max(), 512)))


def _with_getdist(draws: np.ndarray) -> int:
    with quiet():
        return _prominent(getdist.MCSamples(samples=draws, names=["x"]).get1DDensity("x").P)


def _bayesian_mixture(
    draws: np.ndarray, components: int, **options: int
) -> BayesianGaussianMixture:
    with quiet():
        return BayesianGaussianMixture(n_components=components, random_state=0, **options).fit(
            draws[:, None]
        )


def _with_sklearn(draws: np.ndarray) -> int:
    x = np.linspace(draws.min(), draws.max(), 2_048)[:, None]
    return _prominent(np.exp(_bayesian_mixture(draws, 10).score_samples(x)))


def ours(draws: np.ndarray) -> int:
    return hdrcore.find_modes(draws).count


def wrong(shapes: dict[str, Shape], tool: Callable[[np.ndarray], int], size: int) -> float:
    """A count is right from the modes that the size can show up to all that there are."""
    rights = [range(showable(shape, size), shape.modes + 1) for shape in shapes.values()]
    pairs = zip(shapes.values(), rights, strict=True)
    return 100 * np.mean(
        [tool(shape.draw(size, seed)) not in right for shape, right in pairs for seed in SEEDS]
    )


def _held_out(name: str) -> Iterator[Row]:
    shape = (SHAPES | FURTHER)[name]
    draws, fresh = shape.draw(20_000, 0), shape.draw(50_000, 1)
    fit = partial(hdrcore.estimate, draws, method=hdrcore.DirichletProcess(50))
    models: list[BayesianGaussianMixture] = []
    theirs = milliseconds(lambda: models.append(_bayesian_mixture(draws, 50)), 0)
    yield Row(
        f"Dirichlet process, 20000 draws, {name}",
        "ms",
        milliseconds(fit),
        theirs,
        "scikit-learn",
        50,
    )
    losses = -np.mean(fit().logpdf(fresh)), -models[0].score(fresh[:, None])
    yield Row(f"Held-out loss, {name}", "exp(nats)", *np.exp(losses), "scikit-learn", 1)


def rows() -> Iterator[Row]:
    peers = {"scipy": _with_scipy, "GetDist": _with_getdist, "scikit-learn": _with_sklearn}
    for size in (2_000, 20_000):
        for title, shapes in {"classic": SHAPES, "other": FURTHER | HELD_OUT}.items():
            theirs = {name: wrong(shapes, tool, size) for name, tool in peers.items()}
            best = min(theirs, key=theirs.__getitem__)
            yield Row(
                f"Wrong counts, {title}, n = {size}",
                "%",
                wrong(shapes, ours, size),
                theirs[best],
                best,
                3,
            )
        single = [shape for shape in (SHAPES | FURTHER | HELD_OUT).values() if shape.modes == 1]
        invented = np.mean([ours(shape.draw(size, seed)) > 1 for shape in single for seed in SEEDS])
        yield limit(f"Invented modes, one-mode shapes, n = {size}", "%", 100 * invented, 5)
        flat = np.mean(
            [ours(SHAPES["uniform"].draw(size, seed)) > 1 for seed in range(1_000, 1_500)]
        )
        yield limit(f"Invented modes, uniform alone, n = {size}", "%", 100 * flat, 5)
    for name in ("trimodal", "gamma(3)"):
        yield from _held_out(name)
    for name in ("claw", "cauchy"):
        draws = SHAPES[name].draw(10**6, 0)
        taken = milliseconds(lambda draws=draws: hdrcore.find_modes(draws).errors)
        yield limit(f"find_modes with errors, 1e6 draws, {name}", "ms", taken, 1_000)
