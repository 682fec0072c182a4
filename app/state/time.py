"""The state of the page that follows a recording through time."""

from typing import Any

import param

from hdrcore.recordings.arrangement import Choice

from .shared import CoverageState

EXAMPLES = {"Simulated track": "track", "Simulated arena": "arena"}
ORDERS = {"Start": "start", "Duration": "duration", "Lowest": "lowest", "Mean": "mean"}


class TimeState(CoverageState):
    file = param.String("", label="Data")
    example = param.Selector(objects=EXAMPLES, label="Example")
    prediction = param.String("", label="Prediction")
    likelihood = param.String("", label="Likelihood")
    discrete_state = param.String("", label="State")
    frame: Any = param.Integer(None, bounds=(0, 10**10), label="Frame")
    start: Any = param.Number(None, label="View from")
    end: Any = param.Number(None, label="View to")
    threshold = param.Number(0.3, bounds=(0, 1), label="Episode threshold")
    shortest = param.Number(0.0, bounds=(0, 1e12), label="Minimum duration")
    order = param.Selector(objects=ORDERS, default="duration", label="Sort episodes")

    def choice(self) -> Choice:
        return Choice(self.prediction, self.likelihood, self.discrete_state)

    def store(self, name: str, value: Any) -> None:
        super().store(name, value)
        if name in ("file", "example"):
            self.restore(dict.fromkeys(("prediction", "likelihood", "discrete_state"), ""))
            self.restore({"frame": None, "start": None, "end": None, "shortest": 0.0})

    def unused(self) -> set[str]:
        return super().unused() | {"levels"} | ({"example"} if self.file else set())
