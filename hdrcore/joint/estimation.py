"""Pairs of draws to a Surface."""

from typing import Any

import numpy as np

from .. import cautions
from ..checks import Floats
from ..errors import InputError
from ..estimators.automatic import Automatic
from ..estimators.histogram import Histogram
from ..estimators.kernel import Kernel
from ..estimators.method import Method
from ..preparation import check_bounds, check_period, prepare, usable_rows
from .automatic import fit_patches
from .gridding import Pair, effective_size
from .simple import histogram_patch, kernel_patch
from .surface import Surface
from .variable import Variable


def fit_pair(pair: Pair, method: Method) -> Surface:
    if isinstance(method, Automatic):
        patches = fit_patches(pair)
    elif isinstance(method, Kernel):
        patches = [kernel_patch(pair, method.bandwidth, method.adjust)]
    elif isinstance(method, Histogram):
        patches = [histogram_patch(pair, method.bins, method.blurred)]
    else:
        raise InputError(f"{type(method).__name__} takes one variable, not pairs.")
    (mean_x, x), (mean_y, y), weights = pair[0].moments, pair[1].moments, pair[0].weights
    weighted, total = (x, len(x)) if weights is None else (x * weights, weights.sum())
    variances = [variable.draws.moments()[1] ** 2 for variable in pair]
    shared = np.einsum("i,i", weighted, y) / total
    covariance = np.array([[variances[0], shared], [shared, variances[1]]])
    turns = [variable.draws.bounds if variable.draws.period else None for variable in pair]
    surface = Surface(patches, np.array([mean_x, mean_y]), covariance, turns)
    surface.effective_size = effective_size(pair)
    surface.cautions = tuple(cautions.few_draws(surface.effective_size))
    return surface


def _for_each_axis(value: Any, name: str) -> list[Any]:
    if value is None:
        return [None, None]
    if not hasattr(value, "__len__") or len(value) != 2:
        raise InputError(f"For pairs, {name} needs one entry an axis, with None for none.")
    return list(value)


def estimate_pairs(
    values: Floats,
    weights: Floats | None,
    bounds: Any,
    period: Any,
    method: Method,
    independent: bool,
) -> Surface:
    keep, dropped = usable_rows(np.asarray(np.isfinite(values).all(axis=1)), weights)
    if keep is not None:
        values, weights = values[keep], None if weights is None else weights[keep]
    periods = _for_each_axis((period, period) if np.isscalar(period) else period, "period")
    first, second = (
        Variable.of(
            column,
            weights,
            prepare(column, weights, check_bounds(ends), check_period(turn), independent),
        )
        for column, ends, turn in zip(
            values.T, _for_each_axis(bounds, "bounds"), periods, strict=True
        )
    )
    surface = fit_pair((first, second), method)
    surface.cautions = (*dropped, *surface.cautions)
    return surface
