"""The histogram, with optional smoothing."""

from dataclasses import dataclass

import numpy as np

from ..checks import Floats, check_positive
from ..densities.grid import Grid
from ..densities.line import Density1D
from ..draws import Draws
from ..errors import InputError
from ..preparation import Column
from .bandwidth import central_range
from .method import Method

MOST_BINS = 100_000
_MOST_AUTOMATIC = 2_000


def automatic_edges(draws: Draws) -> Floats:
    """The Freedman-Diaconis width, in whole rounding steps. Far strays share one bin a side."""
    low, high = draws.bounds if draws.period else central_range(draws, 8)
    first, last = draws.spread_quantile([0.25, 0.75])
    width = max(
        2 * (last - first) * draws.effective_size ** (-1 / 3), (high - low) / _MOST_AUTOMATIC
    )
    if draws.step and not draws.period:
        width = draws.step * np.ceil(width / draws.step - 1e-9)
        low = float(draws.between_values(np.array([low - draws.step / 4]))[0])
        edges = low + width * np.arange(np.ceil((high - low) / width) + 1)
    else:
        edges = np.linspace(low, high, int(np.ceil((high - low) / width)) + 1)
    strays = draws.values[[0, -1]]
    edges = np.union1d(edges, strays[(strays < edges[0] - width) | (strays > edges[-1] + width)])
    return np.unique(edges.clip(*draws.bounds))


@dataclass(frozen=True)
class Histogram(Method):
    """`bins` even bins over the draws' range; None chooses their width.

    `smoothing` is the standard deviation, in bins, of a Gaussian blur that keeps mass in range.
    """

    bins: int | None = None
    smoothing: float = 0.0

    def __post_init__(self) -> None:
        if self.bins is not None and self.bins not in range(1, MOST_BINS + 1):
            raise InputError(
                f"bins must be a whole number from 1 to {MOST_BINS:,}, not {self.bins}."
            )
        if self.smoothing != 0:
            check_positive(self.smoothing, "smoothing")

    def edges(self, draws: Draws) -> Floats:
        if self.bins is None:
            return automatic_edges(draws)
        low, high = draws.bounds if draws.period else draws.values[[0, -1]]
        return np.unique(np.linspace(low, high, int(self.bins) + 1))

    def blurred(self, masses: Floats, axis: int, circular: bool) -> Floats:
        from scipy.ndimage import gaussian_filter1d

        if not self.smoothing:
            return masses
        sigma = min(self.smoothing, masses.shape[axis])
        return gaussian_filter1d(masses, sigma, axis, mode="wrap" if circular else "reflect")

    def fit_line(self, column: Column) -> Density1D:
        draws, edges = column.draws, self.edges(column.draws)
        masses, widths = draws.masses(edges), np.diff(edges)
        if draws.weights is None:
            masses = np.round(masses * len(draws))  # so that equal counts tie exactly
        if np.ptp(widths) > 1e-4 * widths.min():
            masses = masses * (widths.min() / widths)
        grid = Grid(edges, self.blurred(masses, 0, bool(draws.period)))
        grid.period = draws.period
        return grid
