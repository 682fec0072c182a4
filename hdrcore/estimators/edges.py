"""Where the draws end, and whether they end at a wall or in a tail."""

import math
from dataclasses import dataclass

import numpy as np

from ..checks import Floats
from ..draws import Draws

_MOST_SPACINGS = 30
_TAIL_PRIOR = 1.5  # log odds; a tail is the safer guess for a handful of draws


@dataclass(frozen=True)
class Edge:
    """A wall is at `position`. A tail starts there and may run on as far as `limit`.

    `nearest` holds the outermost quantiles, one effective draw apart, from the outside in.
    """

    position: float
    limit: float
    nearest: Floats

    @property
    def is_wall(self) -> bool:
        return self.position == self.limit


def _roundest(inner: float, outer: float) -> float:
    """The number with the fewest digits between the two, as near to `inner` as can be."""
    if inner * outer <= 0:
        return 0.0
    for power in range(math.ceil(math.log10(abs(inner))), -320, -1):
        rounding = math.floor if outer < inner else math.ceil
        candidate = float(f"{rounding(inner / 10.0**power)}e{power}")
        if min(inner, outer) <= candidate <= max(inner, outer):
            return candidate
        if 10.0**power < abs(inner) * 1e-15:
            break
    return inner


def _ends_at_a_wall(nearest: Floats) -> bool:
    """Spacings shrink as 1/rank on the way in from a tail, but not from a wall."""
    spacings = np.abs(np.diff(nearest))
    if len(spacings) < 4 or not spacings.any():
        return False
    ranks = np.arange(1, len(spacings) + 1)
    for_tail = np.log(ranks).sum() - len(ranks) * np.log((ranks @ spacings) / spacings.sum())
    return bool(for_tail + _TAIL_PRIOR < 0)


def _find_edge(draws: Draws, side: int) -> Edge:
    """`side` is 0 for the low end and 1 for the high."""
    outward, declared = 2 * side - 1, draws.bounds[side]
    size = max(draws.effective_size, 4)
    count = int(np.clip(size / 3, 2, _MOST_SPACINGS))
    tail = (np.arange(count + 1) + 0.5) / size
    nearest = draws.spread_quantile(1 - tail if side else tail)
    outer = slice(None, -count - 2, -1) if side else slice(count + 1)
    if (
        draws.weights is not None
        and not draws.rounded
        and len(draws) > 2 * count
        and draws.weights[outer].mean() * size > 1
    ):
        nearest = draws.values[outer]  # each outweighs an effective draw, and would pass for a pole
    # Draws of next to no weight say nothing about where the mass ends.
    last = float(draws.quantile(abs(side - 1e-3 / size)))
    spacing = max(abs(nearest[min(count, 8)] - nearest[0]) / min(count, 8), 0)
    if _ends_at_a_wall(nearest) or last == declared:
        if abs(declared - last) <= 10 * spacing + draws.step:
            return Edge(declared, declared, nearest)
        # At a pole, spacings grow fast on the way in, and the wall is nearer than they suggest.
        reach = min(6 * spacing, 30 * abs(nearest[2] - nearest[0]))
        wall = last if draws.rounded else _roundest(last, last + outward * reach)
        if wall not in (0, 1) and abs(wall - last) > spacing:
            wall = _roundest(last, last + outward * min(spacing, reach))
        return Edge(wall, wall, nearest)
    # Draws that all keep to one side of zero, or within the unit interval, are taken to mean it.
    low, high = draws.values[[0, -1]]
    limits = [declared]
    if outward * last < 0 or last == 0:
        limits.append(0.0)
    if side and 0 <= low < 0.9 and high <= 1:
        limits.append(1.0)
    limit = min(limits) if side else max(limits)
    position = last + outward * draws.step / 2
    return Edge(min(position, limit) if side else max(position, limit), limit, nearest)


def find_edges(draws: Draws) -> tuple[Edge, Edge]:
    return _find_edge(draws, 0), _find_edge(draws, 1)
