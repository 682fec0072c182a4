"""The state of the page that counts modes."""

from typing import Any

import param

from .base import Ratio, WholeRatio
from .shared import CoverageState, peak_values
from .source import SourceState

_THREE = peak_values("m", (-1.6, 1.3, 0.35), (4.6, 1.5, 0.4), (14, 2, 0.25))


class ModesState(CoverageState, SourceState):
    bins: Any = WholeRatio(60, bounds=(2, 1000), softbounds=(5, 500), label="Bins")
    bandwidth: Any = Ratio(None, bounds=(1e-300, 1e300), softbounds=(0.1, 10), label="Bandwidth")
    components = param.Integer(50, bounds=(1, 100), label="Components")
    concentration = Ratio(1.0, bounds=(0.01, 100), softbounds=(0.05, 20), label="Concentration")

    opening_preset = "Three modes"
    presets = {
        "Three modes": _THREE | {"coverage": 90},
        "Three modes, few draws": _THREE | {"count": 60, "coverage": 90},
        "A shallow valley": peak_values("m", (-1, 0.75, 0.5), (1, 0.75, 0.5)) | {"count": 600},
        "One skewed mode": {"family": "lognormal", "count": 1000},
        "A flat top": {"family": "uniform"},
        "Heavy tails": {"family": "student", "student_df": 1},
        "Modes at the bounds": {"family": "beta", "beta_a": 0.5, "beta_b": 0.5, "coverage": 50},
    }

    def store(self, name: str, value: object) -> None:
        super().store(name, value)
        if name in ("family", "file", "column"):
            self.bandwidth = None  # it is in the units of the old draws

    def unused(self) -> set[str]:
        return super().unused() | {"levels"}
