"""Uneven bins for one group of draws, in units of its spread about its median."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..checks import Floats
from ..densities.curve import Curve
from ..draws import Draws
from .edges import Edge
from .warps import Warp

BINS_A_PIECE = 4
# What a degree of freedom must earn in deviance: between AIC and BIC at the usual sizes.
FREEDOM_COST = 4.0
_MOST_PIECES = 72
_TAIL_BINS = np.array([0.25, 0.55, 0.9, 1.4, 2.1, 3, 4.5, 7])  # in e-folds of the tail


@dataclass(frozen=True, eq=False)
class Candidate:
    """A fitted curve and its penalised deviance, by which candidates are compared."""

    curve: Curve
    score: float
    degrees_of_freedom: float


def spline_pieces(effective_size: float) -> int:
    return int(np.clip(3.4 * effective_size**0.3, 4, _MOST_PIECES))


@dataclass(frozen=True, eq=False)
class Bins:
    """`counts` are effective draws. A bin expects its mass times its `exposure`, at most 1."""

    edges: Floats
    counts: Floats
    exposure: Floats
    ends: tuple[Edge, Edge]

    def _tail(self, warp: Warp, side: int) -> Floats:
        """Edges of empty bins past the last draw, from the inside out."""
        edge, outward = self.ends[side], 2 * side - 1
        if edge.is_wall:
            return np.empty(0)
        with np.errstate(all="ignore"):
            end, limit = warp.forward(np.array([edge.position, edge.limit]))
        spacings = np.abs(np.diff(warp.forward(edge.nearest[:9])))
        reach = _TAIL_BINS * np.clip(
            np.mean(spacings * np.arange(1, len(spacings) + 1)), 1e-9, None
        )
        reach, room = reach * min(1, warp.longest_tail / reach[-1]), outward * (limit - end)
        if room < reach[-1]:
            reach = np.append(reach[reach < 0.9 * room], room)
        return end + outward * reach[reach > 0]

    def warped(self, warp: Warp) -> tuple[Floats, Floats, Floats]:
        """Edges, counts and exposure on the warped axis, with empty bins along each tail."""
        below, above = self._tail(warp, 0), self._tail(warp, 1)
        edges = np.concatenate((below[::-1], warp.forward(self.edges), above))
        added = len(below), len(above)
        return edges, np.pad(self.counts, added), np.pad(self.exposure, added, "edge")

    def curve(self, x: Floats, log_heights: Floats) -> Curve:
        """End exactly on each wall, and never rise past the last draw."""
        below, above = x.searchsorted(self.edges[[0, -1]])
        for tail in (log_heights[: below + 1][::-1], log_heights[max(above - 1, 0) :]):
            np.minimum.accumulate(tail, out=tail)
        for index, edge in zip((0, -1), self.ends, strict=True):
            x[index] = edge.position if edge.is_wall else x[index]
        return Curve(x, np.exp(log_heights - log_heights.max()))


def points_within(edges: Floats) -> Floats:
    """Three a bin, and more in a wide one, where straight lines would add mass."""
    each = np.ceil(np.diff(edges) / 0.2).clip(3, 30).astype(np.intp)
    places = np.interp(np.arange(each.sum()) + 0.5, np.append(0, each.cumsum()), edges)
    return np.concatenate((edges[:1], places, edges[-1:]))


def _edges(draws: Draws, low: float, high: float, centre: float, scale: float) -> Floats:
    """Even in a blend of rank, for peaks; log rank, for tails; and distance, for valleys."""
    size = max(draws.effective_size, 4)
    count, depth = BINS_A_PIECE * spline_pieces(size), np.log(size)
    ranks = np.union1d(expit(np.linspace(-depth, depth, count)), np.linspace(0, 1, 4 * count))
    ranks = ranks[(ranks >= expit(-depth)) & (ranks <= expit(depth))]
    x = np.concatenate(([low], draws.spread_quantile(ranks).clip(low, high), [high]))
    logits = np.concatenate(([-depth - 1], np.log(ranks / (1 - ranks)), [depth + 1]))
    distance = np.arcsinh((x - centre) / scale)
    blend = (
        0.4 * np.concatenate(([0], ranks, [1]))
        + 0.2 * logits / np.ptp(logits)
        + 0.4 * distance / np.ptp(distance)
    )
    inner = draws.between_values(np.interp(np.linspace(blend[0], blend[-1], count + 1), blend, x))
    inner = inner[1:-1][(inner[1:-1] > low) & (inner[1:-1] < high)]
    return np.unique(np.concatenate(([low], inner, [high])))


def make_bins(draws: Draws, ends: tuple[Edge, Edge]) -> tuple[Bins, float, float]:
    """The bins, and the centre and scale that turn them back into the draws' units."""
    low, high = ends[0].position, ends[1].position
    first, centre, last = draws.spread_quantile([0.16, 0.5, 0.84])
    scale = max((last - first) / 2, 1e-9 * (high - low))
    edges = _edges(draws, low, high, centre, scale)
    standard = (edges - centre) / scale
    # Slivers, as at a pole, would vanish in rounding.
    kept = np.append(True, np.diff(standard) > 1e-11 * np.maximum(1, np.abs(standard[1:])))
    kept[np.flatnonzero(kept)[-1]], kept[[0, -1]] = False, True
    lower, upper = (
        Edge(
            *(
                (at - centre) / scale
                for at in (edge.position, edge.limit, edge.nearest.clip(low, high))
            )
        )
        for edge in ends
    )
    exposure = draws.reliability(edges[kept])
    counts = draws.masses(edges[kept]).clip(0) * max(draws.effective_size, 2) * exposure
    return Bins(standard[kept], counts, exposure, (lower, upper)), float(centre), float(scale)
