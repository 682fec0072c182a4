"""The whole dashboard as one Panel component.

Panel's own widgets wait 50 ms before they report, and each changed model travels on its own. Here
one message carries a request, and one message the whole answer, so a picture is never half drawn.
"""

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from hdrcore import InputError
from hdrcore.io.objects import as_samples

from .controls.templates import asset, render
from .data.loaded import Loaded, Run, load, page_for
from .plots.style import PALETTE
from .session import PAGES, Role, Session
from .settings import Settings

# Panel takes a single module, so these are joined into one.
_SCRIPTS = (
    "channel",
    "controls",
    "plots",
    "marks",
    "brush",
    "keys",
    "address",
    "status",
    "files",
    "appearance",
    "connection",
    "main",
)
_STYLES = ("theme", "layout", "controls", "plots", "lessons")


class Dashboard(JSComponent):
    frame = param.String(render("frame.html", pages=PAGES.values()), constant=True)
    palette = param.Dict(PALETTE, constant=True)
    owns_address = param.Boolean(False, doc="Whether the state is kept in the browser's URL.")
    first_page = param.String("", doc="The page to open when the URL does not say.")

    _esm = "\n".join(asset(f"js/{name}.js") for name in _SCRIPTS)
    _stylesheets = ["\n".join(asset(f"css/{name}.css") for name in _STYLES)]

    def __init__(self, **params: Any) -> None:
        super().__init__(sizing_mode="stretch_width", margin=0, **params)


class NotebookDashboard(Dashboard):
    """Its messages go through Panel, since it has no socket of ours."""

    def __init__(self, shared: Sequence[Loaded], **params: Any) -> None:
        super().__init__(**params)
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):
            self._loop = asyncio.get_running_loop()
        self._session = Session(self._send_msg, self._schedule, Settings(), shared, Role.NOTEBOOK)
        if pn.state.curdoc is not None and pn.state.curdoc.session_context:
            pn.state.on_session_destroyed(lambda _: self._schedule(self._session.close))

    def _schedule(self, callback: Callable[[], object]) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(callback)

    def _handle_msg(self, data: str) -> None:
        """From Bokeh 3.10 this is called in a thread, and a session belongs to the event loop."""
        try:
            self._loop = asyncio.get_running_loop()
        except RuntimeError:
            self._schedule(lambda: self._session.receive(data))
        else:
            self._session.receive(data)


def dashboard_on(data: Sequence[Any], page: str | None) -> Dashboard:
    paths = [item for item in data if isinstance(item, str | os.PathLike)]
    runs = load([*map(Path, paths)], as_recording=page == "time") if paths else []
    runs += [Run(as_samples(item)) for item in data if not isinstance(item, str | os.PathLike)]
    if page is not None and page not in PAGES:
        raise InputError(f"page must be one of {', '.join(map(repr, PAGES))}, not {page!r}.")
    pn.extension(inline=True)  # so that a notebook, too, asks nothing of other hosts
    return NotebookDashboard(runs, first_page=page_for(runs) if page is None else page)
