"""Local maxima of tabulated curves."""

import numpy as np

from ..checks import Floats, Ints


def local_maxima(heights: Floats) -> Ints:
    """An end can be one, and a flat top counts once, at its middle.

    >>> local_maxima(np.array([3, 1, 2, 2, 2, 0]))
    array([0, 3])
    """
    steps = np.diff(heights, prepend=-np.inf, append=-np.inf)
    moving = np.flatnonzero(steps)
    tops = np.flatnonzero((steps[moving[:-1]] > 0) & (steps[moving[1:]] < 0))
    return (moving[tops] + moving[tops + 1] - 1) // 2


def excess_masses(x: Floats, heights: Floats, peaks: Ints) -> tuple[Floats, Floats]:
    """For each peak, the mass above the pass that leads to a higher one, and that pass's height."""
    widths, masses, passes = np.gradient(x), np.empty(len(peaks)), np.empty(len(peaks))
    for index, peak in enumerate(peaks):
        before, after = heights[:peak][::-1], heights[peak + 1 :]
        higher = (before >= heights[peak] * (1 + 1e-12), after > heights[peak] * (1 + 1e-12))
        lows = [
            side[: up.argmax() + 1].min()
            for side, up in zip((before, after), higher, strict=True)
            if up.any()
        ]
        level = passes[index] = max(lows, default=0.0)
        left, right = (int(np.append(side <= level, True).argmax()) for side in (before, after))
        above = slice(peak - left, peak + 1 + right)
        masses[index] = (heights[above] - level) @ widths[above]
    return masses, passes
