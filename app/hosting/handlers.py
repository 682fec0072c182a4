"""The server's own Tornado handlers: who gets in, static files, and the health check."""

import asyncio
import gzip
import ipaddress
import logging
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from bokeh.server.urls import per_app_patterns
from bokeh.settings import settings as bokeh_settings
from panel.io.resources import DIST_DIR
from panel.io.server import DocHandler, WSHandler
from tornado.web import RequestHandler, StaticFileHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..data.capacity import LEDGER
from ..data.loaded import Loaded
from ..settings import Settings
from .visit import Visit

_FULL = "HDR Explorer has as many visitors as it can serve. Please try again in a minute."
_IDLE = "This page was idle, so it was disconnected and its uploads freed. Click to reconnect."
_IDLE_CODE, _MARK = 4001, "#"  # both are in assets/html/document.html too
_log = logging.getLogger(__name__)


def _names_this_machine(host: str) -> bool:
    """Any other name could be a stranger's, pointed here to read the page from their own site."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        own = socket.gethostname().lower()
        return host in ("localhost", own, f"{own}.local")
    return True


def _visitors() -> int:
    return int(LEDGER.visitors[: Socket.allowed.workers].sum())


class Socket(WSHandler):
    """Bokeh's socket, which also carries the dashboard's own messages, each as one marked frame.

    Sent as Bokeh events, a request and its reply would be nine frames and half as much work again.
    """

    allowed: ClassVar[Settings]
    shared: ClassVar[Sequence[Loaded]]
    last_heard: ClassVar[dict["Socket", float]] = {}
    _visit: Visit | None = None
    _sent: "asyncio.Future[None] | None" = None

    @classmethod
    def is_full(cls) -> bool:
        return _visitors() >= cls.allowed.visitors

    @classmethod
    def close_idle(cls) -> None:
        for one, heard in list(cls.last_heard.items()):
            if time.monotonic() - heard > cls.allowed.idle_seconds:
                one.close(_IDLE_CODE, _IDLE)
                one._leave()

    def open(self, *args: Any, **kwargs: Any) -> Any:
        if self.is_full():
            return self.close(1013, _FULL)
        self.last_heard[self] = time.monotonic()
        LEDGER.visitors[LEDGER.row] = len(self.last_heard)
        # Nagle's algorithm would hold a small write for 40 ms.
        self.set_nodelay(True)
        return super().open(*args, **kwargs)

    def on_message(self, fragment: str | bytes) -> Any:
        if self not in self.last_heard:
            return None
        self.last_heard[self] = time.monotonic()
        # There is a connection only once Bokeh has checked the signature of the page's token.
        if not (isinstance(fragment, str) and fragment.startswith(_MARK) and self.connection):
            return super().on_message(fragment)
        if self._visit is None:
            self._visit = Visit(self._send, self._flush, self.close, self.allowed, self.shared)
            _log.info("A visitor came; %d are here", _visitors())
        return self._visit.receive(fragment[1:])

    def _send(self, reply: str) -> None:
        with suppress(WebSocketClosedError):
            self._sent = WebSocketHandler.write_message(self, _MARK + reply)
            self._sent.add_done_callback(lambda sent: sent.cancelled() or sent.exception())

    async def _flush(self) -> None:
        """No more is read from a browser that does not take its replies."""
        if self._sent:
            with suppress(WebSocketClosedError):
                await self._sent

    def _leave(self) -> None:
        self.last_heard.pop(self, None)
        LEDGER.visitors[LEDGER.row] = len(self.last_heard)
        if self._visit:
            self._visit.close()
        self._visit = None

    def on_close(self) -> None:
        self._leave()
        if self.connection:
            self.connection.session.request_expiration()  # a page that comes back starts a new one
        super().on_close()

    def check_origin(self, origin: str) -> bool:
        page = urlsplit(origin)
        is_same_host = page.netloc.lower() == self.request.host.lower()
        is_ours = is_same_host and _names_this_machine(page.hostname or "")
        return is_ours or super().check_origin(origin)


class _Document(DocHandler):
    def get(self, *args: Any, **kwargs: Any) -> Any:
        if not Socket.is_full():
            return super().get(*args, **kwargs)
        self.set_status(503)
        self.set_header("Retry-After", "60")
        return self.finish(_FULL)


class _Health(RequestHandler):
    def get(self) -> None:
        self.finish({"status": "ok", "visitors": _visitors()})


@cache
def _compressed(path: str) -> bytes:
    return gzip.compress(Path(path).read_bytes(), 6)


class _Script(StaticFileHandler):
    """Compressed once. Tornado's own compression would repeat the work for every visitor."""

    @classmethod
    def get_content(cls, abspath: str, start: int | None = None, end: int | None = None) -> Any:
        return _compressed(abspath)[start:end]

    def get_content_size(self) -> int:
        return len(_compressed(str(self.absolute_path)))

    def get_cache_time(self, path: str, modified: Any, mime_type: str) -> int:
        return super().get_cache_time(path, modified, mime_type) or 86_400

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Content-Encoding", "gzip")


def install(settings: Settings, shared: Sequence[Loaded]) -> list[tuple[Any, ...]]:
    """Puts ours in place of Panel's handlers, drops the rest, and returns the routes to add."""
    Socket.allowed, Socket.shared = settings, shared
    per_app_patterns[:] = [
        (route, ours, *rest)
        for route, handler, *rest in per_app_patterns
        for theirs, ours in ((WSHandler, Socket), (DocHandler, _Document))
        if issubclass(handler, theirs)
    ]
    return [
        ("/health", _Health),
        (r"/static/(js/[^/]+\.js)", _Script, {"path": bokeh_settings.bokehjs_path()}),
        (r"/static/extensions/panel/(.+\.js)", _Script, {"path": DIST_DIR}),
    ]
