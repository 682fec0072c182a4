"""Adaptive integration of a vectorised function between known knots.

scipy's `quad` and `cubature` take one stretch at a time, which is too slow for a slider.
"""

from collections.abc import Callable

import numpy as np

from .checks import Floats

# Lobatto nodes reach (almost) to a cell's ends, so a kink near one cannot hide from both rules.
_COARSE_NODES = np.array([-1 + 1e-9, -((3 / 7) ** 0.5), 0, (3 / 7) ** 0.5, 1 - 1e-9])
_COARSE_WEIGHTS = np.array([9, 49, 64, 49, 9]) / 90
_FINE_NODES, _FINE_WEIGHTS = np.polynomial.legendre.leggauss(6)
_NODES = np.concatenate((_COARSE_NODES, _FINE_NODES))
_SPLIT = np.linspace(0, 1, 9)
_MOST_ROUNDS, _MOST_CELLS = 8, 2_000


def integrate(
    function: Callable[[Floats], Floats], knots: Floats, support: tuple[float, float]
) -> float:
    """Integrate over the knots, which must reach far into any unbounded tail of `support`.

    A tail that still contributes at its last knots diverges, and gives infinity.
    """
    low, high = knots[:-1], knots[1:]
    total = 0.0
    for turn in range(_MOST_ROUNDS):
        half = (high - low) / 2
        with np.errstate(all="ignore"):
            values = function((low + half)[:, None] + half[:, None] * _NODES)
            fine = np.where(half > 0, values[:, 5:] @ _FINE_WEIGHTS * half, 0)
            error = np.abs(values[:, :5] @ _COARSE_WEIGHTS * half - fine)
        if turn == 0:
            scale = max(1.0, float(np.abs(fine).sum()))
            tails = np.abs(fine[[0, -1]])[np.isinf(support)]
            if not np.isfinite(scale) or (tails > 1e-4 * scale).any():
                return np.inf
        rough = error > 1e-10 * scale
        if turn == _MOST_ROUNDS - 1 or not 0 < rough.sum() <= _MOST_CELLS:
            break
        total += fine[~rough].sum()
        cuts = low[rough, None] + (high - low)[rough, None] * _SPLIT
        low, high = cuts[:, :-1].ravel(), cuts[:, 1:].ravel()
    return float(total + fine.sum())
