"""How many draws in a row count as one, for the purpose of smoothing.

ESS over a whole column is the wrong measure here: it is about 2 for a sorted column, or for two
samples placed end to end, though both show their shape as well as shuffled draws would. So only
dependence between near neighbours counts.
"""

import numpy as np

from .checks import Floats

_SCREENED = 8_192
_STRETCH = 4_096
_MOST_DIAGNOSED = 50_000
_MOST_WALKERS = 1_024
FEWEST_TO_JUDGE = 40


def ess(chains: Floats, method: str = "bulk") -> float:
    """Effective sample size of an array shaped (chains, draws)."""
    from arviz_stats.base import array_stats  # takes a second to import

    with np.errstate(all="ignore"):
        return float(array_stats.ess(chains, method=method))


def diagnose(chains: Floats) -> tuple[float, float]:
    """Bulk ESS and R-hat. Very long chains are thinned, or judged by their last stretch."""
    from arviz_stats.base import array_stats

    stride = max(1, min(chains.size // _MOST_DIAGNOSED, chains.shape[1] // 500))
    thinned = chains[:, ::stride]
    size = ess(thinned)
    if stride > 1 and size > thinned.size / 3:  # thinning threw information away
        size = max(size, stride * ess(chains[:, -thinned.shape[1] :]))
    with np.errstate(all="ignore"):
        return size, float(array_stats.rhat(thinned)) if len(chains) > 1 else np.nan


def _neighbours_are_alike(series: Floats) -> bool:
    """Is the next draw nearer than the fourth more often than chance allows?"""
    stride = max(1, len(series) // _SCREENED) | 1
    here = series[:-4:stride]
    step, leap = series[1:-3:stride] - here, series[4::stride] - here
    rises = np.sign(step)
    if abs(rises.sum()) >= 0.8 * np.abs(rises).sum():
        return False  # sorted
    return bool(np.sign(np.abs(leap) - np.abs(step)).mean() > max(0.08, 3.5 / np.sqrt(len(here))))


def _walkers(series: Floats) -> int:
    """How many chains take turns in the series, as in an ensemble sampler's flat output."""
    middle = series[len(series) // 2 :][:_STRETCH] if len(series) > 2 * _STRETCH else series
    sides = np.sign(middle - np.median(middle))
    if np.ptp(sides) == 0:
        return 1
    sides -= sides.mean()
    power = np.abs(np.fft.rfft(sides, 2 ** (2 * len(sides)).bit_length())) ** 2
    correlation = np.fft.irfft(power)[: min(_MOST_WALKERS, len(sides) // 4)]
    lag = 2 + int(correlation[2:].argmax())
    excess = (correlation[lag] - abs(correlation[1])) / correlation[0]
    return lag if excess > max(0.2, 5 / np.sqrt(len(sides))) else 1


def _time_of(stretch: Floats) -> float:
    stride = 1
    while True:
        thinned = stretch[::stride][:_STRETCH]
        if np.ptp(thinned) == 0:
            return float(len(stretch))
        time = len(thinned) / ess(np.sort(thinned).searchsorted(thinned)[None] / 1.0, "mean")
        if time < 20 or stride * _STRETCH >= len(stretch):
            return stride * time
        stride *= 8


def correlation_time(series: Floats) -> float:
    """The number of finite draws, in their given order, that are worth one independent draw."""
    if len(series) < FEWEST_TO_JUDGE:
        return 1.0
    if not _neighbours_are_alike(series):
        walkers = _walkers(series)
        if walkers == 1:
            return 1.0
        series = series[: len(series) // walkers * walkers].reshape(-1, walkers).T.ravel()
        if not _neighbours_are_alike(series):
            return 1.0
    # The median passes over the stretches in which one chain ends and the next begins.
    stretches = np.array_split(series, 5 if len(series) >= 1_000 else 1)
    return max(1.0, float(np.median([_time_of(stretch) for stretch in stretches])))
