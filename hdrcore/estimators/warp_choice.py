"""Picking the warp whose home family is nearest the draws."""

from itertools import product

import numpy as np

from ..checks import Floats
from .bins import Bins
from .warps import SETTING_COST, Asinh, Log, Logit, Warp

_COARSE_BINS = 48


def _offsets(bins: Bins, side: int) -> Floats:
    """Distances past the last draw at which a log scale might start."""
    edge = bins.ends[side]
    spacing = np.abs(edge.nearest[:5] - edge.nearest[0])
    nearest = spacing[1] / 10 if edge.is_wall else spacing[-1] / 2
    return np.geomspace(np.clip(nearest, 1e-12 * max(abs(edge.position), 1), 1), 4, 10)


def _misfits(warps: list[Warp], bins: Bins) -> Floats:
    """The deviance of each warp's home family, after three steps of reweighted least squares."""
    kept = np.unique(np.linspace(0, len(bins.counts), _COARSE_BINS + 1).round().astype(int))
    counts, x = np.add.reduceat(bins.counts / bins.exposure, kept[:-1]), bins.edges[kept]
    edges = np.array([warp.forward(x) for warp in warps])
    widths = np.maximum(np.diff(edges), 1e-300)
    u, offset = edges[:, 1:] - widths / 2, np.log(widths)
    terms = np.array([warp.terms(row)[0] for warp, row in zip(warps, u, strict=True)])
    design = np.stack((np.ones_like(u), u, u * u, terms), axis=1)
    design /= np.abs(design).max(axis=2, keepdims=True) + 1e-300
    expected = np.tile(counts + 0.3, (len(warps), 1))
    response = np.log(expected) - offset
    for _ in range(3):
        weighted = design * expected[:, None]
        normal = weighted @ design.transpose(0, 2, 1)
        normal += (1e-11 * normal + 1e-200) * np.eye(4)
        predictor = (np.linalg.solve(normal, weighted @ response[..., None]) * design).sum(axis=1)
        expected = np.exp((predictor + offset).clip(-30, 30))
        response = predictor + (counts / expected - 1).clip(-3, 3)
    return 2 * (expected - counts * np.log(expected)).sum(axis=1)


def best_warp(bins: Bins) -> Warp:
    lows, highs = bins.edges[0] - _offsets(bins, 0), bins.edges[-1] + _offsets(bins, 1)
    warps: list[Warp] = [
        *(Log(origin, 1) for origin in lows),
        *(Log(origin, -1) for origin in highs),
        *(Logit(low, high) for low, high in product(lows[::3], highs[::3])),
        *(Asinh(scale) for scale in (0.15, 0.3, 0.5, 0.8, 1.3, 2)),
    ]
    costs = SETTING_COST * np.array([warp.settings for warp in warps])
    return warps[(_misfits(warps, bins) + costs).argmin()]
