"""A mixture of normals fitted to bin counts, grown one component at a time."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ..checks import Floats
from .bins import Bins, Candidate, points_within
from .warps import Warp

_MOST_COMPONENTS = 12
_WINDOWS = (3, 9, 27)  # bins over which an excess of draws is looked for


@dataclass(frozen=True, eq=False)
class Components:
    """`settings` has three rows: log count, mean and log standard deviation."""

    settings: Floats
    expected: Floats
    deviance: float

    def score(self, edges: Floats) -> float:
        """A narrow component costs more, having had more places in which to fit noise."""
        means, reach = self.settings[1], 2 * np.exp(self.settings[2])
        spanned = edges.searchsorted(means + reach) - edges.searchsorted(means - reach)
        if spanned.min() < 3 <= len(edges) // 2:
            return np.inf  # narrower than the bins can show
        places = np.log(len(edges) / np.maximum(spanned, 1))
        return self.deviance + float((10 + 3 * places).sum())


def _evaluate(
    settings: Floats, edges: Floats, counts: Floats, exposure: Floats
) -> tuple[Components, Floats, Floats]:
    z = (edges - settings[1, :, None]) * np.exp(-settings[2, :, None])
    # Each bin is measured from its nearer tail, where the cdf keeps its digits.
    tail = np.copysign(ndtr(-np.abs(z)), -z)
    shares = (tail[:, 1:] - tail[:, :-1] + ((z[:, 1:] >= 0) & (z[:, :-1] < 0))).clip(0)
    parts = np.exp(settings[0, :, None]) * shares * exposure
    expected = parts.sum(axis=0) + 1e-12
    deviance = 2 * float(expected.sum() - counts @ np.log(expected))
    return Components(settings, expected, deviance), z, parts


def _improve(
    settings: Floats, edges: Floats, counts: Floats, exposure: Floats, rounds: int
) -> Components:
    """Fisher scoring, damped as Levenberg and Marquardt do."""
    fit, z, parts = _evaluate(settings, edges, counts, exposure)
    damping = 1e-3
    for _ in range(rounds):
        heights = np.exp(fit.settings[0, :, None] - 0.5 * z * z) / np.sqrt(2 * np.pi)
        moments = heights * z
        # Means move in units of their own standard deviation.
        slopes = np.vstack(
            (parts, heights[:, :-1] - heights[:, 1:], moments[:, :-1] - moments[:, 1:])
        )
        slopes[len(parts) :] *= exposure
        scaled = slopes / np.maximum(fit.expected, 0.02 * counts)
        information = scaled @ slopes.T
        information.flat[:: len(slopes) + 1] += damping * information.diagonal() + 1e-6
        step = np.linalg.solve(information, scaled @ (counts - fit.expected)).reshape(3, -1)
        step /= max(1, np.abs(step).max())
        step[1] *= np.exp(fit.settings[2])
        trial = _evaluate(fit.settings + step, edges, counts, exposure)
        gain = fit.deviance - trial[0].deviance
        if gain > 0:
            fit, z, parts = trial
        if abs(gain) < 0.05:
            break
        damping = damping / 5 if gain > 0 else max(damping * 10, 1e-2)
    return fit


def _grown(fit: Components, edges: Floats, counts: Floats, exposure: Floats) -> Components:
    """Try a new component on the clearest excess at each scale, and keep the best."""
    trials = []
    observed, expected = (np.append(0, np.cumsum(values)) for values in (counts, fit.expected))
    for window in (window for window in _WINDOWS if window <= len(counts)):
        seen, due = (total[window:] - total[:-window] for total in (observed, expected))
        start = ((seen - due) / np.sqrt(seen + due + 1)).argmax()
        low, high = edges[[start, start + window]]
        new = [np.log(max(seen[start] - due[start], 1)), (low + high) / 2, np.log((high - low) / 3)]
        trials.append(_improve(np.column_stack((fit.settings, new)), edges, counts, exposure, 2))
    return _improve(
        min(trials, key=lambda trial: trial.deviance).settings, edges, counts, exposure, 12
    )


def grow_mixture(
    edges: Floats, counts: Floats, exposure: Floats, most: int = _MOST_COMPONENTS
) -> Components:
    """Stop when two more components in a row have not paid for themselves."""
    middles = (edges[1:] + edges[:-1]) / 2
    mean = np.average(middles, weights=counts)
    variance = np.average((middles - mean) ** 2 + np.diff(edges) ** 2 / 12, weights=counts)
    start = np.array([[np.log(counts.sum())], [mean], [np.log(variance) / 2]])
    best = latest = _improve(start, edges, counts, exposure, 3)
    most = min(most, int(np.count_nonzero(counts)) // 4)
    while latest.settings.shape[1] < min(most, best.settings.shape[1] + 2):
        latest = _grown(latest, edges, counts, exposure)
        best = min(best, latest, key=lambda fit: fit.score(edges))
    return best


def fit_mixture(bins: Bins, most: int) -> Candidate:
    edges, counts, exposure = bins.warped(Warp())
    fit = grow_mixture(edges, counts, exposure, min(most, _MOST_COMPONENTS))
    log_counts, means, log_stds = fit.settings[..., None]
    x = points_within(edges)
    terms = log_counts - log_stds - 0.5 * ((x - means) / np.exp(log_stds)) ** 2
    return Candidate(bins.curve(x, np.logaddexp.reduce(terms)), fit.score(edges), fit.settings.size)
