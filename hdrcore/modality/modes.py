"""The modes of a set of draws, each tested against chance."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..cautions import Caution
from ..checks import ONE_SIGMA, Floats
from ..densities.curve import Curve
from ..densities.line import Density1D
from ..draws import Draws
from ..estimators.bandwidth import automatic_bandwidth
from ..estimators.kernel import smoothed
from ..region import Region1D
from ..report import notation
from ..report.tables import Math, Table
from .peaks import excess_masses, local_maxima
from .valleys import Stretches, p_value

SIGNIFICANCE = 0.035
_WORTH_LISTING = 0.6  # the largest p-value of a weak candidate
_MOST_CANDIDATES, _MOST_FROM_KERNEL = 150, 12


@dataclass(frozen=True)
class Mode:
    """`mass` lies between the valleys at `low` and `high`. `prominence` is the share of the peak's
    height that stands above the higher of them. `p_value` is how often noise on a flat density
    makes a valley as clear as the less clear of them; 0 for a lone mode."""

    location: float
    mass: float
    prominence: float
    p_value: float
    low: float
    high: float

    @property
    def evidence(self) -> float:
        return 1 - self.p_value


def _opened(density: Density1D) -> tuple[Draws, Floats, Floats]:
    """The draws and the estimate's table on a line. A circle is cut where it is emptiest."""
    assert density.origin is not None
    draws, x, heights = density.origin.column.draws, density.profile.x, density.profile.height
    if density.step:
        x, heights = (x[::2] + x[1::2]) / 2, heights[::2]
    if not draws.period:
        return draws, x, heights
    cut = int(heights.argmin())
    first = int(draws.values.searchsorted(x[cut]))
    values = np.append(draws.values[first:], draws.values[:first] + draws.period)
    weights = None if draws.weights is None else np.roll(draws.weights, -first)
    x, heights = (
        np.append(x[cut:], x[1:cut] + draws.period),
        np.append(heights[cut:], heights[1:cut]),
    )
    return replace(draws, values=values, weights=weights, period=None), x, heights


def _leading_peaks(x: Floats, heights: Floats, most: int) -> Floats:
    peaks = local_maxima(heights)
    peaks = np.sort(peaks[heights[peaks].argsort()[-10 * most :]])
    return x[np.sort(peaks[excess_masses(x, heights, peaks)[0].argsort()[-most:]])]


def _candidates(draws: Draws, x: Floats, heights: Floats) -> tuple[list[float], Curve]:
    """The estimate's peaks and those of a narrow kernel estimate, which is returned too."""
    own, bandwidth = _leading_peaks(x, heights, _MOST_CANDIDATES), 0.7 * automatic_bandwidth(draws)
    rough = smoothed(draws, max(bandwidth, 0.6 * draws.step))
    more = _leading_peaks(rough.x, rough.heights, _MOST_FROM_KERNEL)
    return np.union1d(
        own, more[np.abs(more[:, None] - own).min(axis=1) > bandwidth]
    ).tolist(), rough


def _flanks(x: Floats, heights: Floats) -> Floats:
    """Where each peak has fallen steeply: the natural ends of a small, far cluster."""
    flanks = []
    for peak in x.searchsorted(_leading_peaks(x, heights, _MOST_CANDIDATES)):
        for fall in (0.4, 0.02):
            low = np.flatnonzero(heights < fall * heights[peak])
            flanks += [*x[low[low < peak][-1:]], *x[low[low > peak][:1]]]
    return np.array(flanks)


def sift(
    draws: Draws, x: Floats, heights: Floats
) -> tuple[list[float], list[float], list[tuple[float, float]]]:
    """Drop the lower peak beside the faintest valley until all are clear.

    Returns the peaks, the scores of the valleys between them, and each dropped peak with its score.
    """
    stretches, (peaks, rough) = (
        Stretches.of(draws, _flanks(x, heights)),
        _candidates(draws, x, heights),
    )
    score = cache(stretches.valley_score)

    @cache
    def bottom(first: float, second: float) -> float:
        along = np.linspace(first, second, 200)
        return float(along[(rough.pdf(along) + np.interp(along, x, heights)).argmin()])

    dropped: list[tuple[float, float]] = []
    while True:
        pairs = list(zip(peaks, peaks[1:], strict=False))
        bottoms = [-np.inf, *(bottom(*pair) for pair in pairs), np.inf]
        scores = [
            score(bottoms[index], *pair, bottoms[index + 2]) for index, pair in enumerate(pairs)
        ]
        if not scores or p_value(min(scores), stretches.size) <= SIGNIFICANCE:
            return peaks, scores, dropped
        valley = int(np.argmin(scores))
        lower = valley + int(np.interp(pairs[valley], x, heights).argmin())
        dropped.append((peaks.pop(lower), scores[valley]))


@dataclass(frozen=True, eq=False, repr=False)
class Modes:
    """`modes` run from left to right. `weak` are peaks that chance could well have made."""

    density: Density1D
    modes: tuple[Mode, ...]
    weak: tuple[Mode, ...] = ()

    @property
    def count(self) -> int:
        return len(self.modes)

    @property
    def locations(self) -> Floats:
        return np.array([mode.location for mode in self.modes])

    @property
    def masses(self) -> Floats:
        return np.array([mode.mass for mode in self.modes])

    @property
    def evidence(self) -> Floats:
        return np.array([mode.evidence for mode in self.modes])

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.density.cautions

    @cached_property
    def errors(self) -> Floats:
        """The uncertainty of each location, by resampling; computed on first use."""
        assert self.density.origin is not None
        shifts = np.zeros((len(self.density.origin.replicas), self.count))
        for row, replica in zip(shifts, self.density.origin.replicas, strict=True):
            table = replica.profile
            for index, mode in enumerate(self.modes):
                x = (table.x - mode.low) % replica.period + mode.low if replica.period else table.x
                x = np.append(x[(x >= mode.low) & (x <= mode.high)], mode.location)
                heights = replica.pdf(x)
                shift = x[heights >= heights.max() * (1 - 1e-9)] - mode.location
                turn = replica.period or np.inf
                row[index] = np.minimum(np.abs(shift), np.abs(turn - np.abs(shift))).mean()
        return np.asarray(np.quantile(shifts, ONE_SIGMA, axis=0))

    def _places(self) -> list[Math]:
        return [
            Math(
                *(
                    notation.symmetric(location, error, latex)
                    if error > 1e-9 * abs(location)
                    else f"{location:.12g}"
                    for latex in (False, True)
                )
            )
            for location, error in zip(self.locations.tolist(), self.errors.tolist(), strict=True)
        ]

    @property
    def sentence(self) -> str:
        places = [place.text for place in self._places()]
        listed = " and ".join(filter(None, [", ".join(places[:-1]), places[-1]]))
        text = f"{self.count} mode{'s' * (self.count > 1)}" + (
            f", at {listed}." if self.count <= 6 else "."
        )
        if self.weak:
            text += f" {len(self.weak)} weak candidate{'s' * (len(self.weak) > 1)} could be noise."
        return text

    def explain(self, region: Region1D) -> list[str]:
        """Each piece of a region with its modes, and why the two counts differ if they do."""
        lines = []
        for interval, mass in zip(region.intervals, region.masses, strict=True):
            inside = (
                np.flatnonzero(replace(region, intervals=interval[None]).contains(self.locations))
                + 1
            )
            held = f"mode{'s' * (len(inside) > 1)} {', '.join(map(str, inside))}"
            held += ", whose valley is above the waterline" * (len(inside) > 1)
            held = held if len(inside) else "no confirmed mode, so its gap may be noise"
            ends = notation.union(interval[None], False, bool(region.step))
            lines.append(f"{ends}, {notation.percent(mass)}: {held}.")
        return lines + [
            f"Mode {i + 1} lies under the waterline."
            for i in np.flatnonzero(~region.contains(self.locations))
        ]

    def table(self, **keys: Any) -> Table:
        rows, records = [], []
        errors, places = [*self.errors.tolist(), *[np.nan] * len(self.weak)], self._places()
        for index, mode in enumerate([*self.modes, *self.weak]):
            is_weak = index >= self.count
            chance = "< 0.001" if mode.p_value < 0.001 else f"{mode.p_value:.3f}"
            rows.append(
                [
                    "weak" if is_weak else str(index + 1),
                    f"{mode.location:.5g}" if is_weak else places[index],
                ]
                + [
                    notation.percent(mode.mass),
                    f"{mode.prominence:.0%}",
                    chance if self.count > 1 or is_weak else "",
                ]
            )
            records.append(keys | vars(mode) | {"error": errors[index], "weak": is_weak})
        return Table(
            ["Mode", "Location", "Mass", "Prominence", "p-value"],
            rows,
            [self.sentence, *map(str, self.cautions)],
            records,
        )

    def __repr__(self) -> str:
        return self.table().as_text()

    def _repr_html_(self) -> str:
        return self.table().as_html()


def _described(
    peaks: list[float], chances: list[float], draws: Draws, x: Floats, heights: Floats
) -> list[Mode]:
    """`chances` has a p-value for each valley."""
    borders, passes = [min(x[0], draws.values[0])], [0.0]
    for first, second in zip(peaks, peaks[1:], strict=False):
        along = np.union1d(np.linspace(first, second, 50), x[(x > first) & (x < second)])[1:-1]
        depths = np.interp(along, x, heights)
        lowest = along[depths == depths.min()]
        is_slope = lowest[0] in along[[0, -1]]  # the estimate has smoothed this valley away
        borders.append((first + second) / 2 if is_slope else float(np.median(lowest)))
        passes.append(float(depths.min()))
    borders, passes, chances = (
        [*borders, max(x[-1], draws.values[-1])],
        [*passes, 0.0],
        [0.0, *chances, 0.0],
    )
    masses, tops = (
        np.diff([0, *draws.cdf(borders[1:-1]), 1]).tolist(),
        np.interp(peaks, x, heights) + 1e-300,
    )
    return [
        Mode(
            peak,
            masses[i],
            max(1 - max(passes[i : i + 2]) / float(tops[i]), 0),
            max(chances[i : i + 2]),
            float(borders[i]),
            float(borders[i + 1]),
        )
        for i, peak in enumerate(peaks)
    ]


def modes_of(density: Density1D) -> Modes:
    """For an estimate made from draws."""
    draws, x, heights = _opened(density)
    if np.ptp(draws.values[[0, -1]]) == 0:
        return Modes(density, (Mode(density.mode, 1.0, 1.0, 0.0, density.mode, density.mode),))
    peaks, scores, dropped = sift(draws, x, heights)
    found = _described(
        peaks, [p_value(score, draws.effective_size) for score in scores], draws, x, heights
    )
    if len(found) == 1:
        found = [replace(found[0], location=density.mode)]
    own, weak = _leading_peaks(x, heights, _MOST_CANDIDATES), []
    for peak, score in dropped:
        chance, together = p_value(score, draws.effective_size), sorted([*peaks, peak])
        mode = _described(together, [chance] * len(peaks), draws, x, heights)[together.index(peak)]
        if chance < _WORTH_LISTING or (peak in own and mode.prominence > 0.05 and mode.mass > 0.01):
            weak.append(mode)

    def in_order(modes: list[Mode]) -> tuple[Mode, ...]:
        if density.period:
            start, period = density.support[0], density.period
            modes = [
                replace(mode, location=(mode.location - start) % period + start) for mode in modes
            ]
        return tuple(sorted(modes, key=lambda mode: mode.location))

    return Modes(density, in_order(found), in_order(weak))
