"""The array functions against statespacecheck, on simulated bumps."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import statespacecheck

import hdrcore

from .measure import Row, limit, milliseconds, peak_megabytes

# Function, arrays it takes, target on a large stack, target on one frame.
FUNCTIONS = [
    ("highest_density_region", 1, 3, 1.5),
    ("hpd_overlap", 2, 4, 1.5),
    ("kl_divergence", 2, 6, 2),
]


def bumps(shape: tuple[int, ...], seed: int, walls: bool = False) -> np.ndarray:
    r = np.random.default_rng(seed)
    exponent = np.zeros(shape)
    for axis, size in enumerate(shape[1:]):
        x = np.linspace(0, 1, size).reshape([-1] + [1] * (len(shape) - 2 - axis))
        centre, width = r.random((2, shape[0]) + (1,) * (len(shape) - 1))
        exponent -= ((x - centre) / (0.08 + 0.2 * width)) ** 2 / 2
    stack = np.exp(exponent)
    if walls:
        stack[:, np.random.default_rng(0).random(shape[1:]) < 0.15] = np.nan
    return stack


def rows() -> Iterator[Row]:
    for shape in [(20_000, 500), (100_000, 60), (3_000, 60, 50), (1, 100), (1, 2_000), (1, 60, 50)]:
        for walls in (False, True):
            stacks = [bumps(shape, seed, walls) for seed in (1, 2)]
            for name, count, large, single in FUNCTIONS:
                ours, peer = (
                    milliseconds(partial(getattr(library, name), *stacks[:count]), 0.3)
                    for library in (hdrcore, statespacecheck)
                )
                what = f"{name}, {' x '.join(map(str, shape))}{', walls' * walls}"
                yield Row(
                    what, "ms", ours, peer, "statespacecheck", large if shape[0] > 1 else single
                )
    stacks = [bumps((200_000, 500), seed, True).astype(np.float32) for seed in (1, 2)]
    used = peak_megabytes(lambda: hdrcore.hpd_overlap(*stacks))
    yield limit("hpd_overlap, 200000 x 500 float32, memory", "MB", used, 100)
