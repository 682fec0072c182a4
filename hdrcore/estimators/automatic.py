"""The default estimator. docs/methods.md says how it works and where it is weak."""

from dataclasses import dataclass, replace

import numpy as np

from ..checks import Floats
from ..densities.counts import Counts
from ..densities.curve import Curve, blend, box, wrapped
from ..densities.line import Density1D
from ..draws import Draws
from ..preparation import Column
from .bins import FREEDOM_COST, Bins, Candidate, make_bins
from .edges import Edge, find_edges
from .groups import group_borders
from .growing_mixture import fit_mixture
from .log_spline import fit_spline
from .method import Method
from .warp_choice import best_warp
from .warps import Warp

_QUADRATIC = 3.05  # degrees of freedom under which nothing calls for a warp
_SIMPLE = 5.0  # degrees of freedom under which a mixture has nothing to add
_TEMPERATURE = 3.5  # a candidate this much worse in deviance gets 1/e of the weight
_FEWEST_IN_GROUP = 5
_SPIKE = 1e-7  # a point mass's width, as a share of the range
_MOST_COUNTS, _FEW_COUNTS = 100_000, 12


def _flat(bins: Bins) -> Candidate:
    expected = bins.counts.sum() * np.diff(bins.edges) / np.ptp(bins.edges)
    deviance = 2 * (expected.sum() - bins.counts @ np.log(expected))
    return Candidate(box(*bins.edges[[0, -1]]), deviance + FREEDOM_COST, 1)


def _levelled_at_walls(curve: Curve, bins: Bins) -> Curve:
    """Remove a dip or a spike against a wall, if it is no more than chance would make."""
    heights, size = curve.heights.copy(), bins.counts.sum()
    for edge, inward in zip(bins.ends, (slice(None), slice(None, None, -1)), strict=True):
        x, near = curve.x[inward], heights[inward]
        for _ in range(2 if edge.is_wall else 0):  # a spike can hide a dip
            rising = np.diff(near) > 0
            turn = int((rising != rising[0]).argmax())
            mass = abs(np.diff(curve.cdf(x[[0, turn]]))[0])
            change = size * (near[turn] * abs(x[turn] - x[0]) - mass)
            if (
                not turn
                or mass > 0.2
                or change**2 > (size * mass if rising[0] else 4 * size * mass + 4)
            ):
                break
            near[:turn] = near[turn] * np.linspace(1.001 if rising[0] else 0.999, 1, turn + 1)[:-1]
            if rising[0]:
                break
    return Curve(curve.x, heights)


def _average(bins: Bins, circular: bool) -> Curve:
    candidates = [fit_spline(bins, Warp(), circular)]
    is_enough = bins.counts.sum() >= 10 and len(bins.counts) >= 5
    if is_enough and not circular and candidates[0].degrees_of_freedom > _QUADRATIC:
        candidates.append(fit_spline(bins, best_warp(bins)))
        freedom = min(candidates, key=lambda candidate: candidate.score).degrees_of_freedom
        if freedom > _SIMPLE:
            candidates.append(fit_mixture(bins, most=int(freedom / 3) + 3))
    best = min(candidates, key=lambda candidate: candidate.score)
    if all(edge.is_wall for edge in bins.ends) and _flat(bins).score < best.score:
        return _flat(bins).curve
    shares = [np.exp((best.score - candidate.score) / _TEMPERATURE) for candidate in candidates]
    x = best.curve.x
    heights = sum(share * one.curve.pdf(x) for share, one in zip(shares, candidates, strict=True))
    curve = Curve(x, np.asarray(heights))
    return curve if circular else _levelled_at_walls(curve, bins)


def _fit_group(draws: Draws, ends: tuple[Edge, Edge], circular: bool = False) -> Curve:
    bins, centre, scale = make_bins(draws, ends)
    curve = _average(bins, circular)
    x = (centre + scale * curve.x).clip(ends[0].limit, ends[1].limit)
    for index, edge in zip((0, -1), ends, strict=True):
        x[index] = edge.position if edge.is_wall else x[index]
    return Curve(x, curve.heights, (ends[0].limit, ends[1].limit))


def _spike(value: float, draws: Draws) -> Curve:
    low, high = draws.values[[0, -1]]
    reach = draws.step / 2 or max(_SPIKE * (high - low), 8 * np.spacing(abs(value)))
    return box(max(value - reach, low), min(value + reach, high))


def _fit_groups(draws: Draws) -> Curve:
    borders, values = group_borders(draws), draws.values
    parts = []
    for start, stop in zip(borders, borders[1:], strict=False):
        share, group = draws.part(start, stop)
        if len(group) < len(draws) and group.effective_size < _FEWEST_IN_GROUP:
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
    if points is None or draws.weights is None or (~points).sum() < 2:
        return _fit_circle(draws, draws.period) if draws.period else _fit_groups(draws)
    share = float(draws.weights[~points].sum())
    rest = replace(
        draws,
        values=draws.values[~points],
        weights=draws.weights[~points] / share,
        effective_size=draws.effective_size * share,
    )
    smooth = _fit_curve(Column(rest, None, []))
    spikes = [_spike(value, draws) for value in draws.values[points]]
    support = min(smooth.support[0], draws.values[0]), max(smooth.support[1], draws.values[-1])
    parts = [(share, smooth), *zip(draws.weights[points], spikes, strict=True)]
    return blend(parts, support, draws.period)


def are_counts(draws: Draws) -> bool:
    """Whole numbers, a few multiples of some unit, or a handful of levels."""
    if not draws.step or draws.period or np.ptp(draws.values) > _MOST_COUNTS * draws.step:
        return False
    low, high = draws.values[[0, -1]] / draws.step
    multiples = abs(low - round(low)) < 1e-6
    return len(draws) <= 4 or (multiples and (draws.step == 1 or 0 <= low < high <= 30))


def _agree(observed: Floats, smooth: Floats, size: float) -> bool:
    """Whether frequencies differ from the smooth fit by no more than chance."""
    misfits = 4 * size * (np.sqrt(observed) - np.sqrt(smooth)) ** 2
    misfits = misfits[size * np.maximum(observed, smooth) > 3]
    return bool(misfits.sum() <= 1.2 * len(misfits) + 4 * np.sqrt(2 * len(misfits)))


def _fit_counts(column: Column) -> Counts:
    draws = column.draws
    low, high = draws.values[[0, -1]]
    edges = low + draws.step * (np.arange(round((high - low) / draws.step) + 2) - 0.5)
    masses = draws.masses(edges)
    if len(draws) > _FEW_COUNTS:
        # The outer counts keep whole cells here, where a rounded value would stop at its wall.
        widened = replace(draws, bounds=(edges[0], edges[-1]))
        smooth = np.diff(_fit_curve(replace(column, draws=widened)).cdf(edges)).clip(0)
        masses = smooth if _agree(masses, smooth, draws.effective_size) else masses
    support = max(draws.bounds[0], 0 if low >= 0 else -np.inf), draws.bounds[1]
    return Counts(float(low), draws.step, masses, support)


@dataclass(frozen=True)
class Automatic(Method):
    def fit_line(self, column: Column) -> Density1D:
        return _fit_counts(column) if are_counts(column.draws) else _fit_curve(column)
