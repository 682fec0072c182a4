"""The four conventions as bars under a curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from bokeh.models import Range1d
from bokeh.plotting import figure

from hdrcore.conventions import CONVENTIONS, Report, label

from ..controls.templates import fragment
from ..picture import Columns, Mark, Picture
from . import style
from .densities import Window

DESCRIPTION = "The four conventions as bars, each with its best value."


def conventions_plot(x_range: Range1d, **options: Any) -> figure:
    """Each lane leaves its upper half for the text that is laid over it."""
    lanes = style.axis_range(None, len(CONVENTIONS) - 0.72, -0.72)
    plot = style.plot(x_range, lanes, x_axis_location=None, y_axis_location=None, **options)
    plot.update(min_border_top=0, min_border_bottom=0)
    plot.hspan(list(range(len(CONVENTIONS))), line_color=style.RULE)
    plot.hbar(
        "lane",
        0.28,
        "right",
        "left",
        source=style.source("bars", "lane", "left", "right", "colour", "hatch"),
        fill_color="colour",
        fill_alpha=0.55,
        line_color="colour",
        hatch_pattern="hatch",
        hatch_color="colour",
        **style.HATCH,
    )
    plot.scatter("x", "lane", source=style.source("bests", "x", "lane"), size=8, color=style.INK)
    return plot


def convention_sources(reports: Sequence[Report], window: Window) -> dict[str, Columns]:
    bars: Columns = {name: [] for name in ("lane", "left", "right", "colour", "hatch")}
    reach = window[1] - window[0]
    for lane, report in enumerate(reports):
        doubtful = report.leaves_support or report.bridges_valley
        colour = style.A if report.convention == "hdr" else style.B if doubtful else style.WALL
        spans = report.region.laid_out(window[0]).clip(window[0] - reach, window[1] + reach)
        for left, right in spans:
            row = lane, left, right, colour, "/" if doubtful else " "
            for column, value in zip(bars.values(), row, strict=True):
                column.append(value)
    bests = np.array([report.best for report in reports])
    if reports and (period := reports[0].region.period):
        bests = (bests - window[0]) % period + window[0]
    return {"bars": bars, "bests": {"x": bests, "lane": list(range(len(reports)))}}


def convention_captions(reports: Sequence[Report]) -> str:
    return fragment("convention_captions", reports)


def captioned(picture: Picture, coverage: float) -> Picture:
    """For print, where no HTML lies over the bars."""
    left = picture.ranges["x"][0]
    captions = [
        Mark(left, lane, label(name, coverage), "caption") for lane, name in enumerate(CONVENTIONS)
    ]
    return replace(picture, marks=picture.marks | {"conventions": captions})
