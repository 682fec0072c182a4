"""Laying a chart over a pair of variables, and counting the draws at its nodes."""

from dataclasses import dataclass

import numpy as np

from ..checks import Floats
from ..draws import Bounds
from .charts import Axis, Chart, LinearAxis
from .surface import Patch
from .variable import Variable

Pair = tuple[Variable, Variable]
_SAMPLED = 20_000
_WRAPPED = 0.3  # of a turn, repeated on each side so that smoothing crosses the cut


def effective_size(pair: Pair) -> float:
    return min(pair[0].draws.effective_size, pair[1].draws.effective_size, len(pair[0].values))


@dataclass(frozen=True, eq=False)
class Cloud:
    """The draws as scores on two axes. Weights sum to 1, before any repeats round a circle."""

    axes: tuple[Axis, Axis]
    first: Floats
    second: Floats
    weights: Floats | None
    size: float
    rows: int
    box: tuple[Bounds, Bounds]
    shear: float
    spread: float
    extent: Floats

    @classmethod
    def of(cls, pair: Pair, scores: tuple[tuple[Axis, Floats], tuple[Axis, Floats]]) -> "Cloud":
        axes, z, weights = (
            (scores[0][0], scores[1][0]),
            [scores[0][1], scores[1][1]],
            pair[0].weights,
        )
        rows, size = len(z[0]), effective_size(pair)
        weights = None if weights is None else weights / weights.sum()
        for index, variable in enumerate(pair):
            if variable.draws.period and np.isfinite(variable.walls).any():
                low, high = axes[index].forward(np.array(variable.draws.bounds)).tolist()
                turn = high - low
                after, before = (
                    np.flatnonzero(near < _WRAPPED * turn)
                    for near in (z[index] - low, high - z[index])
                )
                taken = np.concatenate((np.arange(len(z[0])), after, before))
                shift = np.repeat([0, turn, -turn], [len(z[0]), len(after), len(before)])
                z, weights = (
                    [score[taken] for score in z],
                    None if weights is None else weights[taken],
                )
                z[index] = z[index] + shift
        stride = 1 + len(z[0]) // _SAMPLED if size > rows / 50 else 1
        some, share = (
            np.array([score[::stride] for score in z], dtype=float),
            None if weights is None else weights[::stride],
        )
        covariance = np.cov(some.clip(-8, 8), aweights=share, bias=True) + 1e-12 * np.eye(2)
        shear = covariance[0, 1] / covariance[0, 0]
        if pair[1].has_valley and not isinstance(axes[1], LinearAxis) and shear**2 < 0.5:
            shear = 0.0  # rows of nodes then run along the valley, and do not stumble across it
        spread = np.sqrt(max(covariance[1, 1] - shear * covariance[0, 1], 1e-9))
        some[1] = (some[1] - shear * some[0]) / spread
        if share is not None:
            some = some[:, share > 0.01 * share.sum() / size]
        margin = some.shape[1] // 5_000
        ends = np.partition(some, [margin, some.shape[1] - 1 - margin], axis=1)[
            :, [margin, -1 - margin]
        ]
        middle = np.median(some[:, ::16], axis=1, keepdims=True)
        extent = ends.clip(middle - 14, middle + 14) + np.array([-1, 1]) * (0.6 + 2 / size**0.25)
        box = pair[0].marginal.support, pair[1].marginal.support
        return cls(axes, z[0], z[1], weights, size, rows, box, float(shear), float(spread), extent)

    def chart(self, nodes: int) -> Chart:
        """Nodes are the centres of cells that tile the extent, so that grids nest."""
        u, v = (low + (high - low) * (np.arange(nodes) + 0.5) / nodes for low, high in self.extent)
        return Chart(self.axes, u, v, self.shear, self.spread)

    def counts(self, chart: Chart) -> Floats:
        """Effective draws in each node's cell. Those beyond the grid are left out."""
        shape = len(chart.u) + 2, len(chart.v) + 2
        rows, columns = (
            (index + 1.5).clip(0, size - 1).astype(np.int32)
            for index, size in zip(
                chart.indices_of_scores(self.first, self.second), shape, strict=True
            )
        )
        cells = np.bincount(rows * shape[1] + columns, self.weights, shape[0] * shape[1])
        return cells.reshape(shape)[1:-1, 1:-1] * (
            self.size / (self.rows if self.weights is None else 1)
        )

    def inside(self, chart: Chart) -> Floats:
        """The share of each node's cell that lies within the box."""
        shares = np.ones((1, 1))
        widths = chart.steps[0], chart.steps[1] * chart.spread
        for axis, z, ends, width in zip(
            self.axes, chart.node_scores(), self.box, widths, strict=True
        ):
            low, high = axis.forward(np.array(ends))
            shares = shares * (np.minimum(z - low, high - z) / width + 0.5).clip(0, 1)
        return shares

    def patch(self, chart: Chart, log_counts: Floats) -> Patch:
        counts = np.exp(log_counts - log_counts.max())
        masses = counts * self.inside(chart)
        total = masses.sum()
        heights = (
            np.exp(np.minimum(log_counts - log_counts.max() - chart.log_cell_areas(), 700)) / total
        )
        box = tuple(
            (max(low, axis.x[0]), min(high, axis.x[-1]))
            for axis, (low, high) in zip(self.axes, self.box, strict=True)
        )
        return Patch(chart, heights, masses / total, box)  # type: ignore[arg-type]
