"""Every control of every page: how long it holds the event loop, and how long until it is done."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import param
from hdr_explorer.data.loaded import Loaded, load
from hdr_explorer.session import PAGES
from threadpoolctl import threadpool_limits

from hdrcore import examples
from tests.app.client import Client

from .joint import posterior
from .measure import Row, limit


def _choices(field: param.Parameter) -> list[Any]:
    if isinstance(field, param.Boolean):
        return [True]
    if isinstance(field, param.Selector):
        return list(field.objects)
    if getattr(field, "bounds", None):
        low, high = field.get_soft_bounds()
        middle = low + 0.37 * (high - low)
        return [round(middle) if isinstance(field, param.Integer) else middle, high]
    return []


def _timed(client: Client, values: dict[str, Any]) -> tuple[float, float]:
    """Milliseconds of the longest turn on the event loop, and until the picture is whole."""
    turns, start = [], time.perf_counter()
    turn: Callable[[], object] | None = partial(client.request, wait=False, set=values)
    while turn:
        before = time.perf_counter()
        turn()
        turns.append(time.perf_counter() - before)
        job = client.last["job"]
        turn = client.callbacks.get(timeout=120) if job and job["running"] else None
    return 1000 * max(turns), 1000 * (time.perf_counter() - start)


def _page(path: str, size: str, shared: list[Loaded]) -> Iterator[Row]:
    state, client, found = PAGES[path].state_class, Client(path, shared=shared), {}
    opening = client.query
    settings = [("preset", name) for name in ([] if shared else state.presets)]
    for name, field in state.declared().items():
        settings += [(name, value) for value in ([0.2] if name == "burn_in" else _choices(field))]
    for name, value in settings:
        found[f"{name}={value}"] = _timed(client, {name: value})
        client.request(open=path, query=opening)
    what = f"{PAGES[path].title}, {size}"
    holding, lasting = (max(found, key=lambda name: found[name][i]) for i in (0, 1))
    yield limit(f"Longest turn of {len(found)}: {what}, {holding}", "ms", found[holding][0], 100)
    yield Row(f"Slowest to finish: {what}, {lasting}", "ms", found[lasting][1])


def rows() -> Iterator[Row]:
    with threadpool_limits(1, "blas"), tempfile.TemporaryDirectory() as folder:
        Client("regions").set(family="beta")  # as the server does, import scipy.stats beforehand
        for path in [path for path in PAGES if path != "learn"]:
            yield from _page(path, "its example", [])
        for count in (100_000, 1_000_000):
            np.save(file := Path(folder, f"{count}.npy"), posterior(count, 6, bent=True))
            for path in ("samples", "modes", "joint"):
                yield from _page(path, f"6 x {count}", load([file]))
        track = examples.recording("track")
        stacks = {name: np.tile(one, (50, 1)) for name, one in track.items() if one.ndim == 2}
        np.savez(file := Path(folder, "long.npz"), **stacks)
        yield from _page("time", "50 times its example", load([file], as_recording=True))
