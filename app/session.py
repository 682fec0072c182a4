"""One visitor's side of the conversation: a request comes in, and what changed goes out."""

import base64
import itertools
import json
import logging
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

from hdrcore import InputError
from hdrcore.io.recordings import RECORDING_SUFFIXES

from .capacity import check_room
from .data_page import DataPage
from .jobs import Jobs, Schedule
from .learn import SUBJECTS, LearnPage
from .library import Library
from .loaded import Loaded, load, page_for
from .page import Page
from .pages.overlap import OverlapPage
from .pages.time import TimePage
from .picture import Changes, to_json
from .settings import Settings
from .sharing import share_sheet
from .state.link import from_query, to_query
from .uploads import Upload
from .workspace import Workspace

PAGES: dict[str, type[Page[Any]]] = {
    **{page.path: page for page in SUBJECTS.values()},
    LearnPage.path: LearnPage,
}

_log = logging.getLogger(__name__)
_FAILED = "Something went wrong, and the last change was undone. The server's log has the details."
_IDLE = "This page was idle, so it was disconnected and its uploads freed. Click to reconnect."

Reply = dict[str, Any]


class Session:
    workspace: Workspace  # from the first request on
    is_served = False  # not so in a notebook, where nothing reloads or idles
    _visits: ClassVar[weakref.WeakSet["Session"]] = weakref.WeakSet()

    def __init__(
        self,
        send: Callable[[str], None],
        schedule: Schedule,
        settings: Settings,
        shared: Sequence[Loaded],
    ) -> None:
        self._send, self._numbers = send, itertools.count()
        self._settings, self._shared = settings, shared
        self._jobs = Jobs(schedule, self._on_news, settings.jobs)
        self._last_request = time.monotonic()
        self._page: Page[Any] | None = None
        self._changes = Changes()
        self._layout: dict[str, Any] | None = None
        self._upload: Upload | None = None
        self._last_complete: dict[str, Any] = {}  # the state to go back to if a job fails

    @contextmanager
    def _replying(self, answers: bool) -> Iterator[Reply]:
        """Always reply: the browser holds its next request until this one is answered."""
        reply: Reply = {"answers": answers, "problems": []}
        try:
            yield reply
        except Exception as error:
            reply["problems"].append(_explained(error))
        always = {"answers": answers, "number": next(self._numbers), "job": self._jobs.status()}
        try:
            message = to_json(reply | always)
        except (TypeError, ValueError) as error:
            self._layout = None  # the browser missed these changes, so the next reply has all
            message = to_json(always | {"problems": [_explained(error)]})
        self._send(message)

    @classmethod
    def end_idle(cls) -> None:
        for visit in list(cls._visits):
            if time.monotonic() - visit._last_request > visit._settings.idle_seconds:
                visit.close()
                with visit._replying(answers=False) as reply:
                    reply["ended"] = _IDLE

    @classmethod
    def close_all(cls) -> None:
        for visit in list(cls._visits):
            visit.close()

    def receive(self, message: str) -> None:
        with self._replying(answers=True) as reply:
            self._last_request = time.monotonic()
            request = _parsed(message)
            if "visitor" in request:
                self._enter(request["visitor"], reply)
            if not hasattr(self, "workspace"):
                raise InputError("No page is open.")
            if "open" in request:
                self._open(request["open"], request.get("query"), reply)
            elif "share" in request:
                reply["texts"] = {"share": share_sheet(str(request["share"]), self._settings)}
            elif "upload" in request or "piece" in request:
                self._take_upload(request)
            else:
                self._change(request, reply)

    def _enter(self, token: object, reply: Reply) -> None:
        """A notebook can show one dashboard afresh many times, and each starts from nothing."""
        if not hasattr(self, "workspace"):
            library = Library.enter(token, self._settings, self._shared, self.is_served)
            self.workspace = Workspace(self._jobs, library)
            if self.is_served:
                self._visits.add(self)
                _log.info("A visitor came; %d are here", len(self._visits))
        self._layout = None
        reply |= {"first": True, "visitor": self.workspace.library.token}

    def close(self) -> None:
        self._visits.discard(self)
        self._jobs.forget()
        self._page = self._upload = None
        if hasattr(self, "workspace"):
            self.workspace.library.leave()
            del self.workspace

    def _take_upload(self, request: dict[str, Any]) -> None:
        upload, self._upload = self._upload, None  # a failure leaves no half upload behind
        if "upload" in request:
            self._jobs.check_free()
            upload = Upload(self._settings)
            upload.check(request["upload"])
        elif upload is None:
            raise InputError("The upload was interrupted. Drop the file again.")
        else:
            upload.take(request["piece"])
        self._upload = upload

    def _show_loaded(self, loaded: list[Loaded]) -> None:
        """Stay on the page if it can show what was read, and else go to one that can."""
        self.workspace.library.add(loaded)
        if not isinstance(self._page, TimePage if page_for(loaded) == "time" else DataPage):
            with self._replying(answers=False) as reply:
                self._open(page_for(loaded), None, reply)

    def _offer(self, file: tuple[str, bytes]) -> None:
        with self._replying(answers=False) as reply:
            reply["download"] = {"name": file[0], "data": base64.b64encode(file[1]).decode()}

    def _on_news(self, error: Exception | None) -> None:
        if self._page is None:
            return
        with self._replying(answers=False) as reply:
            if error:
                reply["problems"].append(_explained(error))
                self._page.recover(self._last_complete)
            self._draw(self._page, reply)
            if error and self._jobs.is_complete:
                self._jobs.resume()  # so that the same mistake is named again

    def _draw(self, page: Page[Any], reply: Reply) -> None:
        self._jobs.begin_picture()
        try:
            picture = page.picture()
        except Exception:
            self._jobs.discard_results()  # one that cannot be drawn would fail every later picture
            raise
        if self._layout is not page.layout():
            self._layout, self._changes = page.layout(), Changes()
            reply["page"] = self._layout
        reply |= self._changes.of(picture)
        reply["query"] = to_query(page.state)
        if self._jobs.is_complete:
            self._last_complete = page.state.values()

    def _open(self, path: str, query: str | None, reply: Reply) -> None:
        """Without a query, a page comes back as the visitor left it."""
        kind = PAGES.get(path, OverlapPage)
        if type(self._page) is not kind:
            self._jobs.stop_pictures()
            self._page = kind(self.workspace)
            self._last_complete = self._page.state.values()
        page = self._page
        assert page is not None
        try:
            with page.state.transaction():
                if query:
                    reply["problems"] += from_query(page.state, query)
                    page.mark_adopted()
                self._draw(page, reply)
        except Exception:
            self._draw(page, reply)
            raise

    def _act(self, page: Page[Any], action: str, argument: str) -> None:
        if action == "cancel":
            self._jobs.cancel()
            self._upload = None
            page.state.restore(self._last_complete)
        elif action == "resume":
            self._jobs.resume()
        elif action == "export":
            picture = page.picture()
            if not self._jobs.is_complete or not picture.shown.get("results", True):
                raise InputError("There is no finished picture to export yet.")
            self._jobs.once("Exporting", partial(page.export(picture).file, argument), self._offer)
        elif action == "read" and self._upload and self._upload.paths:
            upload, self._upload = self._upload, None
            check_room(self._settings)
            could_be = upload.paths[0].suffix.lower() in RECORDING_SUFFIXES
            as_recording = could_be and isinstance(page, TimePage)
            read = partial(load, upload.paths, self._settings.limits, as_recording, keeps=upload)
            self._jobs.once("Reading", read, self._show_loaded)
        else:
            page.act(action, argument)
            if action == "close":
                self._jobs.discard_results()

    def _change(self, request: dict[str, Any], reply: Reply) -> None:
        page = self._page
        if page is None:
            raise InputError("No page is open.")
        with page.state.transaction():
            if "act" in request:
                self._act(page, request["act"], str(request.get("argument", "")))
            for name, raw in request.get("set", {}).items():
                self._jobs.resume()
                try:
                    page.assign(name, raw)
                except InputError as error:
                    reply["problems"].append(str(error))
            self._draw(page, reply)


_SHAPES = {"open": str, "query": str, "set": dict, "act": str, "upload": int, "piece": dict}


def _parsed(message: str) -> dict[str, Any]:
    try:
        request = json.loads(message)
        if all(isinstance(value, _SHAPES.get(key, object)) for key, value in request.items()):
            return request
    except (TypeError, ValueError, AttributeError, RecursionError):
        pass
    raise InputError("The server could not read that request.")


def _explained(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    _log.error("A request failed", exc_info=error)
    return _FAILED
