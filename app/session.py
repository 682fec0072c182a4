"""One visitor's side of the conversation: a request comes in, and what changed goes out."""

import json
import logging
from collections.abc import Callable
from typing import Any

from hdrcore import InputError

from .page import Page
from .pages.overlap import OverlapPage
from .pages.regions import RegionsPage
from .picture import Changes, to_json
from .state.link import from_query, to_query

PAGES: dict[str, type[Page[Any]]] = {page.path: page for page in (OverlapPage, RegionsPage)}

_log = logging.getLogger(__name__)
_FAILED = "Something went wrong, and the last change was undone. The server's log has the details."

Reply = dict[str, Any]


class Session:
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._pages: dict[str, Page[Any]] = {}
        self._page: Page[Any] | None = None
        self._changes = Changes()

    def receive(self, message: str) -> None:
        """Always answer: the browser holds its next request until this one is answered."""
        reply: Reply = {"answers": True, "problems": []}
        try:
            request = json.loads(message)
            if "open" in request:
                self._open(request["open"], request.get("query"), reply)
            else:
                self._change(request, reply)
        except InputError as error:
            reply["problems"].append(str(error))
        except Exception:
            _log.exception("A request failed: %.200s", message)
            reply["problems"].append(_FAILED)
        self._send(to_json(reply))

    def _draw(self, page: Page[Any], reply: Reply) -> None:
        reply |= self._changes.of(page.picture())
        reply["query"] = to_query(page.state)

    def _open(self, path: str, query: str | None, reply: Reply) -> None:
        """Without a query, a page comes back as the visitor left it."""
        path = path if path in PAGES else ""
        if path not in self._pages:
            self._pages[path] = PAGES[path]()
        page = self._pages[path]
        if page is not self._page:
            self._page, self._changes = page, Changes()
            reply["page"] = page.skeleton()
        try:
            with page.state.transaction():
                if query:
                    reply["problems"] += from_query(page.state, query)
                self._draw(page, reply)
        except Exception:
            self._draw(page, reply)
            raise

    def _change(self, request: dict[str, Any], reply: Reply) -> None:
        page = self._page
        if page is None:
            raise InputError("No page is open.")
        with page.state.transaction():
            if "act" in request:
                page.act(request["act"], str(request.get("argument", "")))
            for name, raw in request.get("set", {}).items():
                try:
                    page.state.assign(name, raw)
                except InputError as error:
                    reply["problems"].append(str(error))
            self._draw(page, reply)
