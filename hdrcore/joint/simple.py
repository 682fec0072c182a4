"""The histogram and the kernel estimate of a pair."""

from collections.abc import Callable

import numpy as np

from ..checks import Floats
from ..estimators.bandwidth import automatic_bandwidth, central_range
from .charts import Axis, Chart
from .gridding import Cloud, Pair, effective_size
from .local_normal import kernels
from .surface import Patch

MOST_BINS = 1_000


def histogram_patch(
    pair: Pair, bins: int | None, blurred: Callable[[Floats, int, bool], Floats]
) -> Patch:
    """Contours run between the centres of bins, and out to the edge of the outer ones."""
    count = int(min(bins or np.clip(2 * effective_size(pair) ** 0.25, 4, 200), MOST_BINS))
    box = [
        v.draws.bounds
        if v.draws.period
        else tuple(v.draws.values[[0, -1]])
        if bins
        else central_range(v.draws, 4)
        for v in pair
    ]
    masses: Floats = np.histogram2d(
        pair[0].values, pair[1].values, count, box, weights=pair[0].weights
    )[0]
    for axis, variable in enumerate(pair):
        masses = blurred(masses, axis, bool(variable.draws.period))
    masses /= masses.sum()
    widths, nodes = np.diff(box)[:, 0] / count, np.arange(-0.5, count + 1)
    axes = Axis.linear(box[0][0], widths[0]), Axis.linear(box[1][0], widths[1])
    heights = np.pad(masses, 1, "edge") / widths.prod()
    return Patch(Chart(axes, nodes, nodes), heights, np.pad(masses, 1), (box[0], box[1]))


def kernel_patch(pair: Pair, bandwidth: float | None, adjust: float) -> Patch:
    """The kernel has the draws' correlation. `bandwidth` is its width along the first variable."""
    cloud = Cloud.of(pair, (pair[0].linear, pair[1].linear))
    per_unit = [np.exp(axis.log_slope[0]) for axis in cloud.axes]
    if bandwidth is None:
        # Scott's rule, narrowed as far as the marginals' own bandwidths fall short of a normal's.
        widths = [
            automatic_bandwidth(v.draws) * scale for v, scale in zip(pair, per_unit, strict=True)
        ]
        width = min(1.0, float(np.sqrt(np.prod(widths))) * cloud.size**0.2) * cloud.size ** (-1 / 6)
    else:
        width = bandwidth * per_unit[0]
    width *= adjust
    cloud.extent[:] += 3 * min(width, 10) * np.array([-1, 1])
    chart = cloud.chart(int(np.clip(2.5 * np.diff(cloud.extent).max() / width, 100, 400)))
    (ku, _), (kv, _) = kernels(chart.u, width), kernels(chart.v, width)
    # Near a wall, divide by the share of the kernel that is on the inside.
    is_circular = any(variable.draws.period for variable in pair)
    inside = np.ones((len(ku), len(kv))) if is_circular else cloud.inside(chart)
    smooth = (ku @ cloud.counts(chart) @ kv) / np.maximum(
        ku @ inside @ kv, 0.05 * ku[len(ku) // 2].sum() * kv[len(kv) // 2].sum()
    )
    return cloud.patch(chart, np.log(smooth + 1e-300))
