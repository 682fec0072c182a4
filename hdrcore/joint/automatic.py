"""The default estimator for pairs. docs/methods.md says how it works and where it is weak."""

from dataclasses import dataclass, replace

import numpy as np

from ..checks import Floats
from ..estimators.groups import group_borders
from .charts import Chart
from .gridding import Cloud, Pair
from .local_normal import Fit, adaptive_fit, normal_fit
from .surface import Patch

_COARSE, _USUAL, _FINE = 40, 120, 300
_WORTH_MORE = 8  # log likelihood that a flexible fit must gain over one normal
_STEEP = 0.5  # change in log density from node to node, past which the grid is too coarse
_FEWEST_IN_ISLAND = 30


@dataclass(frozen=True, eq=False)
class _Trial:
    cloud: Cloud
    chart: Chart
    counts: Floats
    fit: Fit

    @property
    def score(self) -> float:
        """The penalised log likelihood in the plane itself, so that charts can be compared."""
        occupied = self.counts > 0
        areas = self.chart.log_cell_areas()[occupied].clip(-700, 700)
        typical = np.average(areas, weights=self.counts[occupied])
        lost = max(self.cloud.size - self.counts.sum(), 0)
        return self.fit.score(self.counts) - self.counts[occupied] @ areas - lost * (8 + typical)

    @property
    def steepness(self) -> float:
        """How much the log density changes from one node to the next, where the draws are."""
        slopes = np.hypot(*np.gradient(self.fit.log_counts))
        return float((self.counts * np.minimum(slopes, 3)).sum() / self.counts.sum())

    def patch(self) -> Patch:
        return self.cloud.patch(self.chart, self.fit.log_counts)


def _adaptive(cloud: Cloud, chart: Chart, counts: Floats) -> _Trial:
    return _Trial(cloud, chart, counts, adaptive_fit(counts, chart)[0])


def _clouds(pair: Pair) -> list[tuple[bool, bool]]:
    """Which axes to keep linear: as many as allow it, and then as few."""
    most = tuple(variable.suits_linear for variable in pair)
    least = tuple(
        bool(variable.draws.period or variable.has_valley and variable.suits_linear)
        for variable in pair
    )
    return list(dict.fromkeys([most, least]))  # type: ignore[list-item]


def _fit_island(pair: Pair) -> Patch:
    prepared = []
    for choice in _clouds(pair):
        first, second = (
            v.linear if linear else v.normalised for v, linear in zip(pair, choice, strict=True)
        )
        cloud = Cloud.of(pair, (first, second))
        chart = cloud.chart(_USUAL)
        counts = cloud.counts(chart)
        # A look on a coarse grid tells whether one normal will do, as it often does.
        coarse, sketch = (
            counts.reshape(_COARSE, 3, _COARSE, 3).sum(axis=(1, 3)),
            cloud.chart(_COARSE),
        )
        fit, gain = adaptive_fit(coarse, sketch, 0.5)
        if gain < _WORTH_MORE:
            return cloud.patch(chart, normal_fit(counts, chart).log_counts)
        prepared.append((_Trial(cloud, sketch, coarse, fit), chart, counts))
    # It also tells which chart is better, unless it is too coarse for the shape.
    prepared.sort(key=lambda one: -one[0].score)
    tried = prepared if max(one[0].steepness for one in prepared) > 2 * _STEEP else prepared[:1]
    trials = [_adaptive(rough.cloud, chart, counts) for rough, chart, counts in tried]
    best = max(trials, key=lambda trial: trial.score) if len(trials) > 1 else trials[0]
    if best.steepness > _STEEP:
        chart = best.cloud.chart(_FINE)
        best = _adaptive(best.cloud, chart, best.cloud.counts(chart))
    return best.patch()


def _cut(pair: Pair) -> tuple[int, float] | None:
    """An axis and a place on it at which a wide gap parts the draws."""
    for axis, variable in enumerate(pair):
        draws = variable.draws
        if draws.period:
            continue
        borders = group_borders(draws)[1:-1]
        shares = draws.mass_before(borders)
        smaller = np.minimum(shares, 1 - shares) * draws.effective_size
        if borders.size and smaller.max() >= _FEWEST_IN_ISLAND:
            return axis, float(draws.cell_edges(borders)[smaller.argmax()])
    return None


def fit_patches(pair: Pair) -> list[Patch]:
    """Far islands are fitted apart, each at its own scale."""
    cut = _cut(pair)
    if cut is None or any(variable.draws.period for variable in pair):
        return [_fit_island(pair)]
    axis, place = cut
    below, patches = pair[axis].values < place, []
    for side, rows in enumerate((below, ~below)):
        share = float(np.average(rows, weights=pair[0].weights))
        for patch in fit_patches((pair[0].rows(rows), pair[1].rows(rows))):
            box, (low, high) = list(patch.box), patch.box[axis]
            box[axis] = (max(low, place), high) if side else (low, min(high, place))
            patches.append(
                replace(
                    patch,
                    heights=share * patch.heights,
                    masses=share * patch.masses,
                    box=(box[0], box[1]),
                )
            )
    return patches
