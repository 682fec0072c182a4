"""The choice of estimator."""

import param

from hdrcore import Histogram, Kernel
from hdrcore.estimators.method import Method

from .base import Ratio, State, WholeRatio


class MethodState(State):
    method = param.Selector(
        objects={"Automatic": "automatic", "Kernel": "kernel", "Histogram": "histogram"},
        label="Method",
    )
    bins = WholeRatio(50, bounds=(2, 1000), softbounds=(5, 500), label="Bins")
    smoothing = param.Number(0.0, bounds=(0, 50), softbounds=(0, 8), label="Smoothing")
    bandwidth = Ratio(1.0, bounds=(0.05, 20), softbounds=(0.1, 10), label="Bandwidth")

    def estimator(self) -> Method | None:
        if self.method == "histogram":
            return Histogram(self.bins, self.smoothing)
        return Kernel(adjust=self.bandwidth) if self.method == "kernel" else None

    def unused(self) -> set[str]:
        owners = {"smoothing": "histogram", "bandwidth": "kernel"}
        return super().unused() | {name for name, method in owners.items() if method != self.method}
