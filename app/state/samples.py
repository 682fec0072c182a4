"""The state of the page that estimates a region from draws."""

import param

from .method import MethodState
from .shared import (
    LEVELS,
    CoverageState,
    declare_mixture,
    mixture_of,
    peak_values,
    peaks,
    spare_peaks,
)
from .source import Source, SourceState, simulated

_TWO_PEAKS = peak_values("m", (-2, 1, 0.6), (2, 1, 0.4))
_SIGMAS = {"coverage": LEVELS["68.3"], "levels": ["95.4"]}

SECOND_SETS = {"none": "None", "shifted": "Fresh draws, shifted", "mixture": "A normal mixture"}


class SamplesState(CoverageState, MethodState, SourceState):
    axis = param.Selector(
        objects={"Linear": "linear", "Log": "log", "Fit in logs": "logs"}, label="Axis"
    )
    errors = param.Boolean(False, label="Monte Carlo errors")
    second = param.String("none", label="Second set")  # one of SECOND_SETS, or a run's name
    second_column = param.String("", label="Second variable")
    shift = param.Number(0.0, bounds=(-1e6, 1e6), label="Shift")

    opening_preset = "Two peaks"
    presets = {
        "Two peaks": _TWO_PEAKS | _SIGMAS,
        "Beta": {"family": "beta", **_SIGMAS},
        "Peak at a bound": {"family": "exponential"},
        "Heavy tails": {"family": "student", "student_df": 1, "coverage": 80},
        "Many decades": {"family": "lognormal", "lognormal_sd": 2, "coverage": 90, "axis": "log"},
        "Counts": {"family": "poisson", "coverage": 90},
        "Angles": {"family": "vonmises", "coverage": 90},
        "Too few draws": _TWO_PEAKS | {"count": 40, "coverage": 90},
        "Too many bins": {"family": "beta", "method": "histogram", "bins": 200, **_SIGMAS},
        "Two sets": {"family": "gamma", "second": "shifted", "shift": 1.5},
    }

    def second_simulation(self) -> Source | None:
        if self.second == "mixture":
            return simulated(mixture_of(peaks(self, "b")), self.count, self.seed + 1)
        if self.second == "shifted" and not self.file:
            return simulated(self.formula(), self.count, self.seed + 1, self.shift)
        return None

    def unused(self) -> set[str]:
        used = {
            "shift": self.second == "shifted" and not self.file,
            "second_column": self.second not in SECOND_SETS,
            "b_peaks": self.second == "mixture",
        }
        spare = spare_peaks("b", self.b_peaks if used["b_peaks"] else 0)
        return super().unused() | spare | {name for name, is_used in used.items() if not is_used}


declare_mixture(SamplesState, "b", "B", (-1.0, 4.0, 8.0, -6.0, 12.0))
