"""A part of a space that knows its pieces, size and mass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import spans
from .checks import Bools, Floats


@dataclass(frozen=True, eq=False)
class Region(ABC):
    """`masses` has one entry a piece; `threshold` is the density at the waterline."""

    masses: Floats
    threshold: float

    @property
    def mass(self) -> float:
        """The probability inside. Ties and whole cells can put it above the coverage asked for."""
        return float(self.masses.sum())

    @property
    @abstractmethod
    def size(self) -> float:
        """Total length or area. For counts, the number of values."""

    @abstractmethod
    def contains(self, points: ArrayLike) -> Bools:
        """Say which points are inside, edges included."""


@dataclass(frozen=True, eq=False)
class Region1D(Region):
    """Pieces of a line or a circle.

    `intervals` is shaped (pieces, 2), from left to right. For counts, `step` is their spacing and
    an interval names the first and last value inside. On a circle, an arc that crosses the cut is
    one interval whose high end lies past it.
    """

    intervals: Floats
    step: float = 0.0
    period: float | None = None

    @property
    def footprint(self) -> Floats:
        """The intervals as drawn and measured: each count takes up one step."""
        return self.intervals + np.array([-0.5, 0.5]) * self.step

    @cached_property
    def size(self) -> float:
        return spans.length(self.footprint)

    def contains(self, points: ArrayLike) -> Bools:
        at = np.asarray(points, dtype=float)
        if self.period and len(self.intervals):
            start = self.intervals[0, 0]
            at = at - np.floor((at - start) / self.period) * self.period
        return spans.contain(self.intervals, at)

    def laid_out(self, start: float) -> Floats:
        """The footprint on an axis that begins at `start`, which matters only on a circle."""
        if self.period:
            return spans.cut_circle(self.footprint, start, self.period)
        return self.footprint
