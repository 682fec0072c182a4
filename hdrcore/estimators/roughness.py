"""Poisson regression with a roughness penalty whose strength varies along the axis.

Each local roughness has a normal prior. Its variance is estimated from the roughness nearby, by
the fixed-point rule of MacKay (1992), so that a spike does not make the rest of the curve wiggly.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ..checks import Floats

_TUNING_ROUNDS, _MOST_ROUNDS = 14, 60
_NEARBY = 0.05  # the share of the axis over which roughness is pooled
_SHARED = 0.1  # the pull of the whole axis on each local variance
_CAUTION = 1.5  # above 1, doubtful detail is smoothed away
_OVERSTEP = 1.5  # the plain rule converges slowly


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    log_likelihood: float
    degrees_of_freedom: float


def _inverse(matrix: Floats) -> Floats:
    scale = 1 / np.sqrt(matrix.diagonal() + 1e-9)
    balanced = matrix * scale * scale[:, None]
    balanced.flat[:: len(matrix) + 1] += 1e-12
    factor, failed = lapack.dpotrf(balanced, lower=True)
    if failed:
        return np.linalg.pinv(balanced, hermitian=True) * scale * scale[:, None]
    root = lapack.dtrtri(factor, lower=True)[0] * scale
    return root.T @ root


def _neighbourhoods(count: int, circular: bool) -> Floats:
    distance = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    if circular:
        distance = np.minimum(distance, count - distance)
    return np.exp(-0.5 * (distance / max(1.5, _NEARBY * count)) ** 2)


def _retuned(variances: Floats, squares: Floats, used: Floats, nearby: Floats) -> Floats:
    """`used` is the share of a degree of freedom that the data take from each prior."""
    overall = np.exp(used @ np.log(variances) / used.sum())
    pull = _SHARED * min(1, (nearby @ used).mean())
    wanted = (nearby @ squares + pull * overall) / (_CAUTION * nearby @ used + pull)
    return (variances * (wanted / variances) ** _OVERSTEP).clip(1e-7, 1e4)


def fit_counts(
    design: Floats, offset: Floats, counts: Floats, roughness: Floats, circular: bool = False
) -> Fit:
    """Fit log E[counts] = offset + design @ coefficients, with roughness @ coefficients small."""
    nearby = _neighbourhoods(len(roughness), circular)
    variances: Floats = np.ones(len(roughness))

    def evaluate(coefficients: Floats) -> tuple[float, Floats, float]:
        predictor = np.minimum(offset + design @ coefficients, 50)
        expected = np.exp(predictor)
        likelihood = float(counts @ predictor - expected.sum())
        cost = float((roughness @ coefficients) ** 2 @ (0.5 / variances))
        return likelihood - cost, expected, likelihood

    # Start from a least-squares fit to the log counts.
    padded = counts + 0.25 * min(1, counts.mean())
    weighted = design.T * padded
    covariance = _inverse(weighted @ design + roughness.T @ roughness)
    coefficients = covariance @ (weighted @ (np.log(padded) - offset))
    freedom, tuned = 0.0, False
    for turn in range(_MOST_ROUNDS):
        value, expected, _ = evaluate(coefficients)
        penalty = (roughness.T / variances) @ roughness
        covariance = _inverse((design.T * expected) @ design + penalty)
        gradient = design.T @ (counts - expected) - penalty @ coefficients
        step = covariance @ gradient
        converged = step @ gradient < 0.02
        for _ in range(0 if converged else 12):
            if evaluate(coefficients + step)[0] >= value:
                break
            step /= 3
        coefficients = coefficients + step
        used = np.maximum(1 - ((roughness @ covariance) * roughness).sum(axis=1) / variances, 1e-12)
        before, freedom = freedom, float(used.sum())
        tuned = tuned or turn >= _TUNING_ROUNDS or (turn > 2 and abs(before - freedom) < 0.01)
        if tuned and converged:
            break
        if turn and not tuned:
            variances = _retuned(variances, (roughness @ coefficients) ** 2, used, nearby)
    return Fit(coefficients, evaluate(coefficients)[2], freedom + design.shape[1] - len(roughness))
