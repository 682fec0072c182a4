"""A file's contents as named columns, before anything is known of what they mean."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cautions import Caution
from ..checks import Floats
from ..errors import InputError
from ..estimation import looks_like_chains, read_as_chains

CHAIN, INDEX = "chain", "(row names)"


@dataclass
class Columns:
    """`comments` come with the number of rows above them."""

    format: str
    numbers: dict[str, Floats]
    texts: dict[str, Any] = field(default_factory=dict)
    has_header: bool = True
    is_header_a_comment: bool = False
    is_markov: bool = False
    comments: list[tuple[int, str]] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)

    def __len__(self) -> int:
        return len(next(iter(self.numbers.values()), ()))


def distinct_names(headings: Sequence[str]) -> list[str]:
    """A first column with no name holds row names. A repeated name is numbered."""
    names, taken = [], Counter[str]()
    for number, heading in enumerate(headings, 1):
        name = heading.strip() or (INDEX if number == 1 < len(headings) else f"column {number}")
        while taken[name]:
            taken[name] += 1
            name = f"{name} ({taken[name]})"
        taken[name] += 1
        names.append(name)
    return names


def flattened(
    name: str, array: NDArray[Any], axes: Sequence[Sequence[Any]] = ()
) -> dict[str, Floats]:
    """One column for each element of a variable shaped (draws, ...), named as name[i, j]."""
    if array.ndim == 1:
        return {name: np.asarray(array, dtype=float)}
    axes = axes or [range(size) for size in array.shape[1:]]
    columns = np.ascontiguousarray(array.reshape(len(array), -1).T, dtype=float)
    places = (
        ", ".join(str(axis[i]) for axis, i in zip(axes, index, strict=True))
        for index in np.ndindex(array.shape[1:])
    )
    return dict(zip(distinct_names([f"{name}[{place}]" for place in places]), columns, strict=True))


def chain_numbers(chains: int, draws: int) -> Floats:
    return np.repeat(np.arange(chains, dtype=float), draws)


def from_array(array: NDArray[Any], format: str) -> Columns:
    """(n,), (n, variables), (chains, n), (chains, n, variables) or (n, chains, variables)."""
    if array.dtype.names:
        return from_arrays({name: array[name] for name in array.dtype.names}, format)
    if array.dtype.kind not in "biuf" or not array.size or not 1 <= array.ndim <= 3:
        raise InputError(
            f"Expected real numbers in 1 to 3 dimensions, not {array.dtype} shaped {array.shape}."
        )
    found = Columns(format, {})
    if array.ndim == 3 or looks_like_chains(array.shape):
        shape = array.shape
        array = array.swapaxes(0, 1) if shape[0] > shape[1] else array
        found.cautions.append(read_as_chains(shape, *array.shape[:2]))
        found.numbers[CHAIN], found.is_markov = chain_numbers(*array.shape[:2]), True
        array = array.reshape(-1, *array.shape[2:])
    table = np.ascontiguousarray(array.reshape(len(array), -1).T, dtype=float)
    found.numbers |= {f"x{number}": column for number, column in enumerate(table, 1)}
    return found


def from_arrays(arrays: Mapping[str, NDArray[Any]], format: str) -> Columns:
    """Named arrays that share their first axis, or their first two if those are chains by draws."""
    numeric = {
        name: a for name, a in arrays.items() if a.dtype.kind in "biuf" and a.ndim and a.size
    }
    if not numeric:
        raise InputError("There is no array of real numbers.")
    largest = max(numeric.values(), key=np.size)
    shape, found = largest.shape, Columns(format, {})
    has_column = any(array.shape == shape[:1] for array in numeric.values())
    has_chains = len(shape) > 2 or looks_like_chains(shape[:2])
    lead = shape[:2] if has_chains and not (has_column and shape[0] >= 20) else shape[:1]
    if len(lead) == 2:
        chains, draws = sorted(lead)
        found.cautions.append(read_as_chains(shape, chains, draws))
        found.numbers[CHAIN + "__"], found.is_markov = chain_numbers(chains, draws), True
    labels = next(
        (a for a in arrays.values() if a.dtype.kind in "US" and a.shape == shape[-1:] != lead), None
    )
    for name, array in arrays.items():
        if array is labels:
            continue
        if array.shape[: len(lead)] != lead or not array.size:
            found.cautions.append(
                Caution("layout", f"{name} was left out: its length differs from the rest.")
            )
            continue
        is_labelled = labels is not None and array is largest and array.ndim == len(lead) + 1
        if len(lead) == 2:
            array = (array.swapaxes(0, 1) if lead[0] > lead[1] else array).reshape(
                -1, *array.shape[2:]
            )
        if labels is not None and is_labelled:
            names = distinct_names(labels.astype(str).tolist())
            found.numbers |= dict(zip(names, flattened(name, array).values(), strict=True))
        elif name in numeric:
            found.numbers |= flattened(name, array)
        elif array.ndim == 1:
            found.texts[name] = array.astype(str).astype(object)
    return found
