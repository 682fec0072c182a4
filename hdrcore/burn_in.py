"""Finding the unconverged start of a Markov chain.

The second half of the chain stands for convergence. A column has a transient if it starts far
outside that half's range, or if its opening stretch is further off than any later one could be by
chance. The burn-in lasts until every such column has first crossed the half's median.
"""

from collections.abc import Sequence

import numpy as np

from .checks import Bools, Floats

MOST_WATCHED = 40
_FEWEST = 20
_MOST_COMPARED = 4_000
_FEWEST_WALKERS = 8
_FAR_OFF = 6  # standard deviations of a stretch's mean


def _starts_outside(opening: Floats, later: Floats) -> Bools:
    """`later` is sorted. One odd draw counts only if it is very far off, since tails have those."""
    low, median, high = (later[:, [index]] for index in (0, later.shape[1] // 2, -1))
    reach = np.where(opening > median, high - median, median - low) + 0.05 * (high - low)
    first, second, third = (np.abs(opening - median) / reach).T
    is_lasting = np.minimum(first, np.minimum(second, third)) > 1.3
    return np.asarray(is_lasting | ((first > 10) & (second > 0.7)) | (first > 50))


def _opens_off_centre(series: Floats, later: Floats) -> Bools:
    margin, half = later.shape[1] // 500, series.shape[1] // 2
    scores = series.clip(later[:, [margin]], later[:, [-1 - margin]])
    scores -= scores[:, half:].mean(axis=1, keepdims=True)
    scores /= scores[:, half:].std(axis=1, keepdims=True)
    found = np.zeros(len(series), dtype=bool)
    for length in (4**power for power in range(1, 6) if 12 * 4**power <= half):
        means = (
            scores[:, -(half // length) * length :].reshape(len(series), -1, length).mean(axis=2)
        )
        spread = np.maximum(means.std(axis=1), length**-0.5)
        found |= np.abs(scores[:, :length].mean(axis=1)) > _FAR_OFF * spread
    return found


def _settles_at(columns: Sequence[Floats]) -> int:
    half, stride = len(columns[0]) // 2, 1 + len(columns[0]) // _MOST_COMPARED
    series = np.array([column[::stride] for column in columns])
    ending = series[:, series.shape[1] // 2 :]
    later = np.sort(ending, axis=1)
    with np.errstate(all="ignore"):
        drifting = _starts_outside(np.array([column[:3] for column in columns]), later)
        drifting |= _opens_off_centre(series, later)
        drifting &= np.isfinite(later).all(axis=1) & ((np.diff(ending) > 0).mean(axis=1) < 0.95)
        cuts = [0]
        for index in np.flatnonzero(drifting).tolist():
            sides = np.sign(columns[index][:half] - np.median(later[index]))
            crossed = sides != sides[0]
            cuts.append(int(crossed.argmax()) if crossed.any() else half)
    return max(cuts)


def find_burn_in(chains: Sequence[Sequence[Floats]]) -> list[int]:
    """Rows to drop from each chain, which is given as its columns; at most half of it."""
    if len(chains) >= _FEWEST_WALKERS and len({len(chain[0]) for chain in chains}) == 1:
        # An ensemble may start in a tight ball, which only its spread shows.
        with np.errstate(all="ignore"):
            across = zip(*chains, strict=True)
            summary = [f(walkers, axis=0) for walkers in across for f in (np.mean, np.std)]
        return find_burn_in([summary]) * len(chains)
    return [_settles_at(chain) if len(chain[0]) >= _FEWEST else 0 for chain in chains]


def plain_transient(columns: Sequence[Floats]) -> int:
    """Rows that look like a burn-in beyond doubt, in a table that may be no chain at all."""
    cut, half = find_burn_in([columns])[0], len(columns[0]) // 2
    if not _FEWEST <= cut < half // 2:
        return 0
    openings = ((np.median(one[: cut // 4]), one[half:]) for one in columns)
    return cut * any(start < later.min() or start > later.max() for start, later in openings)
