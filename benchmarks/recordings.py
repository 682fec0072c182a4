"""Half an hour of simulated decoding at 500 Hz, from files of 1.8 GB."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from . import servers
from .measure import Row, limit
from .stacks import bumps

PEER = """
import sys, numpy, statespacecheck
stacks = [numpy.load(name) for name in sys.argv[1:]]
statespacecheck.hpd_overlap(*stacks), statespacecheck.kl_divergence(*stacks)
"""
# A child starts with its parent's peak memory, so a small process in between does the measuring.
MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3)
"""


def _write(folder: Path, frames: int) -> list[str]:
    paths = [str(folder / name) for name in ("prediction.npy", "likelihood.npy")]
    for seed, path in enumerate(paths):
        np.save(path, np.tile(bumps((30_000, 250), seed).astype(np.float32), (frames // 30_000, 1)))
    os.sync()
    return paths


def _run(*command: str) -> tuple[float, float]:
    """Seconds, and peak resident megabytes."""
    start = time.perf_counter()
    peak = subprocess.run(
        [sys.executable, "-c", MEASURED, *command], capture_output=True, check=True
    ).stdout
    return time.perf_counter() - start, float(peak)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for frames in (90_000, 900_000):
            paths = _write(Path(folder), frames)
            seconds, peak = _run(servers.COMMAND, "overlap", *paths, "-o", f"{folder}/out.csv")
            theirs = _run(sys.executable, "-c", PEER, *paths)[0]
            yield Row(
                f"Files to CSV, {frames} x 250",
                "s",
                seconds,
                theirs,
                "statespacecheck",
                4 if frames > 10**5 else None,
            )
            yield limit(f"Peak resident memory, {frames} x 250", "MB", peak, 600)
        with servers.explorer(*paths) as server, servers.chromium_page("about:blank") as page:
            server.wait_until_idle()
            start = time.perf_counter()
            page.goto(server.url + "time")
            page.get_by_role("img", name="prediction over time").wait_for()
            yield limit(
                "Page load to first window, 900000 x 250", "s", time.perf_counter() - start, 2
            )
            page.get_by_text("Mean overlap").wait_for()
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            yield limit(
                "Server's peak memory, 900000 x 250",
                "MB",
                float(status.split("VmHWM:")[1].split()[0]) / 1e3,
                600,
            )
