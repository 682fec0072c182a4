"""pandas, xarray and ArviZ objects, known by what they can do so that none need be imported."""

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..cautions import Caution
from ..checks import real_array
from ..errors import InputError
from ..estimation import looks_like_chains
from ..samples import Samples
from .columns import (
    CHAIN,
    Columns,
    chain_numbers,
    distinct_names,
    flattened,
    from_array,
    from_arrays,
)
from .limits import LOCAL
from .meaning import interpret


def from_frame(frame: Any, format: str) -> Columns:
    if any(name in ("chain", "draw") for name in frame.index.names):
        frame = frame.reset_index()
    found = Columns(format, {})
    for name, (_, column) in zip(
        distinct_names([*map(str, frame.columns)]), frame.items(), strict=True
    ):
        if column.dtype == object:
            column = column.infer_objects()
        if column.dtype.kind in "biuf":
            found.numbers[name] = column.to_numpy(dtype=float, na_value=np.nan)
        elif column.dtype == "category":
            levels = np.array([*map(str, column.cat.categories), ""], dtype=object)
            found.texts[name] = levels[column.cat.codes]
        else:
            found.texts[name] = np.array([*map(str, column)], dtype=object)
    return found


def from_dataset(data: Any, most_columns: int = LOCAL.columns) -> Columns:
    drawn = [name for name in ("chain", "draw") if name in data.dims]
    drawn = (
        drawn
        if "draw" in drawn
        else [name for name in ("sample", "samples", "index") if name in data.dims]
    )
    drawn = drawn or (list(data.dims) if len(data.dims) == 1 else [])
    if not drawn:
        raise InputError(
            f"There is no draw or sample dimension among {', '.join(map(str, data.dims))}."
        )
    found = Columns("ArviZ" if "draw" in drawn else "xarray", {}, is_markov="draw" in drawn)
    if len(drawn) == 2:
        found.numbers[CHAIN + "__"] = chain_numbers(*(data.sizes[name] for name in drawn))
    for name, variable in data.data_vars.items():
        if (
            not set(drawn) <= set(variable.dims)
            or variable.dtype.kind not in "biuf"
            or not variable.size
        ):
            found.cautions.append(
                Caution("layout", f"{name} was left out: it does not hold draws.")
            )
            continue
        variable = variable.transpose(*drawn, ...)
        shape = variable.shape[len(drawn) :]
        if len(found.numbers) + math.prod(shape) > most_columns:
            raise InputError(
                f"With {name} there are more than the limit of {most_columns:,} columns."
            )
        axes = [variable[axis].values for axis in variable.dims[len(drawn) :]]
        found.numbers |= flattened(str(name), variable.values.reshape(-1, *shape), axes)
    return found


def has_named_variables(data: Any) -> bool:
    """Whether this is several variables, and not the draws of one."""
    if isinstance(data, Samples | Mapping | str | os.PathLike) or hasattr(data, "columns"):
        return True
    if "draw" in getattr(data, "dims", ()):
        return bool(set(data.dims) - {"chain", "draw"})
    shape: tuple[int, ...] = getattr(data, "shape", ())
    return len(shape) == 3 or len(shape) == 2 and shape[1] > 1 and not looks_like_chains(shape)


def to_columns(data: Any) -> Columns:
    if hasattr(data, "to_frame"):
        data = data.to_frame(data.name or "x")
    if hasattr(data, "columns") and hasattr(data, "index"):
        return from_frame(data, "DataFrame")
    if (
        isinstance(data, Mapping)
        and "posterior" in data
        and hasattr(data["posterior"], "data_vars")
    ):
        data = data["posterior"]
    if hasattr(data, "dims") and not hasattr(data, "data_vars") and "draw" in data.dims:
        data = data.to_dataset(name=data.name or "x")
    if hasattr(data, "data_vars"):
        return from_dataset(data)
    if isinstance(data, Mapping):
        return from_arrays(
            {str(name): np.asarray(values) for name, values in data.items()}, "Arrays"
        )
    return from_array(
        data if isinstance(data, np.ndarray) and data.dtype.names else real_array(data, "draws"),
        "Array",
    )


def as_samples(data: Any) -> Samples:
    """An object in memory is taken as it is, with no burn-in dropped."""
    if isinstance(data, str | os.PathLike):
        raise InputError("This is a file name. Read the file first, with read_samples.")
    if (
        isinstance(data, np.ndarray)
        and data.dtype == float
        and data.ndim == 2
        and len(data) >= data.shape[1] > 0
        and not np.ma.isMaskedArray(data)
    ):
        # The usual large input, which needs no copy.
        names = [f"x{number}" for number in range(1, data.shape[1] + 1)]
        return Samples(names, data, np.broadcast_to(1.0, len(data)), np.broadcast_to(0, len(data)))
    return data if isinstance(data, Samples) else interpret(to_columns(data), "draws").samples(0)
