"""The modes of a Gaussian kernel estimate at every bandwidth (Silverman 1981; Minnotte 1993)."""

import numpy as np
from scipy import fft

from ..checks import Floats
from ..draws import Draws
from ..estimators.bandwidth import automatic_bandwidth, central_range

_POINTS, _PADDED = 8_192, 32_768


class ModeTree:
    """Draws far out in a tail are left out, since each would be a mode of its own."""

    def __init__(self, draws: Draws) -> None:
        low, high = central_range(draws, 2)
        self._draws, self.span = draws, high - low
        self.x = low + self.span * np.arange(-2, _POINTS + 2) / (_POINTS - 1)
        kept = slice(draws.values.searchsorted(low), draws.values.searchsorted(high, "right"))
        places = (draws.values[kept] - low) / self.span * (_POINTS - 1) + 2
        weights = (
            np.full(len(places), 1 / len(draws)) if draws.weights is None else draws.weights[kept]
        )
        # Each draw is shared between its two nearest points, which keeps its position.
        left, share = places.astype(np.intp), places % 1
        masses = np.bincount(left, weights * (1 - share), _PADDED) + np.bincount(
            left + 1, weights * share, _PADDED
        )
        self._spectrum = fft.rfft(masses)
        self._frequencies = 2 * np.pi * fft.rfftfreq(_PADDED, 1 / (_POINTS - 1))
        self.bandwidths = self.span / 1_000, self.span / 2

    def bandwidths_within(self, length: float) -> tuple[float, float, float]:
        """The narrowest, automatic and widest that are worth showing on an axis so long."""
        narrowest, widest = max(self.bandwidths[0], length / 400), self.bandwidths[1] / 1.5
        automatic = np.clip(automatic_bandwidth(self._draws), narrowest, widest)
        return narrowest, float(automatic), widest

    def _smoothed(self, bandwidth: float, derivative: int) -> Floats:
        reach = self._frequencies.searchsorted(9 * self.span / bandwidth)
        frequencies = self._frequencies[:reach]
        gain = (
            np.exp(-0.5 * (frequencies * bandwidth / self.span) ** 2)
            * (1j * frequencies) ** derivative
        )
        return fft.irfft(self._spectrum[:reach] * gain, _PADDED)[: len(self.x)]

    def heights(self, bandwidth: float) -> Floats:
        return self._smoothed(bandwidth, 0).clip(0) * (_POINTS - 1) / self.span

    def modes(self, bandwidth: float) -> Floats:
        slopes = self._smoothed(bandwidth, 1)
        clear = np.flatnonzero(np.abs(slopes) > 1e-11 * np.abs(slopes).max())
        turns = np.flatnonzero((slopes[clear[:-1]] > 0) & (slopes[clear[1:]] < 0))
        return (self.x[clear[turns]] + self.x[clear[turns + 1]]) / 2

    def critical_bandwidth(self, count: int) -> float:
        """The smallest bandwidth that leaves at most `count` modes; NaN if every one does."""
        low, high = self.bandwidths
        if len(self.modes(low)) <= count:
            return np.nan
        for _ in range(20):
            middle = low * np.sqrt(high / low)
            low, high = (middle, high) if len(self.modes(middle)) > count else (low, middle)
        return float(high)

    def branches(self, narrowest: float, widest: float, steps: int = 110) -> Floats:
        """Rows of (location, bandwidth), one for each mode at each of many bandwidths."""
        rows = [
            (mode, width)
            for width in np.geomspace(narrowest, widest, steps)
            for mode in self.modes(width)
        ]
        return np.array(rows).reshape(-1, 2)
