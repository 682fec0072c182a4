"""How much of a region is chance: the errors of its ends, and doubts about its shape."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from .cautions import Caution
from .checks import ONE_SIGMA, Bools, Floats
from .densities.line import Density1D
from .modality.modes import modes_of
from .region import Region1D

_confirmed: WeakKeyDictionary[Density1D, Floats] = WeakKeyDictionary()
_REPRODUCED = 0.8
_CLEAR = 5  # standard errors, past which a gap needs no resampling
_NEAR_THRESHOLD, _MUCH_MASS = 1.05, 0.4


def end_errors(region: Region1D, replicas: list[Region1D]) -> Floats:
    """The distance from each end within which 68% of the replicas have a like end."""
    shifts = []
    for replica in replicas:
        offsets = replica.intervals[None] - region.intervals[:, None]
        if region.period:
            offsets = (offsets + region.period / 2) % region.period - region.period / 2
        shifts.append(np.abs(offsets).min(axis=1))
    return np.asarray(np.quantile(shifts, ONE_SIGMA, axis=0))


def flat_cautions(density: Density1D, region: Region1D) -> list[Caution]:
    if density.step or not 0 < region.threshold < np.inf:
        return []
    wider = density.region_above(region.threshold / _NEAR_THRESHOLD)
    narrower = density.region_above(region.threshold * _NEAR_THRESHOLD)
    share = wider.mass - narrower.mass
    if share < _MUCH_MASS:
        return []
    message = (
        f"The density is too flat for the region to be unique: {share:.0%} of the mass lies "
        "within 5% of the threshold."
    )
    return [Caution("flat", message, share)]


def _gaps(region: Region1D) -> Floats:
    return region.footprint.ravel()[1:-1].reshape(-1, 2)


def doubtful_gaps(density: Density1D, region: Region1D) -> Bools:
    """The gaps that only resampling can judge, since they or a piece beside them are slight."""
    ends, gaps, size = region.footprint, _gaps(region), density.effective_size
    if size is None or not len(gaps):
        return np.zeros(len(gaps), dtype=bool)

    def clearance(spans: Floats, masses: Floats) -> Floats:
        level = region.threshold * np.diff(spans)[:, 0]
        return 2 * np.sqrt(size) * np.abs(np.sqrt(masses.clip(0)) - np.sqrt(level))

    pieces = clearance(ends, region.masses)
    valleys = clearance(gaps, np.diff(density.cdf(gaps))[:, 0])
    return np.minimum(valleys, np.minimum(pieces[:-1], pieces[1:])) < _CLEAR


def resample(density: Density1D) -> tuple[list[Density1D], Floats]:
    """The slow part of judging gaps, done once for all coverages: replicas, and the real modes."""
    assert density.origin is not None
    if density not in _confirmed:
        _confirmed[density] = modes_of(density).locations
    return density.origin.replicas, _confirmed[density]


def gap_cautions(density: Density1D, region: Region1D, coverage: float) -> list[Caution]:
    """One caution for the gaps that resampling does not reproduce, or that part no real modes."""
    doubtful, gaps = doubtful_gaps(density, region), _gaps(region)
    if density.origin is None or not doubtful.any():
        return []
    middles, seen = region.intervals.mean(axis=1), np.zeros(len(gaps))
    replicas, modes = resample(density)
    for replica in replicas:
        ends = replica.profile.crossings(replica.profile.threshold(coverage))[0]
        if region.period:
            ends = np.concatenate((ends, ends + region.period))
        # Reproduced: the replica has a whole gap between the middles of the two pieces.
        opened, closed = (
            ends[1:-1:2].searchsorted(middles[:-1]),
            ends[2::2].searchsorted(middles[1:]),
        )
        seen += closed > opened
    shares = seen / len(replicas)
    has_mode = np.array(
        [replace(region, intervals=piece[None]).contains(modes).any() for piece in region.intervals]
    )
    has_mode |= np.diff(region.footprint)[:, 0] == 0  # a point mass is its own mode
    unstable = np.flatnonzero(doubtful & ((shares < _REPRODUCED) | ~(has_mode[:-1] & has_mode[1:])))
    if not unstable.size:
        return []
    worst = unstable[shares[unstable].argmin()]
    others = f" So may {len(unstable) - 1} more." if len(unstable) > 1 else ""
    why = f"resampling reproduces it {shares[worst]:.0%} of the time"
    why = why if shares[worst] < _REPRODUCED else "a piece beside it has no confirmed mode"
    message = f"The gap near {gaps[worst].mean():.4g} may be noise: {why}.{others}"
    return [Caution("unstable_gap", message, float(gaps[worst].mean()))]
