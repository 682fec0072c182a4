"""Many visitors on loopback. The clients share the machine's cores with the server."""

import asyncio
import base64
import io
import time
from collections.abc import Awaitable, Callable, Iterator

import numpy as np
import psutil

from . import servers
from .measure import Row, limit
from .wire import Wire, visit

PUBLIC = ("--public", "--address", "127.0.0.1")
Move = Callable[[Wire, float], Awaitable[object]]


async def _move_ours(wire: Wire, share: float) -> None:
    separation = round(5 + 20 * share, 2)
    reply = await wire.ask({"set": {"separation": separation}})
    if reply["problems"] or abs(wire.values["separation"] - separation) > 1e-9:
        raise RuntimeError(f"A wrong reply: {reply['problems']}")


async def _move_baseline(wire: Wire, share: float) -> None:
    change = {"model": {"id": wire.id_of("Slider")}, "attr": "value", "new": 0.1 + 0.8 * share}
    await wire.send("PATCH-DOC", {"events": [{"kind": "ModelChanged", **change}]})
    await wire.until('"children"')


async def _p95(wires: list[Wire], move: Move, seconds: float = 3) -> float:
    """Each drags ten times a second, and like the page waits for an answer before the next."""
    times: list[float] = []

    async def drag(wire: Wire, seed: int) -> None:
        await asyncio.sleep(0.1 * seed / len(wires))
        end, random = time.perf_counter() + seconds, np.random.default_rng()
        while (start := time.perf_counter()) < end:
            await move(wire, random.random())
            times.append(time.perf_counter() - start)
            await asyncio.sleep(max(0, 0.1 - times[-1]))

    await asyncio.gather(*(drag(wire, seed) for seed, wire in enumerate(wires)))
    return 1000 * float(np.quantile(times, 0.95))


async def _crowd(
    url: str, join: Callable[[str], Awaitable[Wire]], move: Move, sizes: list[int]
) -> tuple[float, dict[int, float]]:
    """Seconds for forty to join, and the p95 of each size of crowd."""
    await join(url)
    start = time.perf_counter()
    wires = list(await asyncio.gather(*(join(url) for _ in range(40))))
    joining = time.perf_counter() - start
    wires += [await join(url) for _ in range(max(sizes) - 40)]
    return joining, {size: await _p95(wires[:size], move) for size in sizes}


async def _beside_a_fit(url: str) -> tuple[float, float]:
    wires = [await visit(url) for _ in range(10)]
    quiet, fitter, file = await _p95(wires, _move_ours), await visit(url, "samples"), io.BytesIO()
    np.save(file, np.random.default_rng(0).gamma(2, size=1_000_000))
    await fitter.ask({"upload": file.tell()})
    for offset in range(0, file.tell(), 10**6):
        data = base64.b64encode(file.getvalue()[offset : offset + 10**6]).decode()
        await fitter.ask({"piece": {"name": "big.npy", "offset": offset, "data": data}})
    reading = asyncio.create_task(fitter.ask({"act": "read"}))
    busy = await _p95(wires, _move_ours, seconds=1)
    await reading
    return quiet, busy


async def _megabytes_each(server: servers.Running) -> float:
    process, wires = psutil.Process(server.process.pid), [await visit(server.url)]
    before = process.memory_info().rss
    wires += [await visit(server.url) for _ in range(100)]
    return (process.memory_info().rss - before) / 1e6 / 100


async def _megabytes_after(server: servers.Running, visits: int) -> float:
    for _ in range(visits):
        await (await visit(server.url)).socket.close()
    await asyncio.sleep(3)  # until the last has expired
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def rows() -> Iterator[Row]:
    with servers.baseline() as server:
        theirs, usual = asyncio.run(_crowd(server.url + "usual", Wire.join, _move_baseline, [1, 2]))
    with servers.explorer(*PUBLIC, "--workers", "2") as server:
        ours, p95 = asyncio.run(_crowd(server.url, visit, _move_ours, [10, 20, 40, 60, 80, 100]))
    yield Row("One visitor dragging the baseline, p95", "ms", usual[1])
    for size, milliseconds in p95.items():
        what = f"{size} visitors dragging, two workers, p95"
        yield limit(what, "ms", milliseconds, 100) if size == 100 else Row(what, "ms", milliseconds)
    held = [max((n for n, ms in one.items() if ms < 100), default=0) for one in (p95, usual)]
    yield Row("Visitors held at a p95 of 100 ms", "visitors", *held, "baseline", 10, True)
    yield Row("Forty join at once", "s", ours, theirs, "baseline", 2)
    with servers.explorer(*PUBLIC) as server:
        time.sleep(3)
        yield Row("Memory for each open page", "MB", asyncio.run(_megabytes_each(server)))
        quiet, busy = asyncio.run(_beside_a_fit(server.url))
        yield Row("p95 of ten while one fits 1e6 draws", "ms", busy, quiet, "alone", 0.5)
    with servers.explorer(*PUBLIC) as server:
        early = asyncio.run(_megabytes_after(server, 100))
        late = asyncio.run(_megabytes_after(server, 900))
        yield Row("Memory after 1,000 visits", "MB", late, early, "after 100", 1 / 1.1)
