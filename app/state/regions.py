"""The state of the page on one distribution and its waterline."""

import math
from typing import Any

import param

from hdrcore.densities.line import Density1D

from .family import FamilyState
from .shared import SHAPES, WALL_DEFAULTS, SpaceState, peak_values


class RegionsState(SpaceState, FamilyState):
    threshold = param.Number(0.0, bounds=(0, 1e9), label="Threshold")
    drops = param.Selector(
        objects={"None": 0, "1": 1, "100": 100, "1,000": 1000}, label="Drop draws"
    )

    derived = ("threshold",)
    opening_preset = "70/30 peaks"
    presets = {
        **{name: {**peak_values("m", *rows), **rest} for name, (rows, rest) in SHAPES.items()},
        "Skewed": {"family": "gamma"},
        "Peak at a bound": {"family": "exponential"},
        "Heavy tails": {"family": "student", "student_df": 1, "coverage": 80},
        "Counts": {"family": "poisson", "coverage": 90},
        "Angles": {"family": "vonmises", "coverage": 90},
    }

    def density(self) -> Density1D:
        return self.space_over(self.window()).place(self.formula())

    def store(self, name: str, value: Any) -> None:
        if name == "threshold":
            low, high = self.declared()["coverage"].bounds
            # Rounded down, or a grid would take one more cell to make up the difference.
            percent = math.floor(self.density().region_above(value).mass * 1e9 - 1e-3) / 1e7
            self.coverage = min(max(percent, low), high)
            return
        super().store(name, value)
        if name == "family":
            low, high = self.window()
            for wall, percent in WALL_DEFAULTS.items():
                setattr(self, wall, round(low + (high - low) * percent / 100, 3))
