"""Many visitors on loopback. The clients share the machine's cores with the server."""

import asyncio
import io
import random
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial

import numpy as np
import psutil
from hdr_explorer.settings import PUBLIC

import hdrcore as h

from . import servers
from .joint import posterior
from .measure import Row, limit
from .wire import Wire, visit

_SLIDERS = [("separation", 5, 25), ("coverage", 50, 99), ("a1_width", 2, 12), ("b1_mean", 30, 70)]
_BYSTANDERS = {"": 20, "samples": 5}  # the same work, and well short of filling the cores
Move = Callable[[Wire, int], Awaitable[object]]


def _public() -> AbstractContextManager[servers.Running]:
    return servers.explorer(*servers.PUBLIC, stderr=subprocess.DEVNULL)


async def _set(wire: Wire, name: str, low: float, high: float) -> None:
    """No value comes twice, so no picture can be kept from an earlier move."""
    value = round(random.uniform(low, high), 6)
    reply = await wire.ask({"set": {name: value}})
    if reply["problems"] or abs(wire.values[name] - value) > 1e-6:
        raise RuntimeError(f"A wrong reply: {reply['problems']}")


async def _move_any(wire: Wire, number: int) -> None:
    await _set(wire, *_SLIDERS[number % len(_SLIDERS)])


async def _move_coverage(wire: Wire, _: int) -> None:
    await _set(wire, "coverage", 50, 70)


async def _move_baseline(wire: Wire, _: int) -> None:
    change = {"model": {"id": wire.id_of("Slider")}, "attr": "value", "new": random.random()}
    await wire.send("PATCH-DOC", {"events": [{"kind": "ModelChanged", **change}]})
    await wire.until('"children"')


def _check_picture(wire: Wire) -> None:
    values = wire.values
    pair = (h.mixture([values[f"{key}1_mean"]], [values[f"{key}1_width"]]) for key in "ab")
    if f"{h.compare(*pair, values['coverage'] / 100).overlap:.3f}" not in wire.texts["fraction"]:
        raise RuntimeError("A visitor ended on the wrong picture")


async def _p95(wires: list[Wire], move: Move, during: Awaitable[object]) -> float:
    """Each drags ten times a second, and like the page waits for an answer before the next."""
    times: list[float] = []
    lasting = asyncio.ensure_future(during)

    async def drag(wire: Wire, number: int) -> None:
        await asyncio.sleep(0.1 * number / len(wires))
        due = time.perf_counter()
        while not lasting.done():
            start = time.perf_counter()
            await move(wire, number)
            times.append(time.perf_counter() - start)
            due = max(due + 0.1, time.perf_counter())
            await asyncio.sleep(due - time.perf_counter())

    await asyncio.gather(lasting, *(drag(wire, number) for number, wire in enumerate(wires)))
    return 1000 * float(np.quantile(times, 0.95))


async def _crowd(
    url: str, join: Callable[[str], Awaitable[Wire]], move: Move, sizes: list[int]
) -> tuple[float, dict[int, float]]:
    """Seconds for forty to join, and the p95 of each size of crowd."""
    await join(url)
    start = time.perf_counter()
    wires = list(await asyncio.gather(*(join(url) for _ in range(40))))
    joining, p95 = time.perf_counter() - start, {}
    for size in sizes:
        wires += [await join(url) for _ in range(size - len(wires))]
        p95[size] = await _p95(wires[:size], move, asyncio.sleep(10 if size == 100 else 4))
    for wire in wires if move is _move_any else ():
        _check_picture(wire)
    return joining, p95


def _saved(draws: np.ndarray) -> bytes:
    np.save(file := io.BytesIO(), draws)
    return file.getvalue()


def _check_shown(wire: Wire) -> None:
    if wire.problems or wire.values["file"] != "big.npy":
        raise RuntimeError(f"The upload was not shown: {set(wire.problems)}")


async def _beside(url: str, page: str, heavy_page: str, draws: np.ndarray) -> list[float]:
    """The p95 of a crowd alone, while another uploads again and again, and while they refit."""
    wires = [await visit(url, page) for _ in range(_BYSTANDERS[page])]
    fitter = await visit(url, heavy_page)

    async def refit() -> None:
        await fitter.ask({"set": {"burn_in": random.uniform(0, 0.001)}})
        await fitter.settle()

    async def repeat(work: Callable[[], Awaitable[None]]) -> None:
        end = time.perf_counter() + 6
        while time.perf_counter() < end:
            await work()

    tasks = partial(asyncio.sleep, 1), partial(fitter.upload, "big.npy", _saved(draws)), refit
    found = [await _p95(wires, _move_coverage, repeat(task)) for task in tasks]
    _check_shown(fitter)
    await asyncio.gather(*(wire.socket.close() for wire in [*wires, fitter]))
    return found


def _megabytes(server: servers.Running) -> float:
    """Proportional set size, which counts what the processes share once."""
    parent = psutil.Process(server.process.pid)
    return sum(one.memory_full_info().pss for one in [parent, *parent.children()]) / 1e6


async def _megabytes_each(server: servers.Running, page: str) -> float:
    wires = [await visit(server.url, page) for _ in range(20)]
    before = _megabytes(server)
    wires += [await visit(server.url, page) for _ in range(100)]
    return (_megabytes(server) - before) / 100


async def _megabytes_after(server: servers.Running, visits: int) -> float:
    for number in range(visits):
        await (await visit(server.url, "samples" if number % 5 == 0 else "")).socket.close()
    await asyncio.sleep(3)  # until the last has expired
    return _megabytes(server)


async def _megabytes_of_uploads(server: servers.Running, draws: np.ndarray) -> list[float]:
    """What four triangles add while their owners are there, and what is left when they go."""
    before, file = _megabytes(server), _saved(draws)
    wires = [await visit(server.url, "joint") for _ in range(4)]
    for wire in wires:
        await wire.upload("big.npy", file)
        _check_shown(wire)
    await asyncio.sleep(2)
    held = _megabytes(server)
    await asyncio.gather(*(wire.socket.close() for wire in wires))
    await asyncio.sleep(PUBLIC.keep_seconds + 3)
    return [held - before, _megabytes(server)]


def rows() -> Iterator[Row]:
    with servers.baseline() as server:
        theirs, usual = asyncio.run(_crowd(server.url + "usual", Wire.join, _move_baseline, [1, 2]))
    with _public() as server:
        ours, p95 = asyncio.run(_crowd(server.url, visit, _move_any, [40, 60, 80, 100, 140]))
    yield Row("One visitor dragging the baseline, p95", "ms", usual[1])
    for size, milliseconds in p95.items():
        what = f"{size} visitors dragging, p95"
        yield limit(what, "ms", milliseconds, 100) if size == 100 else Row(what, "ms", milliseconds)
    held = [max((n for n, ms in one.items() if ms < 100), default=0) for one in (p95, usual)]
    yield Row("Visitors held at a p95 of 100 ms", "visitors", *held, "baseline", 10, True)
    yield Row("Forty join at once", "s", ours, theirs, "baseline", 2)
    line, table = np.random.default_rng(0).gamma(2, size=10**6), posterior(10**6, 5, bent=True)
    with _public() as server:
        for others, what, *case in (
            ("Overlap", "1e6 draws", "", "samples", line),
            ("Overlap", "a triangle of 5 x 1e6", "", "joint", table),
            ("Samples", "1e6 draws", "samples", "samples", line),
        ):
            quiet, uploading, fitting = asyncio.run(_beside(server.url, *case))
            start = f"p95 of {_BYSTANDERS[case[0]]} on {others} while one"
            yield Row(f"{start} fits {what}", "ms", fitting, quiet, "alone", 0.5)
            yield Row(f"{start} uploads {what}", "ms", uploading, quiet, "alone")
    with _public() as server:
        for page in ("", "samples"):
            each = asyncio.run(_megabytes_each(server, page))
            yield Row(f"Memory for each open page at /{page}", "MB", each)
    with _public() as server:
        early = asyncio.run(_megabytes_after(server, 100))
        late = asyncio.run(_megabytes_after(server, 900))
        yield Row("Memory after 1,000 visits", "MB", late, early, "after 100", 1 / 1.1)
    with _public() as server:
        first, second = (asyncio.run(_megabytes_of_uploads(server, table)) for _ in range(2))
        yield Row("Memory for each uploaded value", "bytes", 1e6 * second[0] / (4 * table.size))
        what = "Memory after eight large uploads have left"
        yield Row(what, "MB", second[1], first[1], "after four", 1 / 1.1)
