"""Misplaced probability: the true mass in exactly one of the estimated and the true HDR."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import hdrcore

from . import peers
from .measure import Row
from .shapes import CLASSIC, FURTHER, HELD_OUT, SIGMAS, Shape

PEERS: dict[str, peers.Tool] = {
    "ArviZ": peers.with_arviz,
    "ArviZ multimodal": partial(peers.with_arviz, multimodal=True),
    "incredible": peers.with_incredible,
    "GetDist": peers.with_getdist,
}
OURS: dict[str, peers.Tool] = {
    "default": peers.ours,
    "Kernel": partial(peers.ours, method=hdrcore.Kernel()),
}
SEEDS = {200: 12, 2_000: 12, 20_000: 4}
TARGETS = {200: None, 2_000: 2.5, 20_000: 5}
FIRST_SEED = 1_000  # the estimator's settings were chosen on lower ones
PLAIN = ("normal", "beta", "two peaks", "gamma(3)", "triangle", "logistic", "gumbel", "chi(5)")


def score(shape: Shape, tool: peers.Tool, size: int) -> np.ndarray:
    """Percent misplaced, then percent held at one and at two sigma."""
    results = []
    for seed in range(FIRST_SEED, FIRST_SEED + SEEDS[size]):
        inside = [
            np.sort(ends.ravel()).searchsorted(shape.points) % 2 == 1
            for ends in tool(shape.draw(size, seed))
        ]
        results.append([np.mean(np.not_equal(inside, shape.truth)), *np.mean(inside, axis=1)])
    return 100 * np.mean(results, axis=0)


def _against_best(what: str, scores: dict[str, float], target: float | None) -> Row:
    best = min(PEERS, key=scores.__getitem__)
    return Row(what, "%", scores["default"], scores[best], best, target)


def rows() -> Iterator[Row]:
    tools = OURS | PEERS
    for size, target in TARGETS.items():
        for title, shapes in {"classic": CLASSIC, "further": FURTHER, "held-out": HELD_OUT}.items():
            table = {
                tool: np.array([score(shape, run, size) for shape in shapes.values()])
                for tool, run in tools.items()
            }
            means, where = (
                {tool: table[tool].mean(axis=0) for tool in tools},
                f"{title}, n = {size}",
            )
            yield _against_best(f"Misplaced, {where}", {t: means[t][0] for t in tools}, target)
            yield Row(f"Misplaced by Kernel, {where}", "%", means["Kernel"][0])
            for column, coverage in enumerate(SIGMAS, 1):
                held = means["default"][column]
                yield Row(f"Mass held at {coverage:.1%}, {where}", "%", held)
            for index, name in enumerate(shapes):
                if name in PLAIN:
                    scores = {tool: table[tool][index, 0] for tool in tools}
                    yield _against_best(f"Misplaced, {name}, n = {size}", scores, target and 0.8)
        declared = [
            np.mean([score(s, partial(run, bounds=s.bounds), size)[0] for s in CLASSIC.values()])
            for run in (peers.ours, peers.with_getdist)
        ]
        yield Row(f"Misplaced, classic, bounds declared, n = {size}", "%", *declared, "GetDist")
