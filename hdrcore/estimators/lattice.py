"""Draws on evenly spaced values: counts, and tables of weights."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..checks import Floats
from ..densities.counts import Counts
from ..densities.grid import Grid
from ..densities.line import Density1D
from ..draws import Draws
from ..preparation import FEW_LEVELS, Column

_REACH = 100_000  # steps from the median that are tabulated
_STRAYS = 0.002  # the most mass that may lie beyond
_STANDING_OUT = 3.5  # standard errors


def _edges(draws: Draws) -> Floats:
    median = draws.values[draws.index_at(np.array(0.5))]
    near = draws.values[np.abs(draws.values - median) <= _REACH * draws.step]
    return near[0] + draws.step * (np.arange(round((near[-1] - near[0]) / draws.step) + 2) - 0.5)


def are_counts(draws: Draws) -> bool:
    """Whole numbers, a few multiples of some unit, or a handful of levels."""
    if not draws.step or draws.period:
        return False
    low, high = draws.values[[0, -1]] / draws.step
    multiples = abs(low - round(low)) < 1e-6
    if not (len(draws) <= 4 or (multiples and (draws.step == 1 or 0 <= low < high <= 30))):
        return False
    return bool(np.diff(draws.cdf(_edges(draws)[[0, -1]]))[0] >= 1 - _STRAYS)


def fit_counts(column: Column, smoother: Callable[[Column], Density1D]) -> Counts:
    """A smooth fit, except at values whose own frequency plainly differs from it."""
    draws, edges = column.draws, _edges(column.draws)
    masses = np.diff(draws.cdf(edges))
    if len(draws) > FEW_LEVELS and not column.is_table:
        # The outer counts keep whole cells here, where a rounded value would stop at its wall.
        low, high = draws.values[[0, -1]] + np.array([-0.5, 0.5]) * draws.step
        curve = smoother(replace(column, draws=replace(draws, bounds=(low, high))))
        smooth = np.diff(curve.cdf(edges)).clip(0)
        roots = [np.sqrt(draws.effective_size * one + 0.375) for one in (masses, smooth)]
        own = (2 * np.abs(roots[0] - roots[1]) > _STANDING_OUT) | (
            draws.effective_size * masses > 400
        )
        masses = np.where(
            own, masses, smooth * masses[~own].sum() / max(smooth[~own].sum(), 1e-300)
        )
    support = max(draws.bounds[0], 0 if draws.values[0] >= 0 else -np.inf), draws.bounds[1]
    first = draws.values[draws.values.searchsorted(edges[0])]
    return Counts(float(first), draws.step, masses, support)


def table_density(draws: Draws) -> Grid:
    """Weights on an even grid are a density already."""
    edges = draws.cell_edges(np.arange(len(draws) + 1)).clip(*draws.bounds)
    return Grid(edges, draws.masses(edges) / np.diff(edges))
