"""Three lanes that show where two regions differ and agree."""

from typing import Any

from bokeh.models import FixedTicker, Range1d
from bokeh.plotting import figure

from hdrcore.comparison import Comparison

from ..picture import Columns
from ..wording import significant
from . import style
from .densities import span_columns

_LANES = {
    "only_a": ("A only", style.A),
    "both": ("Both", style.BOTH),
    "only_b": ("B only", style.B),
}


def masks_plot(x_range: Range1d, **options: Any) -> figure:
    plot = style.plot(x_range, style.axis_range(None, 2.55, -0.55), **options)
    plot.yaxis.ticker = FixedTicker(ticks=[0, 1, 2])
    plot.yaxis.major_label_overrides = dict(enumerate(label for label, _ in _LANES.values()))
    plot.hspan([0, 1, 2], line_color=style.RULE)
    for lane, (name, (_, colour)) in enumerate(_LANES.items()):
        lengths = style.source(name, "left", "right")
        plot.hbar(lane, 0.74, "right", "left", source=lengths, fill_color=colour, line_color=None)
    return plot


def mask_sources(comparison: Comparison, start: float) -> dict[str, Columns]:
    parts = comparison.only_a, comparison.intersection, comparison.only_b
    return {
        name: span_columns(part.laid_out(start)) for name, part in zip(_LANES, parts, strict=True)
    }


def description(comparison: Comparison) -> str:
    parts = comparison.only_a, comparison.intersection, comparison.only_b
    return "Length in A only {}, in both {}, in B only {}.".format(
        *(significant(part.size) for part in parts)
    )
