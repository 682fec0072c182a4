"""The state of the triangle page."""

from typing import Any

import param

from .base import Names, Numbers, WholeRatio
from .data import DataState
from .method import MethodState
from .shared import LEVELS, CoverageState

OVERLAYS = ("second", "third", "fourth")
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

    def unused(self) -> set[str]:
        spare = {"third"} if not self.second and not self.third else set()
        spare |= {"fourth"} if not self.third and not self.fourth else set()
        return (
            (super().unused() - {"column"}) | spare | ({"example"} if self.file else set(OVERLAYS))
        )
