"""Start-up, page switches, uploads, exports and commands, as a user waits for them."""

import io
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import corner
import numpy as np
from matplotlib.figure import Figure

from tests.browser.visitor import Visitor

from . import servers
from .joint import posterior
from .measure import Row


def _once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def _corner(draws: np.ndarray) -> None:
    corner.corner(draws, fig=Figure(figsize=(12, 12))).savefig(io.BytesIO(), format="png")


def _commands(path: Path, size: str) -> Iterator[Row]:
    for words in (["summarize"], ["modes"], ["triangle", "-o", str(path.with_suffix(".pdf"))]):
        command = [servers.COMMAND, *words, str(path)]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        yield Row(f"hdr-explorer {words[0]}, {size}", "ms", _once(run))


def _first_looks(visitor: Visitor, when: str) -> Iterator[Row]:
    yield Row(f"First visit until drawn, {when}", "ms", _once(partial(visitor.open, "")))
    for title in ("Regions", "Samples", "Modes", "Time", "Learn", "Overlap", "Joint"):
        yield Row(f"First switch to {title}, {when}", "ms", _once(partial(visitor.go, title)))


def rows() -> Iterator[Row]:
    with servers.explorer() as server, servers.chromium_page("about:blank") as page:
        yield from _first_looks(Visitor(page, server.url), "straight after the start")
    start = time.perf_counter()
    with (
        servers.explorer() as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        yield Row("Start until listening", "ms", 1000 * (time.perf_counter() - start))
        yield Row("Warming up after that", "ms", _once(server.wait_until_idle))
        with servers.chromium_page("about:blank") as page:
            visitor = Visitor(page, server.url)
            yield from _first_looks(visitor, "once warm")
            for count in (100_000, 1_000_000):
                path, size = Path(folder, f"draws{count}.npy"), f"8 x {count}"
                np.save(path, draws := posterior(count, 8, bent=True))
                ours = _once(partial(visitor.upload, path))
                theirs = _once(partial(_corner, draws))
                yield Row(f"Upload to triangle on screen, {size}", "ms", ours, theirs, "corner", 2)
                for kind, group in (("PDF", "Figure, two columns"), ("LaTeX", "Table")):
                    export = partial(visitor.export, kind, group)
                    yield Row(f"Export {kind}, {size}", "ms", _once(export))
                yield from _commands(path, size)
