"""The state of the triangle page."""

from itertools import zip_longest
from typing import Any

import param

from .base import Names, Numbers, WholeRatio
from .data import DataState
from .method import MethodState
from .shared import LEVELS, CoverageState

OVERLAYS = ("second", "third", "fourth")
RUN_MENUS = ("file", *OVERLAYS)
LABELS = tuple(f"label{number}" for number, _ in enumerate(RUN_MENUS, 1))
EXAMPLES = {
    "A model's posterior": "posterior",
    "Two runs": "runs",
    "Beta and two peaks": "pair",
    "Round normal": "normal",
    "Ring and banana": "curves",
}


class JointState(CoverageState, MethodState, DataState):
    example = param.Selector(objects=EXAMPLES, label="Example")
    second = param.String("", label="Second run")
    third = param.String("", label="Third run")
    fourth = param.String("", label="Fourth run")
    label1 = param.String("", label="Name of run 1")
    label2 = param.String("", label="Name of run 2")
    label3 = param.String("", label="Name of run 3")
    label4 = param.String("", label="Name of run 4")
    numbers = param.Boolean(True, label="Overlap numbers")
    variables: Any = Names((), label="Variables")  # none means the first few
    large: Any = Names((), label="Enlarged panel")
    zooms: Any = Numbers({}, label="Zoom")
    truths: Any = Numbers({}, label="Truths")
    bins = WholeRatio(30, bounds=(2, 300), softbounds=(5, 150), label="Bins")
    dots = param.Boolean(True, label="Draws")
    raw = param.Boolean(True, label="Raw contours")
    ellipse = param.Boolean(True, label="Ellipse")

    add = param.String("", label="Add")
    panel = param.String("", label="Enlarge")
    truth = param.Number(None, label="Truth")
    view_from = param.Number(None, label="View from")
    view_to = param.Number(None, label="View to")

    derived = (*DataState.derived, "add", "panel", "truth", "view_from", "view_to")
    opening_preset = "Triangle"
    presets = {"Triangle": {"coverage": LEVELS["68.3"], "levels": ["95.4"]}}

    def show_runs(self, files: list[str]) -> None:
        """Each run keeps the name that it was given."""
        named = {
            getattr(self, menu): getattr(self, one)
            for menu, one in zip(RUN_MENUS, LABELS, strict=True)
        }
        for menu, label, file in zip_longest(RUN_MENUS, LABELS, files[: len(LABELS)], fillvalue=""):
            self.restore({menu: file, label: named.get(file, "") if file else ""})

    def unused(self) -> set[str]:
        spare = {"third"} if not self.second and not self.third else set()
        spare |= {"fourth"} if not self.third and not self.fourth else set()
        spare |= {label for label in LABELS if not getattr(self, label)}
        return (
            (super().unused() - {"column"}) | spare | ({"example"} if self.file else set(OVERLAYS))
        )
