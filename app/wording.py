"""Numbers as they are written on the pages."""

import math
import re
from functools import lru_cache

from markupsafe import Markup, escape

from hdrcore.report.notation import percent as percent


def fixed(value: float, decimals: int) -> str:
    if math.isnan(value):
        return "undefined"
    return f"{value:z.{decimals}f}".replace("-", "−").replace("inf", "∞")


def significant(value: float, digits: int = 3) -> str:
    if not math.isfinite(value) or value == 0:
        return fixed(value, 0)
    power = math.floor(math.log10(abs(value)))
    if not -5 < power < 7:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    return fixed(value, max(digits - 1 - power, 0))


def position(value: float, scale: float) -> str:
    """A place on an axis, to about a thousandth of `scale`."""
    if not 0 < scale < math.inf or not math.isfinite(value):
        return significant(value, 6)
    decimals = 2 - math.floor(math.log10(scale) - 0.5)
    if decimals > 9 or abs(value) > 1e15:
        return significant(value, 4)
    return fixed(value, max(decimals, 0))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def typeset(result: str) -> Markup:
    """A summary's text with real minus signs, and its two errors stacked."""
    stacked = r' <span class="errors"><span>+\1</span> <span>-\2</span></span>'
    return Markup(re.sub(r" \+([\d.]+) -([\d.]+)", stacked, str(escape(result))).replace("-", "−"))


@lru_cache(maxsize=1024)
def mathml(latex: str) -> Markup:
    """For a label that has passed safe_math. Empty if it cannot be typeset."""
    from latex2mathml.converter import convert

    try:
        return Markup(convert(latex))
    except Exception:  # it has a dozen errors for unfinished LaTeX, with no common base
        return Markup()
