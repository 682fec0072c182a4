"""Reading simulated files of 100 MB, starting the command, and a drop in the page."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

import hdrcore

from . import servers
from .measure import Row, limit, milliseconds
from .peers import arviz, getdist, quiet

STAN_HEADER = (
    "# model = m\n# method = sample (Default)\n#     num_samples = {rows}\n"
    "#     num_warmup = 1000\n#     save_warmup = 0\n#     thin = 1\n"
    "lp__,accept_stat__,{names}\n# Adaptation terminated"
)


def write_getdist(folder: Path, rows: int, columns: int) -> list[Path]:
    r = np.random.default_rng(0)
    (folder / "run.paramnames").write_text("".join(f"p{i}\n" for i in range(columns)))
    paths = [folder / f"run_{chain}.txt" for chain in range(1, 5)]
    for path in paths:
        table = np.column_stack((r.geometric(0.4, rows), r.normal(size=(rows, columns + 1))))
        np.savetxt(path, table, "%16.7E", delimiter="")
    return paths


def write_stan(folder: Path, rows: int, columns: int) -> list[Path]:
    r = np.random.default_rng(0)
    header = STAN_HEADER.format(rows=rows, names=",".join(f"b.{i + 1}" for i in range(columns)))
    paths = [folder / f"fit_{chain}.csv" for chain in range(1, 5)]
    for path in paths:
        np.savetxt(
            path, r.normal(size=(rows, columns + 2)), "%.6g", ",", header=header, comments=""
        )
    return paths


def _with_getdist(paths: list[Path]) -> object:
    return getdist.loadMCSamples(str(paths[0].with_name("run")), no_cache=True)


def _with_arviz(paths: list[Path]) -> object:
    return arviz.from_cmdstan([*map(str, paths)])


def _drop_to_plot(path: Path) -> float:
    with servers.explorer() as server, servers.chromium_page(server.url + "samples") as page:
        expect(page.locator("[data-text=sentence]")).to_contain_text("simulated", timeout=30_000)
        page.wait_for_timeout(3_000)
        start = time.perf_counter()
        page.locator("[type=file]").set_input_files(path)
        page.get_by_text(f"in {path.name} has").wait_for()
        return time.perf_counter() - start


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for what, write, shape, peer_name, peer in [
            ("chain", write_getdist, (50_000, 30), "GetDist", _with_getdist),
            ("chain", write_getdist, (200_000, 6), "GetDist", _with_getdist),
            ("CmdStan", write_stan, (55_000, 48), "ArviZ", _with_arviz),
            ("CmdStan", write_stan, (1_000, 2_750), "ArviZ", _with_arviz),
        ]:
            paths = write(folder, *shape)
            with quiet():
                ours = milliseconds(lambda paths=paths: hdrcore.read_samples(*paths))
                theirs = milliseconds(lambda paths=paths, peer=peer: peer(paths))
            yield Row(
                f"Read 100 MB, {what}, {shape[1]} variables", "ms", ours, theirs, peer_name, 2
            )
        table = np.random.default_rng(0).normal(size=(110_000, 10))
        np.savetxt(folder / "drop.csv", table, "%.6g", ",", header=",".join("abcdefghij"))
        yield limit("Drop to plot, 10 MB CSV", "s", _drop_to_plot(folder / "drop.csv"), 2)
    helped = milliseconds(lambda: subprocess.run([servers.COMMAND, "--help"], capture_output=True))
    yield limit("hdr-explorer --help", "ms", helped, 300)
