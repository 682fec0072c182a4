"""Serving the dashboard."""

import gc
import importlib
import logging
import os
import secrets
import signal
import sys
import webbrowser
from collections.abc import Sequence
from typing import Any

import panel as pn
from panel.io.server import get_server
from threadpoolctl import threadpool_limits
from tornado.ioloop import PeriodicCallback
from tornado.process import task_id

from . import handlers
from .controls.templates import asset
from .dashboard import Dashboard
from .learn import SUBJECTS, lessons_in
from .library import Library
from .loaded import Loaded, page_for
from .session import PAGES, Session
from .settings import Settings, is_loopback

_LARGEST_MESSAGE = 4_000_000  # an upload comes in pieces well under this
_log = logging.getLogger(__name__)


def _visit(settings: Settings, shared: Sequence[Loaded], loop: Any) -> pn.Template:
    template = pn.Template(asset("html/document.html"))
    template.add_panel("dashboard", Dashboard(settings, shared, loop, owns_address=True))
    return template


def _import_ahead() -> None:
    """What the first file or estimate would otherwise wait for."""
    for module in ("scipy.interpolate", "hdrcore.io.text", "hdrcore.io.binary", "arviz_stats.base"):
        importlib.import_module(module)
    gc.freeze()  # Bokeh collects after each visit, and would walk every library's objects


def _prepare(settings: Settings, shared: Sequence[Loaded]) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s [%(process)d] %(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO if settings.is_public else logging.WARNING)
    Library(settings).add(shared)  # the host's mistakes show now, not at the first visit
    lessons_in(settings.lessons)
    # The matrices are small, and BLAS threads that wait for a busy core stall everything.
    threadpool_limits(1, "blas")
    sys.setswitchinterval(0.0005)  # a job's thread gives way to the event loop sooner
    for page in SUBJECTS.values():
        page.skeleton()


def _announce(server: Any, settings: Settings, shared: Sequence[Loaded]) -> str:
    host = {"0.0.0.0": "localhost", "::": "localhost"}.get(settings.address, settings.address)
    host = f"[{host}]" if ":" in host else host
    url = f"http://{host}:{server.port}{settings.prefix}/{page_for(shared)}"
    print(f"HDR Explorer is at {url} (Ctrl+C stops it)", flush=True)
    if settings.is_public or not is_loopback(settings.address):
        print("It is open to others, so the public limits apply.", flush=True)
        if shared:
            print("Every visitor can see the files named on the command line.", flush=True)
    return url


def serve(settings: Settings, open_browser: bool, shared: Sequence[Loaded]) -> None:
    _prepare(settings, shared)
    parent = os.getpid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    routes = handlers.install(settings)
    server = get_server(
        {f"/{path}": lambda: _visit(settings, shared, loop) for path in PAGES},
        address=settings.address,
        port=settings.port,
        prefix=settings.prefix,
        websocket_origin=list(settings.origins) or None,
        num_procs=settings.workers,
        sign_sessions=True,
        secret_key=os.environ.get("HDR_SECRET", "").encode() or secrets.token_bytes(32),
        include_headers=[],
        include_cookies=[],
        websocket_max_message_size=_LARGEST_MESSAGE,
        http_server_kwargs={"max_body_size": 10_000},
        check_unused_sessions_milliseconds=1_000,
        title="HDR Explorer",
        location=False,
        start=False,
    )

    def stop(*_: object) -> None:
        _log.info("Stopping")
        Session.close_all()
        server.io_loop.add_callback(server.io_loop.stop)

    def tidy() -> None:
        Session.end_idle()
        handlers.Socket.close_idle()
        Library.free_abandoned()
        if task_id() is not None and os.getppid() != parent:
            stop()

    # Unlike `extra_patterns`, these come before Bokeh's own route to its scripts.
    server._tornado.add_handlers(".*", [(settings.prefix + path, *rest) for path, *rest in routes])
    loop: Any = server.io_loop.asyncio_loop
    server.start()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    PeriodicCallback(tidy, 1_000).start()
    server.io_loop.run_in_executor(None, _import_ahead)
    if not task_id():
        url = _announce(server, settings, shared)
        if open_browser:
            server.io_loop.run_in_executor(None, webbrowser.open, url)
    server.io_loop.start()
