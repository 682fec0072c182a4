"""The Dirichlet-process mixture as an estimator."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..cautions import Caution
from ..checks import Floats, check_coverage, check_positive
from ..densities.curve import Curve, wrapped
from ..densities.line import Density1D
from ..errors import InputError
from ..modality.peaks import excess_masses, local_maxima
from ..preparation import Column
from .bins import make_bins, points_within
from .edges import find_edges
from .growing_mixture import grow_mixture
from .method import Method
from .stick_breaking import sample_mixtures
from .warps import Warp

_CHAINS, _SWEEPS, _WARM_UP, _THIN = 2, 140, 40, 2
_MOST_COMPONENTS = 200
_CONVERGED = 1.2  # R-hat, on so few draws
_LEAST_EXCESS, _LEAST_DIP = 0.01, 0.05


def _heights(mixtures: Floats, x: Floats) -> Floats:
    rows = np.empty((len(mixtures), len(x)))
    for row, mixture in zip(rows, mixtures, strict=True):
        weights, means, stds = mixture[:, mixture[0] > 1e-6]
        exponent = np.minimum(((x - means[:, None]) / stds[:, None]) ** 2, 1_000)
        row[:] = (weights / stds / np.sqrt(2 * np.pi)) @ np.exp(-0.5 * exponent)
    return rows


class DirichletFit(Curve):
    """The expected density. `mixtures` is shaped (draws, 3, components): weights, means, stds."""

    inference = "blocked Gibbs sampling of the truncated stick-breaking process, on binned draws"

    def __init__(
        self, curve: Curve, mixtures: Floats, table: Floats, grid: Floats, size: float
    ) -> None:
        super().__init__(curve.x, curve.heights, curve.support, curve.period)
        self.mixtures, self._table, self._grid, self._size = mixtures, table, grid, size

    def density_draws(self, points: ArrayLike) -> Floats:
        """Densities from the posterior, shaped (draws, points)."""
        at, laps = np.asarray(points, dtype=float).ravel(), (-1, 0, 1) if self.period else (0,)
        rows = sum(_heights(self.mixtures, at + lap * (self.period or 0)) for lap in laps)
        held = 1 if self.period else np.reshape(np.trapezoid(self._table, self._grid), (-1, 1))
        return np.asarray(rows * (self.pdf(at) > 0) / held)

    def band(self, points: ArrayLike, coverage: float = 0.95) -> Floats:
        """The pointwise credible band, shaped (2, points)."""
        tail = (1 - check_coverage(coverage)) / 2
        return np.asarray(np.quantile(self.density_draws(points), [tail, 1 - tail], axis=0))

    @cached_property
    def components(self) -> Floats:
        """Weights, means and stds, heaviest first, of the draw nearest to the expected density."""
        distances = np.trapezoid(np.abs(self._table - self._table.mean(axis=0)), self._grid)
        nearest = self.mixtures[distances.argmin()]
        return np.asarray(nearest[:, nearest[0].argsort()[::-1]])

    def component_curves(self, points: Floats) -> Floats:
        """Each of `components` that has any weight to speak of, scaled by that weight."""
        return _heights(self.components.T[self.components[0] > 0.002, :, None], points)

    @cached_property
    def mode_probabilities(self) -> dict[int, float]:
        """By the number of peaks, of which a ripple or a stray draw's bump is not one."""
        counts = []
        for heights in self.density_draws(self.x) if self.period else self._table:
            x = self.x if self.period else self._grid
            if self.period:
                cut = int(heights.argmin())
                x, heights = (
                    np.append(x[cut:-1], x[:cut] + self.period),
                    np.roll(heights[:-1], -cut),
                )
            peaks = local_maxima(heights)
            masses, passes = excess_masses(x, heights, peaks)
            is_mode = (masses > max(_LEAST_EXCESS, 0.75 / self._size**0.5)) & (
                passes < (1 - _LEAST_DIP) * heights[peaks]
            )
            counts.append(max(int(is_mode.sum()), 1))
        return {count: counts.count(count) / len(counts) for count in sorted(set(counts))}

    @cached_property
    def r_hat(self) -> float:
        """Split R-hat of the density, at its worst of nine quantiles."""
        at = self.density_draws(self.quantile(np.linspace(0.1, 0.9, 9)))
        halves = at.reshape(2 * _CHAINS, -1, 9) / at.mean(axis=0)
        return float(
            np.sqrt(
                1 + halves.mean(axis=1).var(axis=0, ddof=1) / halves.var(axis=1).mean(axis=0)
            ).max()
        )

    @property
    def converged(self) -> bool:
        return self.r_hat < _CONVERGED


@dataclass(frozen=True)
class DirichletProcess(Method):
    """A stick-breaking mixture of at most `components` normals, for one variable.

    A larger `concentration` spreads the weight over more of them. The same `seed` gives the same
    fit.
    """

    components: int = 50
    concentration: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        check_positive(self.concentration, "concentration")
        if self.components not in range(1, _MOST_COMPONENTS + 1):
            raise InputError(
                f"components must be from 1 to {_MOST_COMPONENTS}, not {self.components}."
            )

    def _start(self, edges: Floats, counts: Floats, exposure: Floats) -> Floats:
        """The best small mixture, since a sampler is slow to find narrow components itself."""
        log_counts, means, log_stds = grow_mixture(
            edges, counts, exposure, min(int(self.components), 16)
        ).settings
        start = np.array(
            [np.zeros(int(self.components))] * 2 + [np.full(int(self.components), np.ptp(edges))]
        )
        order = log_counts.argsort()[::-1]
        start[:, : len(order)] = np.array([np.exp(log_counts), means, np.exp(log_stds)])[:, order]
        start[0] = start[0] / start[0].sum() + 1e-9
        return start

    def fit_line(self, column: Column) -> Density1D:
        draws, generator = column.draws, np.random.default_rng(self.seed)
        bins, centre, scale = make_bins(draws, find_edges(draws))
        counts = np.diff(np.round(np.append(0, np.cumsum(bins.counts / bins.exposure)))).astype(
            np.intp
        )
        # Neighbouring bins are joined in the bulk, where many are alike.
        kept = np.union1d(
            np.arange(0, len(counts), 1 + len(counts) // 150), np.flatnonzero(counts < 30)
        )
        edges, counts = np.append(bins.edges[kept], bins.edges[-1]), np.add.reduceat(counts, kept)
        start = self._start(*bins.warped(Warp()))
        mixtures = np.concatenate(
            [
                sample_mixtures(edges, counts, start, self.concentration, _SWEEPS, generator)[
                    _WARM_UP::_THIN
                ]
                for _ in range(_CHAINS)
            ]
        )
        mixtures[:, 1:] *= scale
        mixtures[:, 1] += centre
        beyond = np.geomspace(0.01, 1 if draws.period else 30, 70) * max(np.ptp(bins.edges) / 4, 1)
        x = centre + scale * np.concatenate(
            (bins.edges[0] - beyond[::-1], points_within(edges), bins.edges[-1] + beyond)
        )
        x = np.unique(x if draws.period else x.clip(*draws.bounds))
        table = _heights(mixtures, x)
        curve = Curve(x, table.mean(axis=0), draws.bounds)
        fit = DirichletFit(
            wrapped(curve, draws.bounds) if draws.period else curve,
            mixtures,
            table,
            x,
            draws.effective_size,
        )
        if not fit.converged:
            fit.cautions = (
                Caution(
                    "r_hat", f"The sampler did not converge: R-hat is {fit.r_hat:.2f}.", fit.r_hat
                ),
            )
        return fit
