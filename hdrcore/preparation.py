"""From a caller's array to Draws: checking, sorting, and finding repeats and rounding."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import cautions
from .cautions import Caution
from .checks import Bools, Floats, Ints, check_positive
from .dependence import correlation_time
from .draws import UNBOUNDED, Bounds, Draws
from .errors import InputError
from .weights import NEGLIGIBLE, effective_count

FEW_LEVELS = 12
_NOTABLE_TIES = 0.01
_POINT_MASS, _POINT_MASS_RATIO = 0.01, 10


@dataclass(frozen=True, eq=False)
class Column:
    """`point_masses` marks values repeated far more than the rest, such as exact zeros."""

    draws: Draws
    point_masses: Bools | None
    cautions: list[Caution]
    is_table: bool = False  # one weighted row for each value of an even grid


def check_bounds(bounds: Any) -> Bounds:
    if bounds is None:
        return UNBOUNDED
    try:
        low, high = bounds
        checked = (-np.inf if low is None else float(low), np.inf if high is None else float(high))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"bounds must be (low, high), with None for an open end, not {bounds!r}."
        ) from error
    if not checked[0] < checked[1]:
        raise InputError(f"bounds must have low under high, not {bounds!r}.")
    return checked


def check_period(period: Any) -> float | None:
    return None if period is None else check_positive(period, "period")


def usable_rows(finite: Bools, weights: Floats | None) -> tuple[Bools | None, list[Caution]]:
    """Which rows to keep, or None for all. A row with no weight goes without comment."""
    if weights is not None:
        finite = finite & ~np.isnan(weights)
    keep = finite
    if weights is not None and finite.any():
        keep = finite & (weights > NEGLIGIBLE * weights.max(where=finite, initial=0))
    if not keep.any():
        raise InputError("There are no draws: the input is empty, or every value is missing.")
    dropped = cautions.dropped_rows(len(finite) - int(np.count_nonzero(finite)))
    return (None if keep.all() else keep), dropped


def one_turn(values: Floats, weights: Floats | None, period: float, bounds: Bounds) -> Bounds:
    """The turn that is centred on the draws, written in the caller's range of angles."""
    usual = -period / 2 if values.min() < 0 else 0.0
    start = bounds[0] if np.isfinite(bounds[0]) else usual
    stride = max(1, len(values) // 20_000)
    arrows = np.exp(2j * np.pi * (values[::stride] - start) / period)
    direction = np.angle(np.average(arrows, weights=None if weights is None else weights[::stride]))
    centre = start + period * (direction / (2 * np.pi) % 1)
    return centre - period / 2, centre + period / 2


def _spacing(distinct: Floats, repeats: Ints) -> tuple[bool, float]:
    """Whether values with ties look rounded and not repeated, and their step if it is even."""
    gaps = np.diff(distinct)
    # Repeats leave random gaps, of which one in nine is this close to the next.
    ratios = gaps[1:] / gaps[:-1]
    is_regular = (
        len(ratios) >= 12
        and ((ratios > 0.8) & (ratios < 1.25)).mean() > 0.35 + 1 / len(ratios) ** 0.5
    )
    step = gaps[gaps < 1.1 * gaps.min()].mean()
    steps = gaps / step
    # A gap counts for the draws on its emptier side, so that a sparse tail has little say.
    counted = np.minimum(repeats[1:], repeats[:-1])
    near = steps[steps < 50]
    if (
        counted[steps < 50].sum() >= 0.6 * counted.sum()
        and np.abs(near - np.round(near)).max() < 0.03
    ):
        # Minutes to three decimals may be whole seconds, whose true step the digits do not show.
        return True, float(f"{step:.10g}") if 2 * counted[
            steps < 3.5
        ].sum() >= counted.sum() else 0.0
    return bool(is_regular), 0.0


def _merge_ties(draws: Draws, is_new: Bools, chain: Floats | None) -> tuple[Draws, Bools | None]:
    """`chain` is the draws in their own order, if they depend on each other."""
    starts = np.flatnonzero(np.append(True, is_new))
    repeats = np.diff(np.append(starts, len(draws)))
    masses = (
        repeats / len(draws) if draws.weights is None else np.add.reduceat(draws.weights, starts)
    )
    merged = replace(draws, values=draws.values[starts], weights=masses)
    if len(merged) == 1:
        return merged, None
    rounded, step = _spacing(merged.values, repeats)
    neighbours = np.maximum(np.append(repeats[1:], 1), np.append(1, repeats[:-1]))
    usual = np.maximum(neighbours, np.median(repeats))
    standing_out = (masses > _POINT_MASS) & (repeats >= _POINT_MASS_RATIO * (usual + 1))
    for index in np.flatnonzero(standing_out) if chain is not None else ():
        # A chain returns to a point mass again and again. One long stay means that it was stuck.
        standing_out[index] = np.count_nonzero(np.diff(chain == merged.values[index])) >= 10
    if not step and chain is None and len(merged) <= FEW_LEVELS and np.median(repeats) >= 10:
        return replace(merged, rounded=True), np.ones(len(merged), dtype=bool)  # doses, say
    points = standing_out if standing_out.any() else None
    size = draws.effective_size
    if not rounded:
        rest = masses[~standing_out]
        size = min(size, effective_count(rest) / rest.sum())
    return replace(merged, effective_size=size, rounded=rounded, step=step), points


def _is_even(values: Floats) -> bool:
    step = values[1] - values[0]
    return bool(
        abs(values[2] - values[1] - step) < 1e-6 * step and np.ptp(np.diff(values)) < 1e-6 * step
    )


def prepare(
    values: Floats,
    weights: Floats | None,
    bounds: Bounds = UNBOUNDED,
    period: float | None = None,
    independent: bool = False,
) -> Column:
    keep, found = usable_rows(np.isfinite(values), weights)
    if keep is not None:
        values, weights = values[keep], None if weights is None else weights[keep]
    if period:
        bounds = one_turn(values, weights, period, bounds)
        values = values - np.floor((values - bounds[0]) / period) * period
        values = values.clip(*bounds, out=values)
    size = len(values) if weights is None else effective_count(weights)
    time = 1.0 if independent else correlation_time(values)
    size, chain = max(1.0, size / time), values if time > 1 else None
    if weights is None:
        values = np.sort(values)
    else:
        order = values.argsort()
        values, weights = values[order], weights[order]
        weights /= weights.sum()
    if values[0] < bounds[0] or values[-1] > bounds[1]:
        raise InputError(
            f"The draws run from {values[0]:.6g} to {values[-1]:.6g}, outside the bounds "
            f"({bounds[0]:g}, {bounds[1]:g}). Widen the bounds, or drop those draws."
        )
    draws, points = Draws(values, weights, size, bounds, period), None
    is_new = values[1:] != values[:-1]
    ties = len(is_new) - np.count_nonzero(is_new)
    if weights is not None and not ties and len(values) > 2 and _is_even(values):
        step = float(f"{values[1] - values[0]:.10g}")
        return Column(
            replace(draws, rounded=True, step=step), None, found + cautions.few_draws(size), True
        )
    if ties > _NOTABLE_TIES * len(values) or len(values) < 20:
        draws, points = _merge_ties(draws, is_new, chain)
        draws = draws if ties else replace(draws, rounded=False, step=0.0)
    return Column(draws, points, found + cautions.few_draws(draws.effective_size))
