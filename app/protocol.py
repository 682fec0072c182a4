"""The messages between a page and its session, and between a visitor's two sessions."""

import json
import logging
from dataclasses import dataclass
from typing import Any

from hdrcore import InputError

Reply = dict[str, Any]

_SHAPES = {
    **dict.fromkeys(("visitor", "token", "open", "query", "act"), str),
    **{"set": dict, "upload": int, "piece": dict},
}
_VERBS = {"open", "share", "upload", "piece", "act"}
_FAILED = "Something went wrong, and the last change was undone. The server's log has the details."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Handover:
    """What a session in another process needs to answer `request`, and to carry on from there.

    `path` is the page on show, if any. `links` are the states of the pages that both can draw.
    """

    request: str
    token: str
    number: int
    path: str | None
    links: dict[str, str]


def parsed(message: str) -> dict[str, Any]:
    try:
        request = json.loads(message)
        is_shaped = all(isinstance(one, _SHAPES.get(key, object)) for key, one in request.items())
        if is_shaped and len(request.keys() & _VERBS) <= 1:
            return request
    except (TypeError, ValueError, AttributeError, RecursionError):
        pass
    raise InputError("The server could not read that request.")


def explained(error: Exception) -> str:
    """What the visitor is told. A fault of ours is logged, and its details stay private."""
    if isinstance(error, InputError):
        return str(error)
    _log.error("A request failed", exc_info=error)
    return _FAILED
