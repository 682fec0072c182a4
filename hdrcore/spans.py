"""Sets on a line, held as sorted, disjoint (low, high) rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .checks import Bools, Floats

NOTHING: Floats = np.empty((0, 2))


def from_cells(edges: Floats, inside: Bools) -> Floats:
    """Join neighbouring cells that are inside."""
    padded = np.concatenate(([False], inside, [False]))
    return edges[padded[1:] != padded[:-1]].reshape(-1, 2)


def length(spans: Floats) -> float:
    return float((spans[:, 1] - spans[:, 0]).sum())


def contain(spans: Floats, points: ArrayLike) -> Bools:
    """Say which points lie in a span, ends included."""
    at = np.asarray(points, dtype=float)
    return np.asarray(spans[:, 0].searchsorted(at, "right") > spans[:, 1].searchsorted(at, "left"))


def _combine(a: Floats, b: Floats, keep: Callable[[Bools, Bools], Bools]) -> Floats:
    cuts = np.sort(np.concatenate((a, b)), axis=None)  # a repeated cut makes a cell like the next
    if not cuts.size:
        return NOTHING
    starts = cuts[:-1]

    def covers(spans: Floats) -> Bools:
        lows, highs = np.sort(spans.T)
        return np.asarray(lows.searchsorted(starts, "right") > highs.searchsorted(starts, "right"))

    return from_cells(cuts, keep(covers(a), covers(b)))


def intersection(a: Floats, b: Floats) -> Floats:
    return _combine(a, b, np.logical_and)


def union(a: Floats, b: Floats = NOTHING) -> Floats:
    """Merge spans, which may be unsorted and may overlap."""
    return _combine(a, b, np.logical_or)


def difference(a: Floats, b: Floats) -> Floats:
    return _combine(a, b, np.greater)


def cut_circle(spans: Floats, start: float, period: float) -> Floats:
    """Lay arcs out on [start, start + period], splitting the one that crosses the cut."""
    turned = spans - np.floor((spans[:, :1] - start) / period) * period
    return intersection(
        np.concatenate((turned - period, turned)), np.array([[start, start + period]])
    )


def shared_length(a: Floats, b: Floats) -> Floats:
    """Length of the intersection for batches shaped (..., spans, 2)."""
    low = np.maximum(a[..., :, None, 0], b[..., None, :, 0])
    high = np.minimum(a[..., :, None, 1], b[..., None, :, 1])
    return np.asarray(np.maximum(high - low, 0).sum(axis=(-1, -2)))
