"""The log density as a penalised cubic spline on a warped axis."""

import numpy as np

from ..checks import Floats
from .bins import FREEDOM_COST, Bins, Candidate, points_within, spline_pieces
from .roughness import fit_counts
from .warps import SETTING_COST, Warp


def _knots(joints: Floats, circular: bool) -> Floats:
    if circular:
        period = joints[-1] - joints[0]
        return np.concatenate((joints[-4:-1] - period, joints, joints[1:4] + period))
    outward, (first, last) = np.arange(1, 4), np.diff(joints)[[0, -1]]
    return np.concatenate((joints[0] - first * outward[::-1], joints, joints[-1] + last * outward))


def _third_derivative(knots: Floats) -> Floats:
    """Rows that turn coefficients into the third derivative on each piece, made unit-free."""
    rows = np.eye(len(knots) - 4)
    for degree in (3, 2, 1):
        inner = knots[4 - degree : len(knots) - 4 + degree]
        rows = degree * np.diff(rows, axis=0) / (inner[degree:] - inner[:-degree])[:, None]
    length, nearby = np.diff(knots[3:-3]), (knots[5:-2] - knots[2:-5]) / 3
    # Halfway between smoothing by distance and smoothing by the number of draws.
    return rows * (np.sqrt(length / nearby) * (nearby * np.median(nearby)) ** 1.5)[:, None]


def fit_spline(bins: Bins, warp: Warp, circular: bool = False) -> Candidate:
    """On a circle the bins span one turn, and the von Mises family is at home."""
    from scipy.interpolate import BSpline  # slow to import, and formulas never need it

    inner, (edges, counts, exposure) = warp.forward(bins.edges), bins.warped(warp)
    widths = np.maximum(np.diff(edges), 1e-300)
    pieces = max(min(spline_pieces(counts.sum()), len(bins.counts) // 2), 4 if circular else 1)
    joints = np.interp(np.linspace(0, len(inner) - 1, pieces + 1), np.arange(len(inner)), inner)
    joints[[0, -1]] = edges[[0, -1]]
    knots = _knots(joints, circular)
    sharing = np.eye(pieces)[np.arange(pieces + 3) % pieces] if circular else np.eye(pieces + 3)

    def terms(u: Floats) -> Floats:
        angle = 2 * np.pi * u / (edges[-1] - edges[0])
        columns = [np.cos(angle), np.sin(angle)] if circular else warp.terms(u)
        return np.reshape(columns, (-1, len(u))).T

    middles = edges[:-1] + widths / 2
    design = np.hstack((BSpline.construct_fast(knots, sharing, 3)(middles), terms(middles)))
    roughness, splined = np.zeros((pieces, design.shape[1])), sharing.shape[1]
    roughness[:, :splined] = _third_derivative(knots) @ sharing
    fit = fit_counts(design, np.log(widths * exposure), counts, roughness, circular)

    u = points_within(edges)
    log_heights = BSpline.construct_fast(knots, sharing @ fit.coefficients[:splined], 3)(u)
    log_heights += terms(u) @ fit.coefficients[splined:] - warp.log_stretch(u)
    cost = FREEDOM_COST * fit.degrees_of_freedom + SETTING_COST * warp.settings
    curve = bins.curve(warp.inverse(u), log_heights)
    return Candidate(curve, cost - 2 * fit.log_likelihood, fit.degrees_of_freedom)
