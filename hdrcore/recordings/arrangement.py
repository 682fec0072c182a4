"""Working out which of a file's arrays are the stacks, and what their axes mean."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..checks import Floats, Ints
from ..errors import InputError
from ..io.variables import Stored
from .recording import Recording, Stack

Variables = Mapping[str, Stored]
AUTOMATIC, NONE = "", "none"
DECODER_WORDS = re.compile(
    r"predict|prior|state_dist|one_step|like?(lihood)?($|[_\d])|posterior", re.IGNORECASE
)
_MOST_CELLS = 2**21
_TIMES = ("time", "times", "t", "timestamps")
_AXES = (
    ("position", "positions", "x_position", "x", "position_bins", "bin_centers"),
    ("y_position", "y"),
)
_TRUTHS = ("true_position", "actual_position", "true_pos", "position", "linear_position")


@dataclass(frozen=True)
class Choice:
    """Names of variables, AUTOMATIC, or NONE. `state` is one discrete state, or all combined."""

    prediction: str = AUTOMATIC
    likelihood: str = AUTOMATIC
    state: str = ""


def stack_names(variables: Variables) -> list[str]:
    def is_stack(name: str, variable: Stored) -> bool:
        is_other = (
            name.lower() in _TRUTHS
            or "state_prob" in name
            or "time" not in (variable.dims or ["time"])
        )
        sizes = [size for size in variable.shape if size > 1]
        is_shaped = 2 <= len(variable.shape) <= 3 + ("state" in variable.dims) and len(sizes) >= 2
        return variable.is_numeric and is_shaped and not is_other and 0 not in variable.shape

    return [name for name, variable in variables.items() if is_stack(name, variable)]


def _pick(variables: Variables, choice: Choice, notes: list[str]) -> list[str]:
    names = stack_names(variables)
    if not names:
        raise InputError("There is no stack shaped (time, position) or (time, x, y).")

    def named(pattern: str) -> str | None:
        return next((name for name in names if re.search(pattern, name, re.IGNORECASE)), None)

    likelihood, prediction = named(r"lik|^ll$"), named(r"predict|prior|state_dist|one_step")
    largest = max((variables[name].shape for name in names), key=math.prod)
    unnamed = [
        name
        for name in names
        if not DECODER_WORDS.search(name)
        and name != likelihood
        and variables[name].shape == largest
    ]
    prediction = prediction or (unnamed.pop(0) if unnamed else None)
    likelihood = likelihood or (unnamed[0] if unnamed else None)
    chosen = [
        given or found
        for given, found in ((choice.prediction, prediction), (choice.likelihood, likelihood))
    ]
    for name in chosen:
        if name not in (*names, NONE, None):
            raise InputError(f"There is no stack called {name!r}. There are: {', '.join(names)}.")
    taken = [name for name in chosen if name and name != NONE] or [named("acausal") or names[0]]
    if len(taken) == 1:
        notes.append(
            f"{taken[0]} is shown alone: overlap needs both a prediction and a likelihood."
        )
    else:
        notes.append(f"The prediction is {taken[0]}, and the likelihood is {taken[1]}.")
        if "posterior" in taken[0] and "predict" not in taken[0]:
            notes.append(
                "A posterior has seen the likelihood, so it overlaps more than a prediction."
            )
    return taken


def _vector(variables: Variables, names: tuple[str, ...], *shape: int) -> Floats | None:
    for wanted in names:
        for name, variable in variables.items():
            if (
                name.lower() == wanted
                and math.prod(variable.shape) == math.prod(shape)
                and shape[0] in variable.shape
            ):
                values = variable.whole()
                return (values if values.shape[0] == shape[0] else values.T).reshape(shape)
    return None


def _order(variable: Stored, variables: Variables) -> list[int]:
    """The stored axes as time, then state if there is one, then space."""
    axes = list(range(len(variable.shape)))
    if variable.dims:
        ranks = {"time": 0, "state": 1, "x_position": 2, "x": 2}
        return sorted(axes, key=lambda axis: ranks.get(variable.dims[axis], 3))
    first, last = (_vector(variables, _TIMES, variable.shape[axis]) is not None for axis in (0, -1))
    return [axes[-1], *axes[:-1]] if last and not first else axes


def _space(
    variables: Variables, dims: list[str], shape: list[int]
) -> tuple[list[Floats], Ints | None, list[str]]:
    """Cell centres, then for each stored bin its cell and its state, if bins are not just cells."""
    states: list[str] = []
    if "state" in dims:
        labels = variables["state"].whole() if "state" in variables else range(shape[0])
        states, dims, shape = (
            np.repeat([*map(str, labels)], math.prod(shape[1:])).tolist(),
            dims[1:],
            shape[1:],
        )
    if dims == ["state_bins"]:  # non_local_detector lists each state's cells in turn
        found = [
            along for names in _AXES if (along := _vector(variables, names, shape[0])) is not None
        ]
        if not found or "state" not in variables:
            raise InputError("state_bins has no state and position coordinates.")
        coordinates, states = np.array(found, dtype=float), [*map(str, variables["state"].whole())]
    else:
        centres = [
            _vector(variables, (*dims[i : i + 1], *_AXES[i]), size) for i, size in enumerate(shape)
        ]
        axes = [
            np.arange(size) if along is None else along
            for along, size in zip(centres, shape, strict=True)
        ]
        if not states and all((np.diff(along) > 0).all() for along in axes):
            return [along.astype(float) for along in axes], None, []
        coordinates = np.array(
            [grid.ravel() for grid in np.meshgrid(*axes, indexing="ij")], dtype=float
        )
        coordinates = np.tile(coordinates, max(1, len(states) // coordinates.shape[1]))
    placed = np.isfinite(coordinates).all(axis=0)
    axes = [np.unique(along[placed]) for along in coordinates]
    if math.prod(map(len, axes)) > _MOST_CELLS or not placed.any():
        raise InputError("The positions do not form a grid.")
    indices = [
        along.searchsorted(values[placed]) for along, values in zip(axes, coordinates, strict=True)
    ]
    cells = np.full(len(placed), -1)
    cells[placed] = np.ravel_multi_index(indices, [*map(len, axes)])
    return axes, cells, states


def _stack(
    name: str, variable: Stored, order: list[int], cell_of_bin: Ints | None, is_likelihood: bool
) -> Stack:
    def read(start: int, stop: int) -> Floats:
        index = tuple(
            slice(start, stop) if axis == order[0] else slice(None) for axis in range(len(order))
        )
        part = variable.take(index).transpose(order)
        return part.reshape(len(part), -1)

    frames = variable.shape[order[0]]
    opening = read(0, min(frames, 1 + 2**18 * frames // math.prod(variable.shape)))
    finite = opening[np.isfinite(opening)]
    # A stray negative among densities is a mistake to report, and no sign of logarithms.
    is_log = bool(re.search(r"(^|_)(log|ln|ll$)", name.lower())) or (
        finite < 0
    ).sum() > 0.2 * np.count_nonzero(finite)
    with np.errstate(all="ignore"):
        totals = np.nansum(np.exp(opening) if is_log else opening, axis=1)
    sums_to_one = bool(totals.any() and np.allclose(totals[totals > 0], 1, atol=1e-3))
    return Stack(name, read, bool(is_log), sums_to_one and not is_likelihood, cell_of_bin)


def arrange(title: str, variables: Variables, choice: Choice) -> Recording:
    notes: list[str] = []
    names = _pick(variables, choice, notes)
    orders = [_order(variables[name], variables) for name in names]
    shapes = [
        [variables[name].shape[axis] for axis in order]
        for name, order in zip(names, orders, strict=True)
    ]
    if shapes[0] != shapes[-1]:
        raise InputError(
            f"{' and '.join(names)} must have one shape, not {shapes[0]} and {shapes[-1]}."
        )
    (frames, *space), dims = shapes[0], variables[names[0]].dims
    if math.prod(space) > _MOST_CELLS:
        raise InputError(
            f"A frame has {math.prod(space):,} cells, and the limit is {_MOST_CELLS:,}."
        )
    axes, cell_of_bin, states = _space(
        variables, [dims[axis] for axis in orders[0][1:]] if dims else [], space
    )
    if min(map(len, axes)) < 2 or not all(np.isfinite(along).all() for along in axes):
        raise InputError("Each axis of space needs at least two finite positions.")
    placed = (
        []
        if cell_of_bin is None
        else list(
            dict.fromkeys(s for s, cell in zip(states, cell_of_bin, strict=False) if cell >= 0)
        )
    )
    if choice.state and choice.state not in placed:
        raise InputError(
            f"There is no state {choice.state!r} with positions, only: {', '.join(placed)}."
        )
    if choice.state and cell_of_bin is not None:
        cell_of_bin = np.where(
            (np.array(states) == choice.state) | (cell_of_bin < 0), cell_of_bin, -2
        )
    notes += [
        f"Only the state {choice.state} is taken."
        if choice.state
        else f"States are summed: {', '.join(placed)}."
    ] * bool(placed)
    stacks = [
        _stack(name, variables[name], order, cell_of_bin, index == 1 or "lik" in name.lower())
        for index, (name, order) in enumerate(zip(names, orders, strict=True))
    ]
    notes += [f"{stack.name} holds logarithms." for stack in stacks if stack.is_log]
    given = _vector(variables, _TIMES, frames)
    time = np.arange(frames, dtype=float) if given is None else given.astype(float)
    notes += ["There are no times, so frames are numbered."] * (given is None)
    if not (np.isfinite(time).all() and (np.diff(time) > 0).all()):
        raise InputError(
            f"Times must rise, but do not at frame {np.argmin(np.diff(time) > 0) + 1:,}."
        )
    truth = _vector(variables, _TRUTHS if frames not in space else _TRUTHS[:3], frames, len(axes))
    choices = {"stacks": stack_names(variables), "states": placed}
    recording = Recording(
        title,
        time,
        tuple(axes),
        tuple(stacks),
        None if truth is None else truth.astype(float),
        (),
        choices,
    )
    if recording.cells.uneven is not None:
        kind = (
            "sums to 1, so it is read as mass in each cell"
            if stacks[0].is_mass
            else "is read as a density"
        )
        notes.append(f"Cells are unequal. {names[0]} {kind}.")
    return replace(recording, notes=tuple(notes))
