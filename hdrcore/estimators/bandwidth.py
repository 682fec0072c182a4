"""An automatic bandwidth: the plug-in fixed point of Botev, Grotowski and Kroese (2010)."""

import math

import numpy as np
from scipy.fft import dct

from ..draws import Draws

_CELLS = 4_096
_STAGES = 4


def central_range(draws: Draws, spreads: float) -> tuple[float, float]:
    """The range of the draws, without those more than `spreads` times the bulk away from it."""
    low, first, last, high = draws.quantile([1e-9, 0.05, 0.95, 1 - 1e-9])
    reach = spreads * (last - first) or np.inf
    low, high = max(low, first - reach), min(high, last + reach)
    return (low, high) if low < high else (draws.values[0], draws.values[-1])


def automatic_bandwidth(draws: Draws) -> float:
    size = max(draws.effective_size, 2)
    low, high = central_range(draws, 8)
    edges = np.linspace(low, high, _CELLS + 1)
    masses = np.diff(np.append(0, draws.cdf(edges[1:])))
    power, frequency = dct(masses)[1:] ** 2 / 2, (np.pi * np.arange(1, _CELLS)) ** 2

    def roughness(order: int, time: float) -> float:
        """The integrated square of a derivative, after smoothing by a variance of `time`."""
        count = frequency.searchsorted(40 / time) + 1
        near = frequency[:count]
        return float(power[:count] @ (near**order * np.exp(-near * time))) + 1e-300

    # Variances are in units of the range. Coming from the widest sensible one finds the
    # largest fixed point, and not one that resolves rounding or repeats.
    first, last = draws.spread_quantile([0.05, 0.95])
    widest = (0.4 * max(last - first, 1e-6 * (high - low)) / (high - low) * size**-0.2) ** 2
    time = widest
    for _ in range(30):
        pilot = time
        for order in range(_STAGES, 1, -1):
            odd = math.prod(range(1, 2 * order, 2))
            factor = (1 + 0.5 ** (order + 0.5)) * odd / (3 * size * math.sqrt(math.pi / 2))
            pilot = min((factor / roughness(order + 1, pilot)) ** (2 / (3 + 2 * order)), 1)
        before = time
        time = min((2 * size * math.sqrt(math.pi) * roughness(2, pilot)) ** -0.4, widest)
        if time > 0.99 * before or time < _CELLS**-2:
            break
    rounding = draws.step or (float(np.median(np.diff(draws.values))) if draws.rounded else 0)
    return float(max(math.sqrt(time) * (high - low), 0.7 * rounding))
