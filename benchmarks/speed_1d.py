"""From draws to two regions."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import signal

import hdrcore

from . import peers
from .measure import Row, limit, milliseconds, peak_megabytes
from .shapes import CLASSIC, HELD_OUT


def _chain(size: int) -> np.ndarray:
    return signal.lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=size))


def rows() -> Iterator[Row]:
    inputs = {
        name: partial((CLASSIC | HELD_OUT)[name].draw, seed=0)
        for name in ("normal", "two peaks", "claw", "johnson", "two betas")
    } | {"autocorrelated": _chain}
    kernel = partial(peers.ours, method=hdrcore.Kernel())
    for name, make in inputs.items():
        for what, size, ours, peer_name, peer, target in [
            ("Default", 10**5, peers.ours, "incredible", peers.with_incredible, 5),
            ("Default", 10**6, peers.ours, "GetDist", peers.with_getdist, 1),
            ("Kernel", 10**6, kernel, "ArviZ", partial(peers.with_arviz, multimodal=True), 2),
        ]:
            draws = make(size)
            times = [milliseconds(partial(tool, draws), 0.3) for tool in (ours, peer)]
            yield Row(f"{what}, {size:.0e} draws, {name}", "ms", *times, peer_name, target)
    draws = CLASSIC["two peaks"].draw(10**7, 0)
    large, small = (milliseconds(partial(peers.ours, draws[:size])) for size in (10**7, 10**6))
    yield limit("Default, time at 1e7 over time at 1e6", "x", large / small, 13)
    for what, options in {"plain": {}, "weighted": {"weights": np.abs(draws)}}.items():
        used = peak_megabytes(partial(peers.ours, draws, **options))
        given = draws.nbytes * (1 + len(options)) / 1e6
        yield limit(f"Default, 1e7 draws, {what}, memory over input", "x", used / given, 4)
