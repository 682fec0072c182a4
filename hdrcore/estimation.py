"""Draws to a Density."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .cautions import Caution, disagreeing_chains
from .checks import Floats, real_array
from .densities.line import Density1D
from .densities.point import Point
from .dependence import diagnose
from .errors import InputError
from .estimators.automatic import Automatic
from .estimators.lattice import are_counts
from .estimators.method import Method, Origin
from .joint.estimation import estimate_pairs
from .preparation import Column, check_bounds, check_period, prepare
from .progress import tracked
from .samples import Samples
from .weights import check_weights


def check_method(method: object) -> Method:
    if method is not None and not isinstance(method, Method):
        raise InputError(f"method must be None or an estimator such as Kernel(), not {method!r}.")
    return method or Automatic()


def looks_like_chains(shape: tuple[int, ...]) -> bool:
    """A few long rows are chains of one variable, not a few draws of many."""
    return len(shape) == 2 and shape[1] >= max(20, 4 * shape[0])


def read_as_chains(shape: tuple[int, ...], chains: int, draws: int) -> Caution:
    message = f"The array shaped {shape} was read as {chains} chains of {draws:,} draws."
    return Caution("layout", message, chains)


def as_draws(draws: Any) -> tuple[Floats, list[Caution]]:
    """An array shaped (n,) or (n, 2), and a caution if that took an assumption."""
    if set(getattr(draws, "dims", ())) == {"chain", "draw"}:  # xarray
        draws = draws.transpose("chain", "draw").values.ravel()
    try:
        if hasattr(draws, "iloc"):  # pandas, whose own missing value is no float
            draws = draws.to_numpy(
                na_value=np.nan, dtype=object if draws.isna().any(axis=None) else None
            )
        values = np.asarray(real_array(draws, "draws"), dtype=float)
    except TypeError as error:
        raise InputError(f"draws must be real numbers: {error}") from error
    if not values.size:
        raise InputError("There are no draws: the input is empty.")
    if values.ndim < 2 or max(values.shape) == values.size and values.shape[-1] != 2:
        return values.ravel(), []
    if looks_like_chains(values.shape):
        found = [read_as_chains(values.shape, *values.shape)]
        if np.isfinite(values).all() and np.ptp(values):
            found += disagreeing_chains(diagnose(values)[1])
        return values.ravel(), found
    if values.shape[1:] != (2,):
        raise InputError(
            f"draws must be shaped (n,), (n, 2) or (chains, n), not {values.shape}. "
            "Pick a column, or use triangle for many."
        )
    return values, []


def fit_column(column: Column, method: Method) -> Density1D:
    draws, found = column.draws, list(column.cautions)
    density: Density1D
    if draws.values[0] == draws.values[-1]:
        density = Point(float(draws.values[0]))
        found.append(Caution("constant", f"The value is constant at {density.value:.12g}."))
    else:
        density = method.fit_line(column)
    if column.point_masses is not None and draws.weights is not None and not are_counts(draws):
        found += [
            Caution("point_mass", f"{mass:.0%} of the draws are exactly {value:.12g}.", value)
            for value, mass in np.column_stack((draws.values, draws.weights))[column.point_masses]
        ]
    density.origin = Origin(column, method)
    density.cautions, density.effective_size = (*found, *density.cautions), draws.effective_size
    return density


def estimate(
    draws: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    log_weights: ArrayLike | None = None,
    bounds: Any = None,
    period: Any = None,
    method: Method | None = None,
    independent: bool = False,
) -> Any:
    """Estimate the density of draws shaped (n,), (n, 2), or (chains, n) for one variable.

    `bounds` is (low, high) with None for an open end; evident bounds are found without it.
    `period` puts the draws on a circle. For pairs, each has one entry an axis.

    Neighbouring draws that resemble each other count for
    their effective size, unless `independent` says that their order means nothing. Rows with a
    NaN or infinite value are dropped, and counted in the result's `cautions`.

    >>> from hdrcore import hdr
    >>> draws = np.random.default_rng(0).exponential(size=100_000)
    >>> hdr(estimate(draws)).intervals.round(1)
    array([[0., 3.]])
    """
    values, layout = as_draws(draws)
    checked = check_weights(weights, log_weights, len(values))
    if values.ndim == 2:
        return estimate_pairs(values, checked, bounds, period, check_method(method), independent)
    column = prepare(values, checked, check_bounds(bounds), check_period(period), independent)
    column.cautions.extend(layout)
    return fit_column(column, check_method(method))


def estimate_logs(
    draws: Floats, *, bounds: Any = None, period: float | None = None, **options: Any
) -> Density1D:
    """Estimate the density of log10 of one variable's draws. `bounds` are in the draws' units."""
    if period or np.nanmin(draws) <= 0:
        raise InputError("A log scale needs draws that are all above zero.")
    low, high = (np.log10(end) if end > 0 else -np.inf for end in check_bounds(bounds))
    return estimate(np.log10(draws), bounds=(low, high), **options)


def estimate_variable(
    samples: Samples, name: str, fit: Callable[..., Density1D] = estimate, **options: Any
) -> Density1D:
    """An estimate that uses all that the run knows, and cautions if its chains disagree."""
    density = fit(samples[name], **samples.options(name) | options)
    if samples.order == "markov" and samples.chains[0] != samples.chains[-1]:
        density.cautions = (*disagreeing_chains(samples.diagnostics(name).r_hat), *density.cautions)
    return density


def estimate_variables(
    samples: Samples, names: Sequence[str] | None = None, **options: Any
) -> tuple[dict[str, Density1D], dict[str, str]]:
    """An estimate for each variable, and the reason for each that has none."""
    chosen = list(dict.fromkeys([names] if isinstance(names, str) else names or samples.names))
    samples.require(chosen)
    if "log_weights" in options:
        options.setdefault("weights", None)
    densities, failures = {}, {}
    for name in tracked(chosen):
        try:
            densities[name] = estimate_variable(samples, name, **options)
        except InputError as error:
            failures[name] = str(error)
    if not densities:
        raise InputError(next(iter(failures.values())))
    return densities, failures
