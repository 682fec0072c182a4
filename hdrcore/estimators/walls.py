"""Corrections to a fitted curve where it meets a wall."""

import numpy as np

from ..densities.curve import Curve
from .bins import Bins


def filled_at_poles(curve: Curve, bins: Bins) -> Curve:
    """Give the bin at a wall its own mass, where a pole is too sharp for the curve to."""
    heights, size = curve.heights.copy(), bins.counts.sum()
    for edge, index in zip(bins.ends, (0, -1), strict=True):
        low, high = bins.edges[[0, 1] if index == 0 else [-2, -1]]
        fitted, seen = np.diff(curve.cdf([low, high]))[0], max(bins.counts[index] / size, 0)
        if (
            edge.is_wall
            and seen < 1 > fitted > 0
            and abs(seen - fitted) * size > 4 * np.sqrt(seen * size) > 20
        ):
            heights[(curve.x >= low) & (curve.x <= high)] *= (
                seen / (1 - seen) * (1 - fitted) / fitted
            )
    return Curve(curve.x, heights)


def levelled_at_walls(curve: Curve, bins: Bins) -> Curve:
    """Remove a dip or a spike against a wall, if it is no more than chance would make."""
    heights, size = curve.heights.copy(), bins.counts.sum()
    for edge, inward in zip(bins.ends, (slice(None), slice(None, None, -1)), strict=True):
        x, near = curve.x[inward], heights[inward]
        for _ in range(2 if edge.is_wall else 0):  # a spike can hide a dip
            rising = np.diff(near) > 0
            turn = int((rising != rising[0]).argmax())
            mass = abs(np.diff(curve.cdf(x[[0, turn]]))[0])
            change = size * (near[turn] * abs(x[turn] - x[0]) - mass)
            if (
                not turn
                or mass > 0.2
                or change**2 > (size * mass if rising[0] else 4 * size * mass + 4)
            ):
                break
            near[:turn] = near[turn] * np.linspace(1.001 if rising[0] else 0.999, 1, turn + 1)[:-1]
            if rising[0]:
                break
    return Curve(curve.x, heights)
