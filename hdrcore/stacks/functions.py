"""The three array functions. Their answers are those of statespacecheck 0.3.1."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Bools, Floats, check_coverage
from .blocks import Block, as_stacks, fill, in_range
from .divergence import divergences
from .waterline import thresholds


def _masks(block: Block, coverage: float) -> Bools:
    rows, totals = in_range(block)
    return rows >= thresholds(rows, coverage, totals=totals)[:, None]


def _count(masks: Bools) -> Floats:
    return np.asarray(np.bitwise_count(np.packbits(masks, axis=1)).sum(axis=1))


def overlaps(first: Bools, second: Bools) -> Floats:
    """Shared cells over the cells of the smaller mask, a row at a time; 0 if one is empty."""
    smaller = np.minimum(_count(first), _count(second))
    return _count(first & second) / np.maximum(smaller, 1)


def highest_density_region(distribution: ArrayLike, *, coverage: float = 0.95) -> Bools:
    """Mask the HDR of each frame of an array shaped (frames, *space) with equal cells.

    Ties at the threshold are all inside. NaN and infinite cells are walls. A frame with no mass
    has an empty mask.

    >>> highest_density_region([[1, 6, 3, np.nan]], coverage=0.8)
    array([[False,  True,  True, False]])
    """
    coverage = check_coverage(coverage)
    stacks = as_stacks(distribution=distribution)
    shape = stacks[0].shape
    masks = np.empty((shape[0], math.prod(shape[1:])), dtype=bool)
    fill(masks, stacks, lambda block: _masks(block, coverage))
    return masks.reshape(shape)


def hpd_overlap(state_dist: ArrayLike, likelihood: ArrayLike, *, coverage: float = 0.95) -> Floats:
    """For each frame, the cells in both HDRs over the cells in the smaller one.

    A wall in either array is left out of both. A frame with no mass gives 0.

    >>> hpd_overlap([[5, 5, 0, 0]], [[0, 4, 4, 2]])
    array([0.5])
    """
    coverage = check_coverage(coverage)
    stacks = as_stacks(state_dist=state_dist, likelihood=likelihood)
    result = np.empty(len(stacks[0]))
    fill(result, stacks, lambda a, b: overlaps(_masks(a, coverage), _masks(b, coverage)))
    return result


def kl_divergence(state_dist: ArrayLike, likelihood: ArrayLike) -> Floats:
    """KL(state_dist ‖ likelihood) in nats for each frame, after normalising both.

    A wall in either array is left out of both. The result is infinite for a frame with no mass,
    or where the likelihood is zero under some of the state's mass.

    >>> kl_divergence([[1, 0]], [[1, 1]]).round(4)
    array([0.6931])
    """
    stacks = as_stacks(state_dist=state_dist, likelihood=likelihood)
    result = np.empty(len(stacks[0]))
    fill(result, stacks, divergences)
    return result
