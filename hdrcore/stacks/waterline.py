"""The threshold of each row of cells."""

import math

import numpy as np

from ..checks import Floats

_FEW_CELLS = 32
_FEW_VALUES = 4_096


def _scan(falling: Floats, masses: Floats, targets: Floats) -> Floats:
    """The definition: add cells from the highest down until they hold the target."""
    running = masses.cumsum(axis=1)
    # Rounding can leave the whole sum short of the target; then every positive cell is in.
    last = (running < targets[:, None]).sum(axis=1)
    if last.max() == falling.shape[1]:
        last = np.minimum(last, np.count_nonzero(falling, axis=1) - 1)
    return falling[np.arange(len(falling)), last]


def _scan_in_groups(rising: Floats, totals: Floats, targets: Floats) -> Floats:
    """`_scan`, with the slow running sum taken over groups and then within one group."""
    frames, cells = rising.shape
    rows, width = np.arange(frames), 1 + math.isqrt(2 * cells)  # the two sums then cost alike
    spare = totals - targets
    running = np.add.reduceat(rising, np.arange(0, cells, width), axis=1).cumsum(axis=1)
    group = (running[:, :-1] <= spare[:, None]).sum(axis=1)
    spare = spare - np.where(group > 0, running[rows, group - 1], 0)
    columns = np.minimum(group[:, None] * width + np.arange(width), cells - 1)
    values = rising.take(columns + (rows * cells)[:, None])
    excess = values.cumsum(axis=1) - spare[:, None]
    first = (excess > 0).argmax(axis=1)
    cutoffs, margin = values[rows, first], excess[rows, first]
    # The two orders of addition round differently, so near a tie ask the definition.
    close = np.minimum(margin, cutoffs - margin) <= totals * (cells * 1e-15)
    if close.any():
        falling = rising[close, ::-1]
        cutoffs[close] = _scan(falling, falling, targets[close])
    return np.asarray(cutoffs)


def thresholds(
    rows: Floats, coverage: float, sizes: Floats | None = None, totals: Floats | None = None
) -> Floats:
    """The lowest value inside each row's HDR, or infinity for a row with no mass.

    Rows are finite and not negative. `sizes` are the lengths or areas of unequal cells.
    """
    if totals is None:
        totals = (rows if sizes is None else rows * sizes).sum(axis=1)
    targets = coverage * totals
    if sizes is not None:
        order = rows.argsort(axis=1)[:, ::-1]
        falling = np.take_along_axis(rows, order, axis=1)
        cutoffs = _scan(falling, falling * sizes[order], targets)
    elif rows.size <= _FEW_VALUES or rows.shape[1] <= _FEW_CELLS:
        falling = np.sort(rows, axis=1)[:, ::-1]
        cutoffs = _scan(falling, falling, targets)
    else:
        cutoffs = _scan_in_groups(np.sort(rows, axis=1), totals, targets)
    cutoffs[totals == 0] = np.inf
    return cutoffs
