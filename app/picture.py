"""Everything that the browser needs to show one state of a page, and its form on the wire."""

import base64
import json
from collections import defaultdict
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from markupsafe import escape

from .wording import mathml

Columns = dict[str, Any]


@dataclass(frozen=True)
class Mark:
    """HTML pinned to a point of a plot. With `sets`, a handle whose `axis` drives that setting."""

    x: float
    y: float
    text: str = ""
    style: str = ""
    sets: str = ""
    axis: str = "x"
    math: str = ""  # LaTeX that has passed safe_math, shown in place of the text


@dataclass
class Picture:
    """Each entry is named after the control, slot, source, range, model or plot that takes it.

    Text is escaped unless it is Markup. `ranges` and `limits` wait for a drag to end.
    """

    values: dict[str, Any] = field(default_factory=dict)
    limits: dict[str, tuple[float, float]] = field(default_factory=dict)
    shown: dict[str, bool] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    sources: dict[str, Columns] = field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    properties: dict[str, dict[str, Any]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)

    def add(self, part: "Picture") -> None:
        for section in fields(self):
            getattr(self, section.name).update(getattr(part, section.name))


def _fits_float32(array: Any) -> bool:
    """Whether rounding stays far below a pixel. It does not for a small spread far from zero."""
    if array.size < 16:
        return False
    low, high = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
    return bool(1e-30 < max(-low, high) < min(1e30, 100 * (high - low)))


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.ndim == 2:  # an image, in shades from 0 to 255
            return {
                "u1": base64.b64encode(value.astype("u1").tobytes()).decode(),
                "shape": value.shape,
            }
        kind = "f4" if _fits_float32(value) else "f8"
        return {kind: base64.b64encode(value.astype(f"<{kind}").tobytes()).decode()}
    if isinstance(value, Mark):
        return vars(value) | {"math": value.math and mathml(value.math)}
    return value.item()


to_json = json.JSONEncoder(separators=(",", ":"), default=_encode, allow_nan=False).encode


class Changes:
    """Remembers what the browser has, so that only the rest is sent."""

    def __init__(self) -> None:
        self._sent: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self._sources: dict[str, Columns] = {}

    def of(self, picture: Picture) -> dict[str, dict[str, Any]]:
        # Large sources are made by jobs and stay the same object, so skip encoding.
        known = self._sources
        fresh = {name: one for name, one in picture.sources.items() if known.get(name) is not one}
        sections = vars(picture) | {
            "texts": {name: str(escape(text)) for name, text in picture.texts.items()},
            "sources": {name: to_json(columns) for name, columns in fresh.items()},
        }
        known |= fresh
        changes = {}
        for section, entries in sections.items():
            sent = self._sent[section]
            if new := {name: one for name, one in entries.items() if sent.get(name, ...) != one}:
                changes[section] = new
                sent |= new
        return changes
