"""KL divergence between rows of cell masses."""

import numpy as np

from ..checks import Floats
from .blocks import Block, in_range

_SMALLEST_NORMAL = np.finfo(float).tiny
_FAR = 1e100


def _in_logs(p: Floats, q: Floats) -> Floats:
    """Slower, but safe where totals or ratios leave the range of floats."""
    scaled, totals = in_range((p, p.sum(axis=1)))
    shares = scaled / totals[:, None]
    log_q = np.log(q)
    log_q -= log_q.max(axis=1, keepdims=True)
    log_q -= np.log(np.exp(log_q).sum(axis=1, keepdims=True))
    return np.asarray(np.where(shares > 0, shares * (np.log(shares) - log_q), 0).sum(axis=1))


def divergences(first: Block, second: Block) -> Floats:
    (p, p_totals), (q, q_totals) = first, second
    ratios = p / q
    np.fmax(ratios, _SMALLEST_NORMAL, out=ratios)  # so that a cell with p = 0 adds nothing
    kl = np.einsum("ij,ij->i", p, np.log(ratios, out=ratios)) / p_totals
    kl += np.log(q_totals / p_totals)
    moderate = (np.minimum(p_totals, q_totals) > 1 / _FAR) & (np.maximum(p_totals, q_totals) < _FAR)
    doubtful = ~(moderate & np.isfinite(kl))
    if doubtful.any():
        infinite = (p_totals == 0) | ((q == 0) & (p > 0)).any(axis=1)
        doubtful &= ~infinite
        kl[infinite] = np.inf
        if doubtful.any():
            kl[doubtful] = _in_logs(p[doubtful], q[doubtful])
    return np.asarray(np.maximum(kl, 0))
