"""Serving the dashboard."""

import importlib
import ipaddress
import socket
import webbrowser
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import panel as pn
from bokeh.server.urls import per_app_patterns
from panel.io.server import WSHandler, get_server
from threadpoolctl import threadpool_limits
from tornado.ioloop import PeriodicCallback

from .controls.templates import asset
from .dashboard import Dashboard
from .library import Library, Loaded, page_for
from .session import PAGES
from .settings import Settings


def _visit(settings: Settings, shared: Sequence[Loaded]) -> pn.Template:
    template = pn.Template(asset("html/document.html"))
    template.add_panel("dashboard", Dashboard(settings, shared, owns_address=True))
    return template


def _import_ahead() -> None:
    """What the first file or estimate would otherwise wait for."""
    for module in ("scipy.interpolate", "hdrcore.io.text", "hdrcore.io.binary", "arviz_stats.base"):
        importlib.import_module(module)


def _names_this_machine(host: str) -> bool:
    """Any other name could be a stranger's, pointed here to read the page from their own site."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        own = socket.gethostname().lower()
        return host in ("localhost", own, f"{own}.local")
    return True


class _Socket(WSHandler):
    def open(self, *args: Any, **kwargs: Any) -> Any:
        # A Bokeh message is several small writes, which Nagle's algorithm would hold for 40 ms.
        self.set_nodelay(True)
        return super().open(*args, **kwargs)

    def check_origin(self, origin: str) -> bool:
        page = urlsplit(origin)
        is_ours = page.netloc.lower() == self.request.host.lower()
        return (is_ours and _names_this_machine(page.hostname or "")) or super().check_origin(
            origin
        )


def serve(address: str, port: int, open_browser: bool, shared: Sequence[Loaded]) -> None:
    per_app_patterns[:] = [
        (route, _Socket if issubclass(handler, WSHandler) else handler, *rest)
        for route, handler, *rest in per_app_patterns
    ]
    # The matrices are small, and BLAS threads that wait for a busy core stall everything.
    threadpool_limits(1, "blas")
    for page in PAGES.values():
        page.skeleton()
    server = get_server(
        {f"/{path}": lambda: _visit(Settings(), shared) for path in PAGES},
        address=address,
        port=port,
        title="HDR Explorer",
        location=False,
        start=False,
    )
    server.start()
    PeriodicCallback(Library.free_abandoned, 5_000).start()
    server.io_loop.run_in_executor(None, _import_ahead)
    host = {"0.0.0.0": "localhost", "::": "localhost"}.get(address, address)
    url = f"http://{f'[{host}]' if ':' in host else host}:{server.port}/{page_for(shared)}"
    print(f"HDR Explorer is at {url} (Ctrl+C stops it)", flush=True)
    if open_browser:
        server.io_loop.run_in_executor(None, webbrowser.open, url)
    server.io_loop.start()
