"""Where a page's draws come from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import param

from hdrcore import estimate
from hdrcore.checks import Floats
from hdrcore.densities.line import Density1D
from hdrcore.estimation import estimate_logs, estimate_variable
from hdrcore.estimators.method import Method

from .base import WholeRatio
from .data import DataState
from .family import FamilyState


@dataclass(frozen=True)
class Source:
    """Sources with equal keys give the same draws. `options` go to `estimate`."""

    key: tuple[Any, ...]
    label: str = field(compare=False)
    draws: Callable[[], Floats] = field(compare=False)
    options: dict[str, Any] = field(compare=False, default_factory=dict)
    truth: Density1D | None = field(compare=False, default=None)
    run: Any = field(compare=False, default=None)

    def estimate(self, method: Method | None = None, in_logs: bool = False) -> Density1D:
        fit = estimate_logs if in_logs else estimate
        if self.run:
            return estimate_variable(self.run.samples, self.key[1], fit, method=method)
        return fit(self.draws(), method=method, **self.options)

    def worth(self, density: Density1D) -> float:
        """In independent draws. Chains are worth their ESS, which counts their disagreement."""
        if self.run and self.run.samples.order == "markov":
            return float(np.nan_to_num(self.run.samples.diagnostics(self.key[1]).ess, nan=1))
        return density.effective_size or 1


def simulated(truth: Density1D, count: int, seed: int, shift: float = 0.0) -> Source:
    return Source(
        (truth, count, seed, shift),
        f"{count:,} simulated draws",
        lambda: truth.draw(count, np.random.default_rng(seed)) + shift,
        {"period": truth.period},
        None if shift else truth,
    )


class SourceState(FamilyState, DataState):
    count = WholeRatio(2_000, bounds=(2, 1_000_000), softbounds=(10, 1_000_000), label="Draws")
    seed = param.Integer(1, bounds=(0, 2**31), softbounds=(1, 100), label="Seed")

    def simulation(self) -> Source:
        return simulated(self.formula(), self.count, self.seed)

    def unused(self) -> set[str]:
        return super().unused() | (
            {"count", "seed", *FamilyState.declared()} if self.file else set()
        )

    def mean_limits(self, key: str) -> dict[str, tuple[float, float]]:
        """Sliders for the means close in on a mixture that would be lost on the usual track."""
        used = range(1, getattr(self, f"{key}_peaks") + 1)
        is_small = min(getattr(self, f"{key}{number}_mean") for number in used) < 0
        return {f"{key}{number}_mean": (-20, 20) if is_small else (0, 100) for number in used}
