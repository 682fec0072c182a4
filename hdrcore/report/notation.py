"""Values written with as many digits as their error deserves."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..checks import Floats

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _power(value: float) -> int:
    """The power of ten of a value once it is rounded to two digits."""
    return int(f"{value:.1e}".split("e")[1])


@dataclass(frozen=True)
class Notation:
    """Numbers are written as multiples of 10**`exponent`, to `decimals` places."""

    exponent: int
    decimals: int

    @classmethod
    def for_error(cls, error: float, values: Iterable[float]) -> "Notation":
        """Two digits of the error. A power of ten is taken out if that saves a run of zeros."""
        largest = max(error, *map(abs, values))
        if not 0 < error < math.inf:
            error = largest * 1e-4 or 1.0
        last, first = _power(error) - 1, _power(largest or 1)
        exponent = first if first < -3 or last > 2 else 0
        return cls(exponent, min(exponent - last, 17))

    def number(self, value: float) -> str:
        scaled = round(value / 10.0**self.exponent, self.decimals)
        return f"{scaled:z.{max(self.decimals, 0)}f}"

    def scaled(self, body: str, latex: bool, bracket: bool = True) -> str:
        if not self.exponent:
            return body
        body = f"({body})" if bracket else body
        if latex:
            return rf"{body} \times 10^{{{self.exponent}}}"
        return f"{body} × 10{str(self.exponent).translate(_SUPERSCRIPT)}"


def symmetric(centre: float, width: float, latex: bool) -> str:
    notation, sign = Notation.for_error(width, [centre]), r"\pm" if latex else "±"
    return notation.scaled(f"{notation.number(centre)} {sign} {notation.number(width)}", latex)


def asymmetric(best: float, plus: float, minus: float, latex: bool) -> str:
    # A mode next to a bound has a tiny error on one side, which must not flood the other.
    notation = Notation.for_error(max(min(plus, minus), max(plus, minus) / 10), [best, plus, minus])
    value, up, down = map(notation.number, (best, plus, minus))
    return notation.scaled(
        f"{value}^{{+{up}}}_{{-{down}}}" if latex else f"{value} +{up} -{down}", latex
    )


def limit(sign: str, value: float, length: float, latex: bool) -> str:
    notation = Notation.for_error(length / 3, [value])
    return f"{sign} {notation.scaled(notation.number(value), latex, bracket=False)}"


def _exactly(low: float, high: float, latex: bool) -> str:
    if low != high:
        return f"[{low:.12g}, {high:.12g}]"
    return rf"\{{{low:.12g}\}}" if latex else f"{{{low:.12g}}}"


def union(intervals: Floats, latex: bool, exact: bool = False) -> str:
    """`exact` is for counts, whose ends have no error to round to."""
    halves, written = np.diff(intervals)[:, 0] / 2, []
    for (low, high), half in zip(intervals.tolist(), halves.tolist(), strict=True):
        # Pieces of like size share their digits.
        notation = Notation.for_error(
            halves.min(where=halves >= half / 10, initial=half), [low, high]
        )
        ends = f"[{notation.number(low)}, {notation.number(high)}]"
        written.append(
            _exactly(low, high, latex) if exact or not half else notation.scaled(ends, latex, False)
        )
    return (r" \cup " if latex else " ∪ ").join(written)


def percent(fraction: float) -> str:
    """One decimal, or two where one would round a part up to the whole."""
    decimals = 2 if 0.9995 <= fraction < 0.99995 else 1
    # 95.45 is 2σ rounded, which is 95.4 and not 95.5.
    return f"{100 * fraction - 1e-7:z.{decimals}f}".removesuffix(".0") + "%"
