"""A recording, read a stretch of frames at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..checks import Bools, Floats, Ints
from ..densities.grid import Grid, cell_edges
from ..stacks.blocks import clean
from .frames import Cells

_LONGEST_PAUSE = 5  # usual frames; a longer wait is a gap in the recording


@dataclass(frozen=True, eq=False)
class Stack:
    """`read` gives values as stored, shaped (frames, bins).

    With discrete states, several bins share a cell: `cell_of_bin` is -1 for a bin that has no
    position, and -2 for one whose state is left out.
    """

    name: str
    read: Callable[[int, int], Floats]
    is_log: bool = False
    is_mass: bool = False
    cell_of_bin: Ints | None = None

    def densities(self, start: int, stop: int, cells: Cells) -> tuple[Floats, Floats | float]:
        """Values shaped (frames, cells) with NaN for walls, and the share with no position."""
        values, placeless = self.read(start, stop), 0.0
        if self.is_log:
            values = np.where(values == np.inf, np.nan, np.asarray(values, dtype=float))
            top = np.fmax.reduce(values, axis=1, keepdims=True)
            # Held above underflow, so that a merely tiny likelihood does not become impossible.
            values = np.where(
                np.isneginf(values),
                0,
                np.exp(np.maximum(values - np.nan_to_num(top, neginf=0), -700)),
            )
        if self.cell_of_bin is not None:
            known = np.isfinite(values)
            values = np.where(known, values, 0)
            placeless = values[:, self.cell_of_bin == -1].sum(axis=1) / np.maximum(
                values.sum(axis=1), 1e-300
            )
            values = np.where(
                known @ self._pooling(len(cells.sizes)) > 0,
                values @ self._pooling(len(cells.sizes)),
                np.nan,
            )
        return (
            values / cells.sizes if self.is_mass and cells.uneven is not None else values
        ), placeless

    def _pooling(self, cells: int) -> Floats:
        from scipy import sparse

        assert self.cell_of_bin is not None
        bins = np.flatnonzero(self.cell_of_bin >= 0)
        return sparse.csr_array(
            (np.ones(len(bins)), (bins, self.cell_of_bin[bins])), (len(self.cell_of_bin), cells)
        )


@dataclass(frozen=True, eq=False)
class Recording:
    """`stacks` is the prediction and the likelihood, or one stack alone. `axes` are cell centres.

    `choices` says what else could have been taken, and `notes` how the files were understood.
    """

    title: str
    time: Floats
    axes: tuple[Floats, ...]
    stacks: tuple[Stack, ...]
    true_position: Floats | None = None
    notes: tuple[str, ...] = ()
    choices: dict[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def edges(self) -> list[Floats]:
        return [cell_edges(centres) for centres in self.axes]

    @cached_property
    def cells(self) -> Cells:
        widths = [np.diff(edges) for edges in self.edges]
        return Cells(widths[0] if len(widths) == 1 else np.outer(*widths).ravel())

    @cached_property
    def ends(self) -> Floats:
        """When each frame ends: as the next starts, unless a gap follows."""
        steps = np.diff(self.time)
        usual = np.median(steps) if len(steps) else 1.0
        return np.append(
            np.where(steps > _LONGEST_PAUSE * usual, self.time[:-1] + usual, self.time[1:]),
            self.time[-1] + usual,
        )

    def places(self, start: int, stop: int) -> Ints | None:
        """The cell of the true position in each frame, or -1 if it is missing."""
        if self.true_position is None:
            return None
        position = self.true_position[start:stop]
        indices = [
            edges[1:-1].searchsorted(along, "right")
            for edges, along in zip(self.edges, position.T, strict=True)
        ]
        return np.where(
            np.isfinite(position).all(axis=1),
            np.ravel_multi_index(indices, [*map(len, self.axes)]),
            -1,
        )

    def read(self, start: int, stop: int) -> tuple[list[Floats], Floats | float]:
        """Each stack's densities, and the share of the first that has no position."""
        with np.errstate(invalid="ignore"):
            parts = [stack.densities(start, stop, self.cells) for stack in self.stacks]
        return [values for values, _ in parts], parts[0][1]

    def frames_at(self, frames: Ints) -> list[Floats]:
        """Chosen frames, with a wall in either stack as NaN in both."""
        wanted, places = np.unique(frames, return_inverse=True)
        runs = np.split(wanted, np.flatnonzero(np.diff(wanted) > 8) + 1)
        parts = [
            [values[run - run[0]] for values in self.read(int(run[0]), int(run[-1]) + 1)[0]]
            for run in runs
        ]
        stacks = [np.concatenate(rows, dtype=float)[places] for rows in zip(*parts, strict=True)]
        return [
            np.where(np.isfinite(stacks[0]) & np.isfinite(stacks[-1]), stack, np.nan)
            for stack in stacks
        ]

    def masks(self, values: Floats, coverage: float) -> Bools:
        """The regions of frames that `frames_at` gave."""
        return self.cells.masks(clean([values])[0], coverage)

    def grids(self, frame: int) -> list[Grid]:
        """One frame of a track, as densities."""
        return [Grid(self.edges[0], values[0]) for values in self.frames_at(np.array([frame]))]
