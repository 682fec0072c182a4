"""One visitor's side of the conversation: a request comes in, and what changed goes out."""

import base64
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from typing import Any

from hdrcore import InputError

from .data.capacity import LEDGER
from .data.library import Library
from .data.loaded import Decoding, Loaded, page_for
from .data.uploads import Upload
from .jobs import Jobs, Schedule
from .learn import SUBJECTS, LearnPage
from .page import Page
from .pages.overlap import OverlapPage
from .picture import Changes, to_json
from .protocol import Handover, Reply, explained, parsed
from .settings import Settings
from .sharing import share_sheet
from .state.link import from_query, to_query
from .workspace import Workspace

PAGES: dict[str, type[Page[Any]]] = {
    **{page.path: page for page in SUBJECTS.values()},
    LearnPage.path: LearnPage,
}


class Role(Enum):
    """On a shared server a visitor has two sessions, so that no job stalls a formula's slider."""

    NOTEBOOK = auto()  # does everything, and its data goes when it does
    WHOLE = auto()  # does everything
    FORMULAS = auto()  # draws the pages that need no data and no job
    JOBS = auto()  # does the rest, in a job process


class _Elsewhere(Exception):
    """The request is one for the visitor's other session."""


class Session:
    workspace: Workspace  # from the first request on

    def __init__(
        self,
        send: Callable[[str], None],
        schedule: Schedule,
        settings: Settings,
        shared: Sequence[Loaded],
        role: Role = Role.WHOLE,
    ) -> None:
        self._send, self._settings, self._shared, self._role = send, settings, shared, role
        check_room = partial(LEDGER.check_room, settings)
        self._jobs = Jobs(schedule, self._on_news, settings.jobs, check_room)
        self._number, self._browsers_token = 0, ""
        self._page: Page[Any] | None = None
        self._changes = Changes()
        self._layout: dict[str, Any] | None = None
        self._upload: Upload | None = None
        self._last_complete: dict[str, Any] = {}  # the state to go back to if a job fails

    def receive(self, message: str) -> Handover | None:
        """Answer a request, or else undo it and return it for the visitor's other session."""
        path = self._page.path if self._page else None
        try:
            with self._replying(answers=True) as reply:
                self._answer(parsed(message), reply)
        except _Elsewhere:
            self._page = None
            states = self.workspace.states
            links = {
                page.path: to_query(states[page.state_class], with_unused=True)
                for page in PAGES.values()
                if not page.shows and page.state_class in states
            }
            return Handover(message, self._browsers_token, self._number, path, links)
        return None

    def take_over(self, handover: Handover) -> Handover | None:
        self._enter(handover.token)
        self._number, self._browsers_token = handover.number, handover.token
        for path, link in handover.links.items():
            from_query(PAGES[path](self.workspace).state, link)
        if handover.path is not None:
            page = self._turn_to(PAGES[handover.path])
            self._layout, self._changes = page.layout(), Changes()
        return self.receive(handover.request)

    def close(self) -> None:
        self._jobs.forget()
        self._page = self._upload = None
        if hasattr(self, "workspace"):
            self.workspace.library.leave()
            del self.workspace

    @contextmanager
    def _replying(self, answers: bool) -> Iterator[Reply]:
        """Always reply: the browser holds its next request until this one is answered."""
        reply: Reply = {"problems": []}
        try:
            yield reply
        except _Elsewhere:
            raise
        except Exception as error:
            reply["problems"].append(explained(error))
        always: Reply = {"answers": answers, "number": self._number, "job": self._jobs.status()}
        self._number += 1
        if self._role is not Role.FORMULAS and hasattr(self, "workspace"):
            token = self.workspace.library.token
            if token != self._browsers_token:
                always["visitor"] = self._browsers_token = token
        try:
            message = to_json(reply | always)
        except (TypeError, ValueError) as error:
            self._layout = None  # the browser missed these changes, so the next reply has all
            message = to_json(always | {"problems": [explained(error)]})
        self._send(message)

    def _answer(self, request: dict[str, Any], reply: Reply) -> None:
        has_data = False
        if "visitor" in request:
            # A notebook can show one dashboard afresh many times, and each starts from nothing.
            has_data = self._enter(request["visitor"]) and bool(request["visitor"])
            self._layout, reply["first"] = None, True
        if not hasattr(self, "workspace"):
            raise InputError("No page is open.")
        if self._role is Role.FORMULAS and request.get("token"):
            self._browsers_token = request["token"]  # another tab may have been given one since
        is_slow = "upload" in request or request.get("act") == "export"
        if self._role is Role.FORMULAS and (is_slow or has_data):
            raise _Elsewhere  # data is kept only while its visitor has a session beside it
        if "open" in request:
            self._open(request["open"], request.get("query"), reply)
        elif "share" in request and self._page:
            link = self._page.shared_link(str(request["share"]))
            reply["texts"] = {"share": share_sheet(link, self._settings)}
        elif "upload" in request:
            self._upload = None
            self._jobs.check_free()
            self._upload = Upload(self._settings, request["upload"])
        elif "piece" in request:
            upload = self._pop_upload()  # a failure leaves no half upload behind
            upload.take(request["piece"])
            self._upload = upload
        else:
            self._change(request, reply)

    def _enter(self, token: str) -> bool:
        """Whether this was the first time."""
        if hasattr(self, "workspace"):
            return False
        is_kept = self._role in (Role.WHOLE, Role.JOBS)
        library = Library.enter(token, self._settings, self._shared, is_kept)
        self.workspace, self._browsers_token = Workspace(self._jobs, library), token
        return True

    def _pop_upload(self) -> Upload:
        upload, self._upload = self._upload, None
        if upload is None:
            raise InputError("The upload was interrupted. Drop the file again.")
        return upload

    def _show_loaded(self, loaded: list[Loaded]) -> None:
        """Stay on the page if it can show what was read, and else go to one that can."""
        self.workspace.add(loaded)
        page = self._page
        if page is None or page.shows is not type(loaded[0]):
            page = self._turn_to(PAGES[page_for(loaded)])
        page.turn_to_new_data()

    def _offer(self, file: tuple[str, bytes]) -> None:
        with self._replying(answers=False) as reply:
            reply["download"] = {"name": file[0], "data": base64.b64encode(file[1]).decode()}

    def _on_news(self, error: Exception | None) -> None:
        if self._page is None:
            return
        with self._replying(answers=False) as reply:
            if error:
                reply["problems"].append(explained(error))
                self._page.recover(self._last_complete)
            self._draw(self._page, reply)
            if error and self._jobs.is_complete:
                self._jobs.resume()  # so that the same mistake is named again

    def _check_place(self, page: Page[Any]) -> None:
        is_slow = page.needs_jobs() or self._upload is not None or self._jobs.has_task
        if self._role is (Role.FORMULAS if is_slow else Role.JOBS):
            raise _Elsewhere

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

    def _turn_to(self, kind: type[Page[Any]]) -> Page[Any]:
        if self._page is None or type(self._page) is not kind:
            self._jobs.stop_pictures()
            self._page = kind(self.workspace)
            self._last_complete = self._page.state.values()
        return self._page

    def _open(self, path: str, query: str | None, reply: Reply) -> None:
        """Without a query, a page comes back as the visitor left it, or on data that is new."""
        page = self._turn_to(PAGES.get(path, OverlapPage))
        try:
            with page.state.transaction():
                page.turn_to_new_data()
                if query:
                    reply["problems"] += from_query(page.state, query)
                self._check_place(page)
                self._draw(page, reply)
        except _Elsewhere:
            raise
        except Exception as error:
            if self._role is Role.FORMULAS and page.needs_jobs():
                raise _Elsewhere from error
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
        elif action == "read":
            read = partial(self._pop_upload().read, prefers_recording=page.shows is Decoding)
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
            self._check_place(page)
            self._draw(page, reply)
