"""Cutting stacks into clean blocks, and spreading the blocks over the cores."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..checks import Floats, real_array
from ..errors import InputError

_BLOCK_VALUES = 2**17
_MOST_THREADS = 4
_SMALLEST_NORMAL = np.finfo(float).tiny

Block = tuple[Floats, Floats]  # rows of cells, and each row's total


def as_stacks(**named: ArrayLike) -> list[NDArray[Any]]:
    stacks = [real_array(values, name) for name, values in named.items()]
    for name, stack in zip(named, stacks, strict=True):
        if stack.ndim < 2 or 0 in stack.shape[1:]:
            raise InputError(
                f"{name} must be shaped (frames, *space) with at least one cell, not "
                f"{stack.shape}. For a single frame, pass {name}[None]."
            )
    if stacks[0].shape != stacks[-1].shape:
        raise InputError(
            f"{' and '.join(named)} must have the same shape, "
            f"not {stacks[0].shape} and {stacks[-1].shape}."
        )
    return stacks


def clean(parts: list[NDArray[Any]]) -> list[Block]:
    """Flatten each part to float rows, with a wall in any part set to zero in all of them."""
    rows = [np.ascontiguousarray(part, dtype=float).reshape(len(part), -1) for part in parts]
    lowest = [part.min() for part in rows]
    totals = [] if math.isnan(sum(lowest)) else [part.sum(axis=1) for part in rows]
    if not (totals and math.isfinite(sum(lowest) + sum(total.max() for total in totals))):
        is_open = np.isfinite(rows[0])
        for part in rows[1:]:
            is_open &= np.isfinite(part)
        rows = [np.where(is_open, part, 0.0) for part in rows]
        lowest, totals = [part.min() for part in rows], [part.sum(axis=1) for part in rows]
    if min(lowest) < 0:
        raise InputError(
            f"Densities must not be negative, but one is {min(lowest):g}. If they are "
            "logarithms, subtract each frame's maximum and take np.exp."
        )
    return list(zip(rows, totals, strict=True))


def in_range(block: Block) -> Block:
    """Rescale, by a power of two, the rows whose total overflows or is subnormal."""
    rows, totals = block
    if totals.min() >= _SMALLEST_NORMAL and totals.max() < np.inf:
        return block
    powers = np.where(np.isinf(totals), -1000, 1000 * ((totals > 0) & (totals < _SMALLEST_NORMAL)))
    if not powers.any():
        return block
    rows = np.ldexp(rows, powers[:, None])
    return rows, rows.sum(axis=1)


def fill(
    output: NDArray[Any], stacks: list[NDArray[Any]], work: Callable[..., NDArray[Any]]
) -> None:
    """Set each stretch of `output` to `work(stretch, *blocks)`, with one block from each stack."""
    frames = len(output)
    stride = max(1, _BLOCK_VALUES // math.prod(stacks[0].shape[1:]))

    def run(starts: range) -> None:
        with np.errstate(all="ignore"):
            for start in starts:
                part = slice(start, start + stride)
                output[part] = work(part, *clean([stack[part] for stack in stacks]))

    starts = range(0, frames, stride)
    # Frames too large for a block are taken one at a time, to keep memory down.
    if len(starts) < 4 or stacks[0][0].size > 4 * _BLOCK_VALUES:
        run(starts)
        return
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(run, [starts[first::threads] for first in range(threads)]))
