"""Dask-backed stacks stay lazy, and each of their chunks goes through the ordinary code."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..errors import InputError


def is_lazy(stack: Any) -> bool:
    """True for a Dask array, or an xarray object that wraps one."""
    return hasattr(stack, "__dask_graph__") and stack.__dask_graph__() is not None


def map_frames(
    function: Callable[..., Any], stacks: Sequence[Any], dtype: Any, keeps_space: bool = False
) -> Any:
    import dask.array as da

    arrays = [da.asarray(stack.data if hasattr(stack, "dims") else stack) for stack in stacks]
    if arrays[0].ndim < 2 or arrays[0].shape != arrays[-1].shape:
        raise InputError(
            f"Stacks must have one shape (frames, *space), not {[a.shape for a in arrays]}."
        )
    space = list(range(1, arrays[0].ndim))
    is_whole = all(len(arrays[0].chunks[axis]) == 1 for axis in space)
    first = arrays[0] if is_whole else arrays[0].rechunk({0: "auto", **dict.fromkeys(space, -1)})
    meta = np.empty((0,) * (first.ndim if keeps_space else 1), dtype)
    others = (array.rechunk(first.chunks) for array in arrays[1:])
    return da.map_blocks(
        function, first, *others, meta=meta, drop_axis=[] if keeps_space else space
    )
