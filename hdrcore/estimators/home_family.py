"""A warp's home family alone: quick to fit, and the best answer when nothing speaks against it."""

import numpy as np

from ..checks import Floats
from .bins import FREEDOM_COST, Bins, Candidate, points_within
from .warps import Warp

_SMOOTH_TERMS = 8
_LARGEST_BUMP = 3.6  # standard errors


def _fits_well(design: Floats, counts: Floats, expected: Floats) -> bool:
    """Neyman's smooth test for a broad misfit, and a scan for a narrow one."""
    root = np.sqrt(expected)
    places = (expected.cumsum() / expected.sum() + np.linspace(0, 1, len(counts))) - 1
    waves = np.polynomial.legendre.legvander(places, _SMOOTH_TERMS + 2)[:, 3:]
    directions = np.linalg.qr(np.hstack((design, waves)) * root[:, None])[0][:, design.shape[1] :]
    gains = ((counts - expected) / root @ directions) ** 2
    if (gains - 2.5).cumsum().max() > 1.5:
        return False
    seen, due = (np.append(0, values.cumsum()) for values in (counts, expected))
    for window in (2, 5, 12):
        roots = [np.sqrt(total[window:] - total[:-window] + 0.375) for total in (seen, due)]
        if 2 * np.abs(roots[0] - roots[1]).max() > _LARGEST_BUMP:
            return False
    return True


def fit_home_family(bins: Bins, warp: Warp) -> Candidate | None:
    """None if the draws call for more."""
    edges, counts, exposure = bins.warped(warp)
    if len(bins.counts) < 30:
        return None

    def design_at(u: Floats) -> Floats:
        return np.column_stack((np.ones_like(u), u, u * u, *warp.terms(u)))

    widths = np.maximum(np.diff(edges), 1e-300)
    design, offset = design_at(edges[1:] - widths / 2), np.log(widths * exposure)
    expected = counts + 0.1
    response = np.log(expected) - offset
    for _ in range(5):
        root = np.sqrt(expected)
        coefficients = np.linalg.lstsq(design * root[:, None], response * root)[0]
        expected = np.exp((design @ coefficients + offset).clip(-30, 30))
        response = design @ coefficients + (counts / expected - 1).clip(-3, 3)
    if not _fits_well(design, counts, expected):
        return None
    u = points_within(edges)
    curve = bins.curve(warp.inverse(u), design_at(u) @ coefficients - warp.log_stretch(u))
    deviance = 2 * float(expected.sum() - counts @ np.log(expected))
    return Candidate(curve, deviance + FREEDOM_COST * len(coefficients), len(coefficients))
