"""A density as a table of points joined by straight lines, and its level sets."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..checks import Floats, Ints

# Heights this close are one height: rounding must not cut a flat top into pieces.
TIE = 1 - 1e-12


@dataclass(frozen=True, eq=False)
class Profile:
    """Height and cumulative mass at rising `x`. A repeated x is a jump in height."""

    x: Floats
    height: Floats
    cumulative: Floats

    def merged(self, other: "Profile") -> "Profile":
        x = np.concatenate((self.x, other.x))
        order = x.argsort(kind="stable")
        return Profile(
            x[order],
            np.concatenate((self.height, other.height))[order],
            np.concatenate((self.cumulative, other.cumulative))[order],
        )

    @cached_property
    def _waterlines(self) -> tuple[Floats, dict[int, float]]:
        """The heights in order, and the mass above each one that a search has tried."""
        return np.sort(self.height[self.height > 0]), {}

    def threshold(self, coverage: float) -> float:
        """The highest waterline with at least `coverage` above it."""
        left, right = self.height[:-1], self.height[1:]
        low = np.minimum(left, right)
        rise = np.maximum(np.abs(right - left), 5e-324)
        masses = self.cumulative[1:] - self.cumulative[:-1]
        levels, tried = self._waterlines

        def mass_above(level: float) -> float:
            submerged = np.minimum(np.maximum(level - low, 0), rise) / rise
            return float((1 - submerged) @ masses)

        def is_too_high(index: int) -> bool:
            if index not in tried:
                tried[index] = mass_above(levels[index])
            return tried[index] < coverage

        dry = bisect_left(range(len(levels)), True, key=is_too_high)
        if dry in (0, len(levels)):
            return float(levels[max(dry - 1, 0)] * TIE)
        # Mass is linear between tabulated heights, but may jump at the lower one (a flat top).
        lower, upper = levels[dry - 1], levels[dry]
        middle = (lower + upper) / 2
        at_upper = tried[dry]
        gain = mass_above(middle) - at_upper
        drop = (upper - middle) * (coverage - at_upper) / gain if gain > 0 else np.inf
        return float(max(upper - drop, lower) * TIE)

    def crossings(self, threshold: float) -> tuple[Floats, Floats]:
        """The ends of the pieces at or above `threshold`, and the width of the cell each is in."""
        above = np.concatenate(([False], self.height >= threshold, [False]))
        after = np.flatnonzero(above[1:] != above[:-1])
        left, right = np.maximum(after - 1, 0), np.minimum(after, len(self.x) - 1)
        rise = self.height[right] - self.height[left]
        share = (threshold - self.height[left]) / np.where(rise == 0, np.inf, rise)
        widths = self.x[right] - self.x[left]
        return self.x[left] + share * widths, widths

    def turns(self) -> tuple[Ints, Floats]:
        """Interior peaks and valleys: their indices, and +1 for a peak or -1 for a valley."""
        rise = self.height[1:] - self.height[:-1]
        moving = np.flatnonzero(np.abs(rise) > (1 - TIE) * self.height[1:])
        direction = np.sign(rise[moving])
        turning = np.flatnonzero(direction[1:] != direction[:-1])
        return (moving[turning] + 1 + moving[turning + 1]) // 2, direction[turning]

    def level_sets(self, thresholds: Floats) -> Floats:
        """Each peak's stretch above each threshold, shaped (thresholds, peaks, 2).

        Neighbours meet at their valley, and a submerged peak has no length.
        """
        indices, kinds = self.turns()
        borders = [0, *indices[kinds < 0], len(self.x) - 1]
        ends = []
        for start, stop in zip(borders, borders[1:], strict=False):
            x, height = self.x[start : stop + 1], self.height[start : stop + 1]
            top = int(height.argmax())
            ends.append(np.interp(thresholds, height[: top + 1], x[: top + 1]))
            ends.append(np.interp(thresholds, height[top:][::-1], x[top:][::-1]))
        return np.stack(ends, axis=-1).reshape(len(thresholds), -1, 2)
