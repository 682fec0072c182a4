"""The default estimator. docs/methods.md says how it works and where it is weak."""

from dataclasses import dataclass, replace

import numpy as np

from ..densities.curve import Curve, Spiked, blend, box, wrapped
from ..densities.line import Density1D
from ..draws import Draws
from ..preparation import Column
from .bins import FREEDOM_COST, Bins, Candidate, make_bins
from .edges import Edge, find_edges
from .groups import group_borders
from .growing_mixture import fit_mixture
from .home_family import fit_home_family
from .lattice import are_counts, fit_counts, table_density
from .log_spline import fit_spline
from .method import Method
from .walls import filled_at_poles, levelled_at_walls
from .warp_choice import best_warp
from .warps import Warp

_QUADRATIC = 3.05  # degrees of freedom under which nothing calls for a warp
_SIMPLE = 5.0  # degrees of freedom under which a mixture has nothing to add
_TEMPERATURE = 3.5  # a candidate this much worse in deviance gets 1/e of the weight
_FEWEST_IN_GROUP = 5
_SPIKE = 1e-7  # a point mass's width, as a share of the range


def _flat(bins: Bins) -> Candidate:
    expected = np.diff(bins.edges) * bins.exposure
    expected *= bins.counts.sum() / expected.sum()
    deviance = 2 * (expected.sum() - bins.counts @ np.log(expected))
    return Candidate(box(*bins.edges[[0, -1]]), deviance + FREEDOM_COST, 1)


def _candidates(bins: Bins, circular: bool) -> list[Candidate]:
    if not circular and (plain := fit_home_family(bins, Warp())):
        return [plain]
    candidates = [fit_spline(bins, Warp(), circular)]
    is_enough = bins.counts.sum() >= 10 and len(bins.counts) >= 5
    if is_enough and not circular and candidates[0].degrees_of_freedom > _QUADRATIC:
        candidates.append(fit_spline(bins, best_warp(bins)))
        freedom = min(candidates, key=lambda candidate: candidate.score).degrees_of_freedom
        if freedom > _SIMPLE:
            candidates.append(fit_mixture(bins, most=int(freedom / 3) + 3))
    return candidates


def _average(bins: Bins, circular: bool) -> Curve:
    candidates = _candidates(bins, circular)
    best = min(candidates, key=lambda candidate: candidate.score)
    if all(edge.is_wall for edge in bins.ends) and _flat(bins).score < best.score:
        return _flat(bins).curve
    shares = [np.exp((best.score - candidate.score) / _TEMPERATURE) for candidate in candidates]
    x = best.curve.x
    heights = sum(share * one.curve.pdf(x) for share, one in zip(shares, candidates, strict=True))
    curve = Curve(x, np.asarray(heights))
    return curve if circular else levelled_at_walls(filled_at_poles(curve, bins), bins)


def _fit_group(draws: Draws, ends: tuple[Edge, Edge], circular: bool = False) -> Curve:
    bins, centre, scale = make_bins(draws, ends)
    curve = _average(bins, circular)
    x = (centre + scale * curve.x).clip(ends[0].limit, ends[1].limit)
    for index, edge in zip((0, -1), ends, strict=True):
        x[index] = edge.position if edge.is_wall else x[index]
    return Curve(x, curve.heights, (ends[0].limit, ends[1].limit))


def _spike(value: float, draws: Draws) -> Curve:
    """Spikes are equally wide, so that the heavier is the higher."""
    low, high = draws.values[[0, -1]]
    reach = draws.step / 2 or max(_SPIKE * (high - low), 8 * np.spacing(max(-low, high)))
    start = max(min(value - reach, high - 2 * reach), low)
    return box(start, start + 2 * reach)


def _fit_groups(draws: Draws) -> Curve:
    borders, values = group_borders(draws), draws.values
    parts = []
    for start, stop in zip(borders, borders[1:], strict=False):
        share, group = draws.part(start, stop)
        count = group.effective_size if draws.rounded else min(group.effective_size, len(group))
        if len(group) < len(draws) and count < _FEWEST_IN_GROUP:
            # Strays are spread thinly, halfway to their neighbours.
            low, high = draws.cell_edges(np.array([start, stop])).clip(values[0], values[-1])
            parts.append((share, box(low, high)))
        elif group.quantile(1e-3 / group.effective_size) == group.quantile(
            1 - 1e-3 / group.effective_size
        ):
            parts.append((share, _spike(float(group.quantile(0.5)), draws)))
        else:
            parts.append((share, _fit_group(group, find_edges(group))))
    low, high = parts[0][1].support[0], parts[-1][1].support[1]
    support = max(low, draws.bounds[0]), min(high, draws.bounds[1])
    return parts[0][1] if len(parts) == 1 else blend(parts, support)


def _fit_circle(draws: Draws, period: float) -> Curve:
    """Cut the circle at its widest gap. If that is wide, the rest is a line."""
    gaps = np.diff(draws.values, prepend=draws.values[-1] - period)
    first = int(gaps.argmax())
    cut = draws.values[first] - gaps[first] / 2
    opened = replace(
        draws,
        values=np.append(draws.values[first:], draws.values[:first] + period),
        weights=None if draws.weights is None else np.roll(draws.weights, -first),
        bounds=(cut, cut + period),
    )
    if gaps[first] > 0.1 * period + draws.step and draws.effective_size * gaps[first] > 10 * period:
        return wrapped(_fit_groups(opened), draws.bounds)
    lower, upper = (Edge(end, end, np.full(2, end)) for end in opened.bounds)
    curve = _fit_group(opened, (lower, upper), circular=True)
    x = np.union1d((curve.x - draws.bounds[0]) % period + draws.bounds[0], draws.bounds)
    heights = curve.pdf(((x - cut) % period + cut).clip(*curve.x[[0, -1]]))
    return Curve(x, heights, draws.bounds, period)


def _fit_curve(column: Column) -> Curve:
    draws, points = column.draws, column.point_masses
    if points is None or draws.weights is None:
        return _fit_circle(draws, draws.period) if draws.period else _fit_groups(draws)
    points = points | ((~points).sum() < 3)
    spikes = [_spike(value, draws) for value in draws.values[points]]
    parts, support = list(zip(draws.weights[points], spikes, strict=True)), draws.bounds
    if not points.all():
        share = float(draws.weights[~points].sum())
        rest = replace(
            draws,
            values=draws.values[~points],
            weights=draws.weights[~points] / share,
            effective_size=draws.effective_size * share,
        )
        smooth = _fit_curve(Column(rest, None, []))
        parts.append((share, smooth))
        support = min(smooth.support[0], draws.values[0]), max(smooth.support[1], draws.values[-1])
    curve = blend(parts, support, draws.period)
    return Spiked(curve, draws.values[points], float(np.ptp(spikes[0].x)))


@dataclass(frozen=True)
class Automatic(Method):
    def fit_line(self, column: Column) -> Density1D:
        if are_counts(column.draws):
            return fit_counts(column, _fit_curve)
        if column.is_table and not column.draws.period:
            return table_density(column.draws)
        return _fit_curve(column)
