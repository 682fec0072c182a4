"""Local likelihood with a quadratic log density (Loader 1996; Hjort and Jones 1996).

Under a Gaussian kernel the fit at each node is the normal with the kernel-weighted mean and
covariance, so it follows a thin or curved ridge, and a normal is fitted exactly at any bandwidth.
Bandwidths are tried from wide to narrow, and each takes over only where it predicts better.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from ..checks import Floats
from .charts import Chart

_WIDEST = 1.5  # bandwidths are in units of the draws' spread
_OPTIMISM = 1.2  # 1 would be leaving each draw out; a little more is steadier
_WINDOW = 2.5  # bandwidths over which two fits are compared
_WHOLE_PLANE = 0.03  # the weight in that comparison of cells outside the window
_SPARSE = 0.3  # an influence past which a fit rests on a handful of draws
_LEAST = -40.0  # log count


@dataclass(frozen=True, eq=False)
class Fit:
    """`influence` is how much a draw at a node raises the log of the fit there."""

    log_counts: Floats
    influence: Floats

    def merit(self, counts: Floats) -> Floats:
        """Each cell's part of the likelihood, less what its own draws could have made up."""
        predicted = np.maximum(self.log_counts - _OPTIMISM * self.influence, -12)
        return counts * predicted - np.exp(self.log_counts)

    def score(self, counts: Floats) -> float:
        return float(self.merit(counts).sum())


def kernels(nodes: Floats, bandwidth: float) -> tuple[Floats, Floats]:
    """Weights between nodes, 1 at no distance, and those distances."""
    offsets = np.arange(1 - len(nodes), len(nodes)) * (nodes[1] - nodes[0])
    weights = np.exp(-0.5 * np.minimum((offsets / bandwidth) ** 2, 200))
    between, distances = sliding_window_view(np.array([weights, offsets]), len(nodes), axis=1)[
        :, ::-1
    ].copy()
    return between, distances


def local_fit(counts: Floats, chart: Chart, bandwidth: float) -> Fit:
    (ku, du), (kv, dv) = kernels(chart.u, bandwidth), kernels(chart.v, bandwidth)
    by_u = [kernel @ counts for kernel in (ku, ku * du, ku * du * du)]
    by_v = [kernel.T for kernel in (kv, kv * dv, kv * dv * dv)]
    # A trace of a draw at each node keeps the covariance regular where there are few.
    trace, (su, sv) = 1e-2, chart.steps
    weight = by_u[0] @ by_v[0] + 1e-20
    share = 1 / weight
    mean_u, mean_v = by_u[1] @ by_v[0] * share, by_u[0] @ by_v[1] * share
    blur = min(bandwidth, 1) ** 2 * trace / (trace + weight * weight)
    uu = np.maximum(by_u[2] @ by_v[0] * share - mean_u * mean_u, 0) + (blur + 0.02 * su * su)
    vv = np.maximum(by_u[0] @ by_v[2] * share - mean_v * mean_v, 0) + (blur + 0.02 * sv * sv)
    uv = by_u[1] @ by_v[1] * share - mean_u * mean_v
    determinant = np.maximum(uu * vv - uv * uv, 1e-4 * uu * vv)
    distance = (
        np.abs(vv * mean_u * mean_u - 2 * uv * mean_u * mean_v + uu * mean_v * mean_v) / determinant
    )
    log_counts = np.log(weight * (su * sv / (2 * np.pi)) / np.sqrt(determinant)) - distance / 2
    return Fit(np.maximum(log_counts, _LEAST), np.minimum((2 + distance * distance / 2) * share, 3))


def normal_fit(counts: Floats, chart: Chart) -> Fit:
    u, v, total = chart.u[:, None], chart.v[None, :], counts.sum()
    u, v = u - (counts * u).sum() / total, v - (counts * v).sum() / total
    uu, uv, vv = ((counts * product).sum() / total for product in (u * u, u * v, v * v))
    (su, sv), determinant = chart.steps, max(uu * vv - uv * uv, 1e-6)
    distance = (max(vv, 1e-3) * u * u - 2 * uv * u * v + max(uu, 1e-3) * v * v) / determinant
    log_counts = np.log(total * su * sv / (2 * np.pi * np.sqrt(determinant))) - distance / 2
    return Fit(np.maximum(log_counts, _LEAST), np.minimum((2 + distance * distance / 2) / total, 3))


def adaptive_fit(counts: Floats, chart: Chart, ratio: float = 0.66) -> tuple[Fit, float]:
    """The fit, and how much better than one normal it predicts."""
    fit = normal_fit(counts, chart)
    merit = fit.merit(counts)
    first, bandwidth, idle = merit.sum(), _WIDEST, 0
    size = max(float(counts.sum()), 1)
    narrowest, reluctance = (
        max(1.2 * min(chart.steps), 1.6 * size ** (-1 / 3)),
        0.8 + 25 / size**0.5,
    )
    while bandwidth > narrowest and (idle < 2 or bandwidth > 0.3):
        finer = local_fit(counts, chart, bandwidth)
        (ku, _), (kv, _) = (kernels(nodes, _WINDOW * bandwidth) for nodes in (chart.u, chart.v))
        # Among a handful of draws, a narrow kernel may lower the fit but not raise it.
        finer = Fit(
            np.where(
                finer.influence > _SPARSE,
                np.minimum(finer.log_counts, fit.log_counts),
                finer.log_counts,
            ),
            finer.influence,
        )
        change = finer.merit(counts) - merit
        share = expit((ku @ change @ kv + _WHOLE_PLANE * change.sum()) / 2 - reluctance)
        fit = Fit(
            fit.log_counts + share * (finer.log_counts - fit.log_counts),
            fit.influence + share * (finer.influence - fit.influence),
        )
        before, merit = merit.sum(), fit.merit(counts)
        idle = idle + 1 if merit.sum() < before + 1 else 0
        bandwidth *= ratio
    return fit, float(merit.sum() - first)
