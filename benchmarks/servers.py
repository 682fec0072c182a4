"""Servers on loopback, for benchmarks and browser tests."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

from .latency import CHROMIUM_ARGS

COMMAND = str(Path(sys.executable).with_name("hdr-explorer"))
PUBLIC = ("--public", "--address", "127.0.0.1")


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"

    def wait_until_idle(self) -> None:
        """A server of one process goes on warming up after it starts to listen."""
        while psutil.Process(self.process.pid).cpu_percent(0.3) > 10:
            pass


def chromium() -> str | None:
    """The Chromium on PATH, or None for the one that Playwright installed."""
    return shutil.which("chromium") or shutil.which("chromium-browser")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command: list[str], port: int, **options: Any) -> Iterator[Running]:
    process = subprocess.Popen(command, **{"stdout": subprocess.DEVNULL, **options})
    try:
        deadline = time.monotonic() + 90
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start")
            time.sleep(0.02)
        yield Running(process, port)
    finally:
        process.terminate()
        process.wait(30)


def explorer(*arguments: str, port: int = 0, command: str = COMMAND, **options: Any) -> Any:
    port = port or free_port()
    return running([command, *arguments, "--port", str(port), "--no-browser"], port, **options)


def baseline() -> Any:
    port = free_port()
    return running(
        [sys.executable, str(Path(__file__).with_name("baseline_app.py")), str(port)], port
    )


@contextmanager
def chromium_page(url: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=CHROMIUM_ARGS)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(url)
        yield page
