"""Where a formula is put: on the whole line or on a grid, with or without walls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import spans
from .checks import Floats
from .densities.grid import Grid, cell_edges
from .densities.line import Density1D


@dataclass(frozen=True)
class Space:
    """`cells` centres run evenly over `window`; 0 keeps the exact formula.

    `roughness` is the relative size of fixed, simulated noise in each cell.
    """

    window: tuple[float, float]
    cells: int = 0
    walls: tuple[tuple[float, float], ...] = ()
    roughness: float = 0.0

    @cached_property
    def wall_spans(self) -> Floats:
        return spans.union(np.array(self.walls, dtype=float).reshape(-1, 2))

    @cached_property
    def centres(self) -> Floats:
        return np.linspace(*self.window, self.cells)

    def gains(self, centres: Floats) -> Floats:
        """What each cell multiplies the formula by: NaN if its centre is in a wall."""
        noise = self.roughness * np.random.default_rng(0).standard_normal(len(centres))
        return np.where(spans.contain(self.wall_spans, centres), np.nan, np.maximum(1 + noise, 0))

    def place(self, density: Density1D) -> Density1D:
        """Counts are cells already, so they take only the walls."""
        if not self.cells or density.step:
            return density.without(self.wall_spans)
        centres, edges = self.centres, cell_edges(self.centres)
        gains = self.gains(centres)
        if density.period:
            # Start the turn where the formula does, so that quantiles are counted from there.
            edges, width = np.linspace(*self.window, self.cells + 1, retstep=True)
            turned = round((density.support[0] - edges[0]) / width)
            gains = np.roll(self.gains(edges[1:] - width / 2), -turned)
            edges = edges + turned * width
            centres = edges[1:] - width / 2
        values = density.pdf(centres)
        # A pole is no wall: such a cell takes its average density.
        poles = values > 1e100
        if poles.any():
            values[poles] = (np.diff(density.cdf(edges)) / np.diff(edges))[poles]
        grid = Grid(edges, values * gains)
        grid.period = density.period
        return grid
