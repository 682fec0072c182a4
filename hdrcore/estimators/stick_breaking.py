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
    results = np.empty((sweeps, *start.shape))
    for sweep in tracked(range(sweeps)):
        offsets = x[:, None] - means
        logits = (
            np.log(weights + 1e-300)
            - np.log(stds)
            - 0.5 * (offsets * offsets + blur[:, None]) / stds**2
        )
        chances = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -60))
        members = generator.multinomial(counts, chances / chances.sum(axis=1, keepdims=True))
        sizes, sums, blurs = powers @ members
        precision = prior_precision + sizes / stds**2
        means = generator.normal(
            (prior_precision * centre + sums / stds**2) / precision, precision**-0.5
        )
        squares = (members * (x[:, None] - means) ** 2).sum(axis=0) + blurs
        stds = np.sqrt((VARIANCE_SCALE + squares / 2) / generator.gamma(VARIANCE_SHAPE + sizes / 2))
        breaks = generator.beta(1 + sizes, concentration + sizes.sum() - sizes.cumsum())
        breaks[-1] = 1
        weights = breaks * np.append(1, np.cumprod(1 - breaks[:-1]))
        results[sweep] = weights, means, stds
    return results
