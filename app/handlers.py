"""The server's own Tornado handlers: who gets in, static files, and the health check."""

import gzip
import ipaddress
import socket
import time
from functools import cache
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from bokeh.server.urls import per_app_patterns
from bokeh.settings import settings as bokeh_settings
from panel.io.resources import DIST_DIR
from panel.io.server import DocHandler, WSHandler
from tornado.web import RequestHandler, StaticFileHandler

from .settings import Settings

_FULL = "HDR Explorer has as many visitors as it can serve. Please try again in a minute."
_GOODBYE_SECONDS = 10  # an idle page is told why before its socket closes


def _names_this_machine(host: str) -> bool:
    """Any other name could be a stranger's, pointed here to read the page from their own site."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        own = socket.gethostname().lower()
        return host in ("localhost", own, f"{own}.local")
    return True


class Socket(WSHandler):
    allowed: ClassVar[Settings]
    last_heard: ClassVar[dict["Socket", float]] = {}

    @classmethod
    def is_full(cls) -> bool:
        return len(cls.last_heard) >= cls.allowed.visitors

    @classmethod
    def close_idle(cls) -> None:
        for one, heard in list(cls.last_heard.items()):
            if time.monotonic() - heard > cls.allowed.idle_seconds + _GOODBYE_SECONDS:
                one.close(1000, "idle")

    def open(self, *args: Any, **kwargs: Any) -> Any:
        if self.is_full():
            return self.close(1013, _FULL)
        self.last_heard[self] = time.monotonic()
        # A Bokeh message is several small writes, which Nagle's algorithm would hold for 40 ms.
        self.set_nodelay(True)
        return super().open(*args, **kwargs)

    def on_message(self, fragment: str | bytes) -> Any:
        if self not in self.last_heard:
            return None
        self.last_heard[self] = time.monotonic()
        return super().on_message(fragment)

    def on_close(self) -> None:
        self.last_heard.pop(self, None)
        if connection := getattr(self, "connection", None):
            connection.session.request_expiration()  # a page that comes back starts a new one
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
        self.finish({"status": "ok", "visitors": len(Socket.last_heard)})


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


def install(settings: Settings) -> list[tuple[Any, ...]]:
    """Puts ours in place of Panel's handlers, drops the rest, and returns the routes to add."""
    Socket.allowed = settings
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
