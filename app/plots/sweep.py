"""Overlap against separation."""

from bokeh.models import FixedTicker
from bokeh.plotting import figure

from hdrcore.comparison import HIGH_OVERLAP, LOW_OVERLAP

from . import style


def add_agreement_bands(plot: figure) -> None:
    plot.hstrip(
        [0, HIGH_OVERLAP],
        [LOW_OVERLAP, 1],
        fill_color=[style.WALL, style.BOTH],
        fill_alpha=0.09,
        line_color=None,
    )
    plot.yaxis.ticker = FixedTicker(ticks=[0, LOW_OVERLAP, HIGH_OVERLAP, 1])


def sweep_plot() -> figure:
    plot = style.plot(
        style.axis_range("separation"),
        style.axis_range(None, -0.03, 1.08),
        "Separation of B from A",
        "Overlap",
    )
    add_agreement_bands(plot)
    others = style.source("other_sweeps", "x", "y")
    plot.multi_line("x", "y", source=others, color=style.MUTED, line_width=1.25)
    plot.line("x", "y", source=style.source("sweep", "x", "y"), color=style.BOTH, line_width=2.5)
    solutions = style.source("solutions", "x", "y")
    plot.scatter("x", "y", source=solutions, marker="diamond", size=12, color=style.INK)
    plot.vspan("x", source=style.source("present", "x"), line_color=style.INK, line_alpha=0.35)
    return plot
