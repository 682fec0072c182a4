"""Validation at the public boundary. Code behind it trusts its arguments."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[Any]  # of floats; numpy's stubs cannot keep track of their width
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]

# The masses within one and two standard deviations of a normal's mean.
ONE_SIGMA, TWO_SIGMA = math.erf(1 / math.sqrt(2)), math.erf(2 / math.sqrt(2))


def check_coverage(coverage: float) -> float:
    if np.ndim(coverage) or isinstance(coverage, str):
        raise InputError(f"coverage must be one number, not {coverage!r}.")
    if not 0 < coverage < 1:
        hint = f" For {coverage:g}%, pass {coverage / 100:g}." if 1 < coverage < 100 else ""
        raise InputError(f"coverage must lie strictly between 0 and 1, not {coverage}.{hint}")
    return float(coverage)


def real_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """Return a numeric array, without copying one that already is."""
    parts = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(part, np.ma.MaskedArray) for part in parts):
        raise InputError(f"{name} is a masked array. Pass {name}.filled(np.nan) instead.")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError(f"{name} holds complex numbers; it must be real.")
        return array if array.dtype.kind in "biuf" else array.astype(float)
    except ValueError as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from error


def vector(values: ArrayLike, name: str, *, finite: bool = True) -> Floats:
    """Return a non-empty 1D float array that the caller's later edits cannot reach."""
    array = np.array(real_array(values, name), dtype=float, ndmin=1)
    if array.ndim != 1 or not array.size:
        raise InputError(f"{name} must be a non-empty list of numbers, not shape {array.shape}.")
    if finite and not np.isfinite(array).all():
        index = np.isfinite(array).argmin()
        raise InputError(f"{name} must be finite, but {name}[{index}] is {array[index]}.")
    return array


def check_positive(value: Any, name: str) -> float:
    if not (isinstance(value, int | float | np.number) and 0 < value < np.inf):
        raise InputError(f"{name} must be a positive number, not {value!r}.")
    return float(value)
