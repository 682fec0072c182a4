"""One visitor's side of the conversation: a request comes in, and what changed goes out."""

import itertools
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hdrcore import InputError

from .jobs import Jobs, Schedule
from .page import Page
from .pages.overlap import OverlapPage
from .pages.regions import RegionsPage
from .pages.samples import SamplesPage
from .picture import Changes, to_json
from .state.link import from_query, to_query
from .workspace import Workspace

PAGES: dict[str, type[Page[Any]]] = {
    page.path: page for page in (OverlapPage, RegionsPage, SamplesPage)
}

_log = logging.getLogger(__name__)
_FAILED = "Something went wrong, and the last change was undone. The server's log has the details."

Reply = dict[str, Any]


class Session:
    def __init__(self, send: Callable[[str], None], schedule: Schedule) -> None:
        self._send, self._numbers = send, itertools.count()
        self.workspace = Workspace(Jobs(schedule, self._on_news))
        self._page: Page[Any] | None = None
        self._changes = Changes()
        self._last_complete: dict[str, Any] = {}  # the state to go back to if a job fails

    @contextmanager
    def _replying(self, answers: bool) -> Iterator[Reply]:
        """Always reply: the browser holds its next request until this one is answered."""
        reply: Reply = {"answers": answers, "problems": []}
        try:
            yield reply
        except Exception as error:
            reply["problems"].append(_explained(error))
        reply |= {"number": next(self._numbers), "job": self.workspace.jobs.status()}
        self._send(to_json(reply))

    def receive(self, message: str) -> None:
        with self._replying(answers=True) as reply:
            request = json.loads(message)
            if "open" in request:
                self._open(request["open"], request.get("query"), reply)
            else:
                self._change(request, reply)

    def close(self) -> None:
        self._page = None
        self.workspace.jobs.forget()

    def _on_news(self, error: Exception | None) -> None:
        if self._page is None:
            return
        with self._replying(answers=False) as reply:
            if error:
                reply["problems"].append(_explained(error))
                self._page.state.restore(self._last_complete)
            self._draw(self._page, reply)
            if error and self.workspace.jobs.is_complete:
                self.workspace.jobs.resume()  # so that the same mistake is named again

    def _draw(self, page: Page[Any], reply: Reply) -> None:
        self.workspace.jobs.begin_picture()
        reply |= self._changes.of(page.picture())
        reply["query"] = to_query(page.state)
        if self.workspace.jobs.is_complete:
            self._last_complete = page.state.values()

    def _open(self, path: str, query: str | None, reply: Reply) -> None:
        """Without a query, a page comes back as the visitor left it."""
        kind = PAGES.get(path, OverlapPage)
        if type(self._page) is not kind:
            self._page, self._changes = kind(self.workspace), Changes()
            self._last_complete = self._page.state.values()
            reply["page"] = kind.skeleton()
        page = self._page
        assert page is not None
        try:
            with page.state.transaction():
                if query:
                    reply["problems"] += from_query(page.state, query)
                self._draw(page, reply)
        except Exception:
            self._draw(page, reply)
            raise

    def _act(self, page: Page[Any], action: str, argument: str) -> None:
        if action == "cancel":
            self.workspace.jobs.cancel()
            page.state.restore(self._last_complete)
        elif action == "resume":
            self.workspace.jobs.resume()
        else:
            page.act(action, argument)

    def _change(self, request: dict[str, Any], reply: Reply) -> None:
        page = self._page
        if page is None:
            raise InputError("No page is open.")
        with page.state.transaction():
            if "act" in request:
                self._act(page, request["act"], str(request.get("argument", "")))
            for name, raw in request.get("set", {}).items():
                self.workspace.jobs.resume()
                try:
                    page.state.assign(name, raw)
                except InputError as error:
                    reply["problems"].append(str(error))
            self._draw(page, reply)


def _explained(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    _log.error("A request failed", exc_info=error)
    return _FAILED
