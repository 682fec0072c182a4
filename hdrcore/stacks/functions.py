"""The three array functions. Their answers are those of statespacecheck 0.3.1.

Given Dask arrays, each returns a lazy one.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Bools, Floats, check_coverage
from .blocks import Block, as_stacks, fill, in_range
from .divergence import divergences
from .lazy import is_lazy, map_frames
from .waterline import thresholds


def _masks(block: Block, coverage: float) -> Bools:
    rows, totals = in_range(block)
    return rows >= thresholds(rows, coverage, totals=totals)[:, None]


def count_cells(masks: Bools) -> Floats:
    return np.asarray(np.bitwise_count(np.packbits(masks, axis=1)).sum(axis=1))


def overlaps(first: Bools, second: Bools) -> Floats:
    """Shared cells over the cells of the smaller mask, a row at a time; 0 if one is empty."""
    smaller = np.minimum(count_cells(first), count_cells(second))
    return count_cells(first & second) / np.maximum(smaller, 1)


def highest_density_region(distribution: ArrayLike, *, coverage: float = 0.95) -> Bools:
    """Mask the HDR of each frame of an array shaped (frames, *space) with equal cells.

    Ties at the threshold are all inside. NaN and infinite cells are walls. A frame with no mass
    has an empty mask.

    >>> highest_density_region([[1, 6, 3, np.nan]], coverage=0.8)
    array([[False,  True,  True, False]])
    """
    coverage = check_coverage(coverage)
    if is_lazy(distribution):
        return map_frames(
            partial(highest_density_region, coverage=coverage), [distribution], bool, True
        )
    stacks = as_stacks(distribution=distribution)
    shape = stacks[0].shape
    masks = np.empty((shape[0], math.prod(shape[1:])), dtype=bool)
    fill(masks, stacks, lambda _, block: _masks(block, coverage))
    return masks.reshape(shape)


def hpd_overlap(state_dist: ArrayLike, likelihood: ArrayLike, *, coverage: float = 0.95) -> Floats:
    """For each frame, the cells in both HDRs over the cells in the smaller one.

    A wall in either array is left out of both. A frame with no mass gives 0.

    >>> hpd_overlap([[5, 5, 0, 0]], [[0, 4, 4, 2]])
    array([0.5])
    """
    coverage = check_coverage(coverage)
    if is_lazy(state_dist) or is_lazy(likelihood):
        return map_frames(partial(hpd_overlap, coverage=coverage), [state_dist, likelihood], float)
    stacks = as_stacks(state_dist=state_dist, likelihood=likelihood)
    result = np.empty(len(stacks[0]))
    fill(result, stacks, lambda _, a, b: overlaps(_masks(a, coverage), _masks(b, coverage)))
    return result


def kl_divergence(state_dist: ArrayLike, likelihood: ArrayLike) -> Floats:
    """KL(state_dist ‖ likelihood) in nats for each frame, after normalising both.

    A wall in either array is left out of both. The result is infinite for a frame with no mass,
    or where the likelihood is zero under some of the state's mass.

    >>> kl_divergence([[1, 0]], [[1, 1]]).round(4)
    array([0.6931])
    """
    if is_lazy(state_dist) or is_lazy(likelihood):
        return map_frames(kl_divergence, [state_dist, likelihood], float)
    stacks = as_stacks(state_dist=state_dist, likelihood=likelihood)
    result = np.empty(len(stacks[0]))
    fill(result, stacks, lambda _, a, b: divergences(a, b))
    return result
