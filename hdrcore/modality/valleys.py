"""Evidence that a valley is real: a multiscale test of a fall followed by a rise.

If the density has one mode, no stretch is emptier than stretches on both sides of it. The score of
a valley is the clearest such triple, where each comparison is a likelihood ratio of two counts, in
standard errors, less an allowance for the many small stretches (Dümbgen and Walther 2008).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, xlogy

from ..checks import Bools, Floats
from ..draws import Draws

_ALLOWANCE = 0.6
# The flat density is the worst case. These fit the Gumbel law of its best score, in simulations
# from 100 to 100,000 draws; `python -m benchmarks modes` checks them.
_NULL_CENTRE, _NULL_SHORTFALL, _NULL_SCALE = 1.98, 7.9, 0.29


def p_value(score: float, size: float) -> float:
    """How often a flat density shows, anywhere, a valley as clear as this."""
    centre = _NULL_CENTRE - _NULL_SHORTFALL / np.sqrt(max(size, 70))
    return float(-np.expm1(-np.exp(np.minimum((centre - score) / _NULL_SCALE, 50))))


@dataclass(frozen=True, eq=False)
class Stretches:
    """Intervals of every size, with the effective draws in each and its length."""

    low: Floats
    high: Floats
    counts: Floats
    lengths: Floats
    is_one_bin: Bools
    size: float

    @classmethod
    def of(cls, draws: Draws, extra_edges: Floats) -> "Stretches":
        size = max(draws.effective_size, 2)
        bins = int(np.clip(size / 4, 4, 200))
        ranks = np.union1d(
            np.linspace(0, 1, bins), expit(np.linspace(-1, 1, bins // 5) * np.log(size / 2))
        )
        inner = draws.between_values(np.append(draws.spread_quantile(ranks[1:-1]), extra_edges))
        low, high = draws.cell_edges(np.array([0, len(draws)]))
        edges = np.union1d(inner.clip(low, high), [low, high])
        exposure = draws.reliability(edges)
        counts = np.append(0, np.cumsum(draws.masses(edges) * size * exposure))
        spans = np.unique(np.geomspace(1, max(len(edges) / 2, 1), 12).round().astype(int))
        starts = [
            np.union1d(np.arange(0, len(edges) - span, 1 + span // 5), len(edges) - 1 - span)
            for span in spans
        ]
        start = np.concatenate(starts)
        stop = start + np.repeat(spans, [len(one) for one in starts])
        # Summed stretch by stretch, since a running total would lose a pole's slivers.
        lengths = np.add.reduceat(
            np.append(np.diff(edges) * exposure, 0), np.column_stack((start, stop)).ravel()
        )[::2]
        return cls(
            edges[start],
            edges[stop],
            (counts[stop] - counts[start]).clip(0),
            lengths,
            stop - start == 1,
            size,
        )

    def _best(self, fuller: Bools, emptier: Bools, side: int) -> Floats:
        """For each emptier stretch, its best score against the fuller ones on one side."""
        a, b = self.counts[fuller, None], self.counts[emptier]
        total, lengths = a + b + 1e-9, self.lengths[fuller, None] + self.lengths[emptier]
        due_a, due_b = (
            total * (self.lengths[fuller, None] / lengths),
            total * (self.lengths[emptier] / lengths),
        )
        deviance = 2 * (xlogy(a, a / (due_a + 1e-300)) + xlogy(b, b / (due_b + 1e-300)))
        scores = np.sign(a - due_a) * np.sqrt(deviance.clip(0))
        scores -= _ALLOWANCE * np.sqrt(2 * np.log(np.maximum(self.size / (total + 1), 1)))
        apart = (
            self.low[fuller, None] >= self.high[emptier]
            if side
            else self.high[fuller, None] <= self.low[emptier]
        )
        return np.where(apart, scores, -np.inf).max(axis=0, initial=-np.inf)

    def valley_score(self, start: float, first: float, second: float, stop: float) -> float:
        """The clearest valley between two peaks, whose stretches must keep within start and stop.

        Otherwise a ripple on a slope could borrow the draws of the next peak.
        """
        between = (self.low >= first) & (self.high <= second)
        within = ((self.low >= start) & (self.high <= stop)) | self.is_one_bin
        peaks = np.clip([first, second], self.low.min(), self.high.max())
        sides = [
            self._best(within & (self.low <= peak) & (self.high >= peak), between, side)
            for side, peak in enumerate(peaks)
        ]
        return float(np.minimum(*sides).max(initial=-np.inf))
