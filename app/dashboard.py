"""The whole dashboard as one Panel component.

Panel's own widgets wait 50 ms before they report, and each changed model travels on its own. Here
one message carries a request, and one message the whole answer, so a picture is never half drawn.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from .controls.templates import asset, render
from .session import PAGES, Session

# Panel takes a single module, so these are joined into one.
_SCRIPTS = ("channel", "controls", "plots", "marks", "address", "main")
_STYLES = ("theme", "layout", "controls", "plots")


class Dashboard(JSComponent):
    frame = param.String(render("frame.html", pages=PAGES.values()), constant=True)
    owns_address = param.Boolean(False, doc="Whether the state is kept in the browser's URL.")

    _esm = "\n".join(asset(f"js/{name}.js") for name in _SCRIPTS)
    _stylesheets = ["\n".join(asset(f"css/{name}.css") for name in _STYLES)]

    def __init__(self, **params: Any) -> None:
        super().__init__(sizing_mode="stretch_width", margin=0, **params)
        self._session = Session(self._send_msg, self._schedule)
        if pn.state.curdoc is not None and pn.state.curdoc.session_context:
            pn.state.on_session_destroyed(lambda _: self._session.close())

    def _schedule(self, callback: Callable[[], None]) -> None:
        self._loop.call_soon_threadsafe(callback)

    def _handle_msg(self, data: str) -> None:
        self._loop = asyncio.get_running_loop()
        self._session.receive(data)
