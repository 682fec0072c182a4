"""A state written out as a URL's query, and read back."""

import json
from functools import lru_cache, partial
from typing import Any
from urllib.parse import parse_qsl, quote_plus

from .base import State, quoted

FORMAT_VERSION = "1"
_MOST_PROBLEMS = 5
_quoted = lru_cache(maxsize=256)(partial(quote_plus, safe=","))


def _written(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_written, value))
    if isinstance(value, tuple | dict):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def to_query(state: State, with_unused: bool = False) -> str:
    """Defaults are written too, so that a link keeps its meaning if they ever change."""
    values = {"v": FORMAT_VERSION, **(state.values() if with_unused else state.linked())}
    return "&".join(f"{name}={_quoted(_written(value))}" for name, value in values.items())


def from_query(state: State, query: str) -> list[str]:
    """Apply all that is valid, and return a message for each part that is not."""
    given = dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))
    version = given.pop("v", FORMAT_VERSION)
    # The browser handles "embed". Mail and social sites add the others to any link.
    given = {
        name: raw for name, raw in given.items() if not name.startswith(("utm_", "fbclid", "embed"))
    }
    problems = state.load(given)
    if version != FORMAT_VERSION:
        problems.insert(
            0,
            f"The link has format {quoted(version)} and this version reads {FORMAT_VERSION}, "
            "so some settings may be missing.",
        )
    return problems[:_MOST_PROBLEMS]
