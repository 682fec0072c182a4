"""What is measured in each frame."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..checks import Bools, Floats, Ints, check_coverage
from ..stacks.blocks import Block, as_stacks, fill, in_range
from ..stacks.divergence import divergences
from ..stacks.functions import count_cells
from ..stacks.lazy import is_lazy, map_frames
from ..stacks.waterline import thresholds

STATUSES = ("ok", "undefined", "uninformative", "infinite_kl")
OK, UNDEFINED, UNINFORMATIVE, INFINITE_KL = range(4)
# `holds` is whether the first stack's region has the true position: 1, 0, or -1 if unknown.
FRAME = np.dtype(
    [
        ("overlap", "f8"),
        ("kl", "f8"),
        ("sizes", "f8", 2),
        ("no_position", "f4"),
        ("status", "i1"),
        ("holds", "i1"),
    ]
)


@dataclass(frozen=True, eq=False)
class Cells:
    """The length or area of each cell."""

    sizes: Floats

    @property
    def uneven(self) -> Floats | None:
        return None if np.ptp(self.sizes) <= 1e-4 * self.sizes[0] else self.sizes

    def masks(self, block: Block, coverage: float) -> Bools:
        rows, totals = in_range(block)
        uneven = self.uneven
        return (
            rows >= thresholds(rows, coverage, uneven, totals if uneven is None else None)[:, None]
        )

    def measure(self, masks: Bools) -> Floats:
        return count_cells(masks) * self.sizes.mean() if self.uneven is None else masks @ self.sizes

    def masses(self, block: Block) -> Block:
        if self.uneven is None:
            return block
        rows = block[0] * (self.sizes / self.sizes.max())
        return rows, rows.sum(axis=1)


def _is_flat(prediction: Block, likelihood: Block, masks: Bools) -> Bools:
    """Only a frame whose region takes in all the prediction can be flat, so few need a look."""
    rows = likelihood[0]
    flat = np.asarray(rows.max(axis=1) * count_cells(masks) <= likelihood[1] * (1 + 1e-6))
    some = np.flatnonzero(flat)
    top = rows[some].max(axis=1, keepdims=True)
    flat[some] = (
        (rows[some] >= top * (1 - 1e-6)) | ((rows[some] == 0) & (prediction[0][some] == 0))
    ).all(axis=1)
    return flat


def _assess_block(cells: Cells, coverage: float, places: Ints | None, *blocks: Block) -> Any:
    masks = [cells.masks(block, coverage) for block in blocks]
    found = np.zeros(len(masks[0]), FRAME)
    found["overlap"] = found["kl"] = found["sizes"] = np.nan
    for index, mask in enumerate(masks):
        found["sizes"][:, index] = cells.measure(mask)
    smaller = np.fmin(*found["sizes"].T)
    if len(blocks) == 2:
        found["overlap"] = np.minimum(cells.measure(masks[0] & masks[1]) / smaller, 1)
        found["kl"] = np.where(smaller > 0, divergences(*map(cells.masses, blocks)), np.nan)
        found["status"][np.isinf(found["kl"])] = INFINITE_KL
        found["status"][_is_flat(blocks[0], blocks[1], masks[1])] = UNINFORMATIVE
    found["status"][smaller == 0] = UNDEFINED
    found["holds"] = -1
    if places is not None:
        found["holds"] = np.where(
            (places >= 0) & (smaller > 0), masks[0][np.arange(len(places)), places], -1
        )
    return found


def assess(
    *stacks: Any, coverage: float = 0.95, sizes: Floats | None = None, places: Ints | None = None
) -> Any:
    """One FRAME record for each frame of one or two stacks of densities shaped (frames, *space).

    `sizes` are the cells' lengths or areas, and `places` the true position's cell in each frame.
    Dask arrays give a lazy result.
    """
    coverage = check_coverage(coverage)
    if any(map(is_lazy, stacks)):
        return map_frames(partial(assess, coverage=coverage, sizes=sizes), stacks, FRAME)
    arrays = as_stacks(**dict(zip(("prediction", "likelihood"), stacks, strict=False)))
    cells = Cells(np.ones(np.prod(arrays[0].shape[1:])) if sizes is None else sizes.ravel())
    found = np.empty(len(arrays[0]), FRAME)
    fill(
        found,
        arrays,
        lambda part, *blocks: _assess_block(
            cells, coverage, None if places is None else places[part], *blocks
        ),
    )
    return found
