"""Blocked Gibbs sampling of a stick-breaking mixture of normals (Ishwaran and James 2001).

The draws in a bin are allocated together, by one multinomial draw, so a sweep costs the same
however many there are. Lengths are in units of the draws' spread.
"""

import numpy as np

from ..checks import Floats, Ints
from ..progress import tracked

# A component's variance is inverse gamma, and its mean is normal about the middle of the draws.
VARIANCE_SHAPE, VARIANCE_SCALE = 1.0, 0.02


def sample_mixtures(
    edges: Floats,
    counts: Ints,
    start: Floats,
    concentration: float,
    sweeps: int,
    generator: np.random.Generator,
) -> Floats:
    """`start` and each of the results has three rows: weights, means and standard deviations."""
    filled = counts > 0
    x, blur = ((edges[1:] + edges[:-1]) / 2)[filled], (np.diff(edges) ** 2 / 12)[filled]
    counts, powers = counts[filled], np.array([np.ones_like(x), x, blur])
    centre, prior_precision = (x[0] + x[-1]) / 2, 1 / max(np.ptp(x) / 2, 1) ** 2
    weights, means, stds = start
    results, totals = np.empty((sweeps, *start.shape)), np.empty(start.shape)
    least = 0.01 / counts.sum()
    for sweep in tracked(range(sweeps)):
        # Far down the stick, a component is too light to win a draw.
        used = 1 + int(np.flatnonzero(weights > least)[-1])
        near = stds[:used, None]
        logits = np.log(weights[:used, None] / near + 1e-300) - (0.5 / near**2) * (
            (x - means[:used, None]) ** 2 + blur
        )
        chances = np.exp(np.maximum(logits - logits.max(axis=0), -60))
        members = generator.multinomial(counts, (chances / chances.sum(axis=0)).T)
        totals[:, :used], totals[:, used:] = powers @ members, 0
        sizes, sums, squares = totals
        precision = prior_precision + sizes / stds**2
        means = generator.normal(
            (prior_precision * centre + sums / stds**2) / precision, precision**-0.5
        )
        squares[:used] += (members * (x[:, None] - means[:used]) ** 2).sum(axis=0)
        stds = np.sqrt((VARIANCE_SCALE + squares / 2) / generator.gamma(VARIANCE_SHAPE + sizes / 2))
        breaks = generator.beta(1 + sizes, concentration + sizes.sum() - sizes.cumsum())
        breaks[-1] = 1
        weights = breaks * np.append(1, np.cumprod(1 - breaks[:-1]))
        results[sweep] = weights, means, stds
    return results
