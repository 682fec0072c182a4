"""Finding the unconverged start of a Markov chain.

The second half of the chain stands for convergence. A column has a transient if it starts far
outside that half's range, or if its opening stretch is further off than any later one could be by
chance. The burn-in lasts until every such column has first crossed the half's median.
"""

import numpy as np
from scipy.special import ndtri

from .checks import Floats

_FEWEST = 20
_MOST_WATCHED = 40
_MOST_REFERENCE = 20_000
_FEWEST_WALKERS = 8
_FAR_OFF = 6  # standard deviations of a stretch's mean


def _opens_far_off(series: Floats, later: Floats) -> bool:
    reference = np.sort(later)
    median, low, high = reference[len(reference) // 2], reference[0], reference[-1]
    if low == high:
        return bool(series[0] != low)
    reach = np.where(series[:3] > median, high - median, median - low) + 0.05 * (high - low)
    distance = np.abs(series[:3] - median) / reach
    if distance.min() > 1.3 or (distance[0] > 10 and distance[1] > 0.7) or distance[0] > 50:
        return True
    ranks = (reference.searchsorted(series) + reference.searchsorted(series, "right") + 1) / 2
    scores = ndtri(ranks / (len(reference) + 1))
    for length in (4**power for power in range(1, 10) if 24 * 4**power <= len(series)):
        means = scores[len(scores) % length :].reshape(-1, length).mean(axis=1)
        if abs(scores[:length].mean()) > _FAR_OFF * max(
            means[len(means) // 2 :].std(), length**-0.5
        ):
            return True
    return False


def _settles_at(column: Floats) -> int:
    half = len(column) // 2
    stride = max(1, half // _MOST_REFERENCE)
    series = column[::stride]
    later = series[len(series) // 2 :]
    if not np.isfinite(later).all() or (np.diff(later) > 0).mean() > 0.95:
        return 0
    if np.isnan(series).any() or not (
        _opens_far_off(series, later)
        or stride > 1
        and _opens_far_off(np.append(column[:3], later[:20]), later)
    ):
        return 0
    sides = np.sign(column[:half] - np.median(later))
    crossed = sides != sides[0]
    return int(crossed.argmax()) if crossed.any() else half


def find_burn_in(chains: list[Floats]) -> list[int]:
    """Rows to drop from each chain, given as (draws, columns); at most half of it."""
    watched = [chain[:, :_MOST_WATCHED] for chain in chains]
    lengths = set(map(len, chains))
    if len(chains) >= _FEWEST_WALKERS and len(lengths) == 1:
        # An ensemble may start in a tight ball, which only its spread shows.
        with np.errstate(invalid="ignore"):
            summary = np.hstack((np.mean(watched, axis=0), np.std(watched, axis=0)))
        return find_burn_in([summary]) * len(chains)
    return [max(map(_settles_at, chain.T)) if len(chain) >= _FEWEST else 0 for chain in watched]
