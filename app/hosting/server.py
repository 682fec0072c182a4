"""Serving the dashboard: one process, or several under a parent that replaces any that dies."""

import asyncio
import gc
import importlib
import logging
import os
import secrets
import shutil
import signal
import sys
import tempfile
import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import panel as pn
import psutil
from panel.io.resources import LOCAL_DIST
from panel.io.server import get_server
from tornado.ioloop import PeriodicCallback
from tornado.netutil import bind_unix_socket
from tornado.process import task_id

from ..controls.templates import asset
from ..dashboard import Dashboard
from ..data.capacity import LEDGER, give_back_memory
from ..data.library import Library
from ..data.loaded import Loaded, page_for
from ..data.uploads import Upload
from ..jobs import Jobs
from ..learn import SUBJECTS, lessons_in
from ..session import PAGES
from ..settings import Settings, is_loopback
from . import handlers, job_process

_LARGEST_MESSAGE = 4_000_000  # an upload comes in pieces well under this
_STOP_SIGNALS = signal.SIGTERM, signal.SIGINT
# What the first named distribution, file, estimate or export would otherwise wait for.
_NEEDED_LATER = (
    *("scipy.stats", "scipy.interpolate", "hdrcore.io.text", "hdrcore.io.binary"),
    *("arviz_stats.base", "hdr_explorer.export.figure", "matplotlib.backends.backend_pdf"),
)
_log = logging.getLogger(__name__)


def _page() -> pn.Template:
    # Panel points styles at its CDN when the socket reaches another worker than the page did.
    cast(Any, pn.state.curdoc).template_variables["dist_url"] = LOCAL_DIST
    template = pn.Template(asset("html/document.html"))
    template.add_panel("dashboard", Dashboard(owns_address=True))
    return template


def _warm_up(shared: Sequence[Loaded]) -> None:
    PAGES[page_for(shared)].skeleton()  # the browser is about to ask for it
    for module in _NEEDED_LATER:
        importlib.import_module(module)
    for page in SUBJECTS.values():
        page.skeleton()
    gc.freeze()  # Bokeh collects after each visit, and would walk every library's objects


def _prepare(settings: Settings, shared: Sequence[Loaded]) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s [%(process)d] %(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO if settings.is_public else logging.WARNING)
    Library(settings).add(shared)  # the host's mistakes show now, not at the first visit
    lessons_in(settings.lessons)
    sys.setswitchinterval(0.0005)  # a job's thread gives way to the event loop sooner
    if settings.processes > 1:  # what is loaded before the fork is shared
        _warm_up(shared)
    LEDGER.total_bytes()


def _announce(port: int, settings: Settings, shared: Sequence[Loaded]) -> str:
    host = {"0.0.0.0": "localhost", "::": "localhost"}.get(settings.address, settings.address)
    host = f"[{host}]" if ":" in host else host
    url = f"http://{host}:{port}{settings.prefix}/{page_for(shared)}"
    print(f"HDR Explorer is at {url} (Ctrl+C stops it)", flush=True)
    if settings.is_public or not is_loopback(settings.address):
        print("The public limits apply.", flush=True)
        if shared:
            print("Every visitor can see the files named on the command line.", flush=True)
    return url


def _listening(settings: Settings, shared: Sequence[Loaded]) -> Any:
    """With several processes, this returns in each of them and never in their parent."""
    routes = handlers.install(settings, shared)
    server = get_server(
        {f"/{path}": _page for path in PAGES},
        address=settings.address,
        port=settings.port,
        prefix=settings.prefix,
        websocket_origin=list(settings.origins) or None,
        num_procs=settings.processes,
        num_procs_mode="shared",  # Panel 1.12 would deal sockets to the job processes too
        sign_sessions=True,
        secret_key=os.environ.get("HDR_SECRET", "").encode() or secrets.token_bytes(32),
        include_headers=[],
        include_cookies=[],
        websocket_max_message_size=_LARGEST_MESSAGE,
        http_server_kwargs={"max_body_size": 10_000},
        check_unused_sessions_milliseconds=1_000,
        unused_session_lifetime_milliseconds=1_000,  # a socket that comes later starts its own
        title="HDR Explorer",
        location=False,
        start=False,
    )
    # Unlike `extra_patterns`, these come before Bokeh's own route to its scripts.
    server._tornado.add_handlers(".*", [(settings.prefix + path, *rest) for path, *rest in routes])
    return server


def _run(settings: Settings, open_browser: bool, shared: Sequence[Loaded]) -> None:
    parent = os.getpid()
    job_sockets = {row: bind_unix_socket(settings.job_socket(row)) for row in settings.job_rows}
    server = _listening(settings, shared)
    LEDGER.take_row(task_id() or 0)
    Upload.delete_leftovers(settings)
    loop = server.io_loop.asyncio_loop

    def stop() -> None:
        _log.info("Stopping")
        Jobs.cancel_all()
        loop.stop()

    def tidy() -> None:
        handlers.Socket.close_idle()
        Library.free_abandoned()
        if LEDGER.row in job_sockets or not job_sockets:  # only these hold data
            give_back_memory()
        Upload.enter_in_ledger()
        if os.getpid() != parent and os.getppid() != parent:
            stop()

    if LEDGER.row in job_sockets:
        server.unlisten()
        job_process.give_way()
        attend, own = partial(job_process.attend, settings, shared), job_sockets[LEDGER.row]
        loop.run_until_complete(
            asyncio.start_unix_server(attend, sock=own, limit=job_process.LONGEST_LINE)
        )
    else:
        server.start()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    PeriodicCallback(tidy, 1_000).start()
    if LEDGER.row == 0 and not (mark := Path(str(settings.scratch), "announced")).exists():
        mark.touch()  # a replacement opens no second browser
        url = _announce(server.port, settings, shared)
        if open_browser:
            loop.run_in_executor(None, webbrowser.open, url)
    if settings.processes == 1:
        loop.run_in_executor(None, _warm_up, shared)
    server.io_loop.start()


def serve(settings: Settings, open_browser: bool, shared: Sequence[Loaded]) -> None:
    _prepare(settings, shared)
    parent, scratch = os.getpid(), tempfile.mkdtemp(prefix="hdr-explorer-")

    def clean_up() -> None:
        if os.getpid() != parent:
            return
        children = psutil.Process().children() if settings.processes > 1 else []
        for child in children:
            child.terminate()
        for straggler in psutil.wait_procs(children, 5)[1]:
            straggler.kill()
        shutil.rmtree(scratch, ignore_errors=True)

    def leave(*_: object) -> None:
        clean_up()
        # Python would swallow a SystemExit raised in the middle of a fork.
        os._exit(int(os.getpid() != parent))

    for number in _STOP_SIGNALS:
        signal.signal(number, leave)
    try:
        _run(replace(settings, scratch=scratch), open_browser, shared)
    finally:
        clean_up()
    if os.getpid() != parent:
        sys.exit(1)  # so that it is replaced, unless the parent is stopping too
