"""The choice of loaded data. A link names a file, and never holds it."""

from typing import ClassVar

import param

from .base import State


class DataState(State):
    file = param.String("", label="Data")
    column = param.String("", label="Variable")
    weights = param.String("", label="Weights")
    burn_in = param.Number(None, bounds=(0, 1e12), label="Burn-in")
    low = param.Number(None, label="Lower bound")
    high = param.Number(None, label="Upper bound")
    period = param.Number(None, label="Period")
    split = param.String("", label="Split by")

    # These change the loaded run, on every page, so they are no part of one page's link.
    corrections = ("weights", "burn_in", "low", "high", "period", "split")
    derived: ClassVar[tuple[str, ...]] = corrections

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.file else {"column"})
