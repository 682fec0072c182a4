"""Checking weights, and what they are worth."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import Floats, real_array
from .errors import InputError

# Beside the heaviest draw, these cannot change any digit of a result.
NEGLIGIBLE = 1e-15


def check_weights(
    weights: ArrayLike | None, log_weights: ArrayLike | None, count: int
) -> Floats | None:
    """Weights scaled to a maximum of 1, with NaN where one is missing; None if all are equal."""
    if weights is not None and log_weights is not None:
        raise InputError("Give weights or log_weights, not both.")
    given, name = (log_weights, "log_weights") if weights is None else (weights, "weights")
    if given is None:
        return None
    values = np.asarray(real_array(given, name), dtype=float).ravel()
    if len(values) != count:
        raise InputError(f"{name} needs one entry a draw: it has {len(values):,} for {count:,}.")
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    if highest == np.inf:
        raise InputError(f"{name} must not be infinite, but entry {np.nanargmax(values)} is.")
    if weights is not None and lowest < 0:
        raise InputError(
            f"weights must not be negative, but entry {np.nanargmin(values)} is {lowest:g}. "
            "If they are logarithms, pass them as log_weights."
        )
    if not highest > (-np.inf if weights is None else 0):
        raise InputError(f"{name} gives no draw any weight.")
    if lowest == highest and not np.isnan(values).any():
        return None
    return np.exp(values - highest) if weights is None else values / highest


def effective_count(weights: Floats) -> float:
    """Kish's effective size: how many equal weights would be as precise."""
    return float(weights.sum() ** 2 / (weights @ weights))
