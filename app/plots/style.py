"""The look that all plots share. The colours match those in assets/css/theme.css."""

from typing import Any

from bokeh.models import ColumnDataSource, NoOverlap, Range1d
from bokeh.plotting import figure

A, B, BOTH = "#0b6bb8", "#b84a06", "#0a7f62"
INK, MUTED, RULE, WALL = "#1b2430", "#566273", "#e3e7ed", "#7d8795"
RUNS = (A, B, "#7a4bb3", "#3d4756")
RUN_DASHES = ("solid", "dashed", "dotted", "dashdot")
PALETTE = dict(a=A, b=B, both=BOTH, third=RUNS[2], fourth=RUNS[3], ink=INK, muted=MUTED, rule=RULE)
FONT = "Inter, system-ui, -apple-system, Segoe UI, Roboto, sans-serif"
HATCH = {"hatch_weight": 1, "hatch_scale": 9, "hatch_alpha": 0.55}


def source(name: str, *columns: str) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in columns}, name=name)


def axis_range(name: str | None, start: float = 0, end: float = 1) -> Range1d:
    return Range1d(start, end, name=name)


def plot(
    x_range: Range1d, y_range: Range1d, x_label: str = "", y_label: str = "", **options: Any
) -> figure:
    """Fixed margins keep stacked plots aligned, and the frame still while tick labels change."""
    made = figure(
        x_range=x_range,
        y_range=y_range,
        x_axis_label=x_label or None,
        y_axis_label=y_label or None,
        sizing_mode="stretch_both",
        tools="",
        toolbar_location=None,
        min_border_left=68,
        min_border_right=16,
        min_border_top=8,
        min_border_bottom=8,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
        **options,
    )
    made.grid.visible = False
    for axis in made.axis:
        axis.update(
            axis_line_color=WALL,
            major_tick_line_color=WALL,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_line_color=None,
            major_label_text_color=MUTED,
            major_label_text_font=FONT,
            major_label_text_font_size="12px",
            axis_label_text_color=MUTED,
            axis_label_text_font=FONT,
            axis_label_text_font_size="12px",
            axis_label_text_font_style="normal",
            axis_label_standoff=4,
        )
    for axis in made.xaxis:
        axis.major_label_policy = NoOverlap(min_distance=6)
        axis.formatter.power_limit_high = 12  # a timestamp is easier to read written out
    for axis in made.yaxis:
        axis.update(axis_line_color=None, major_tick_line_color=None)
        axis.ticker.desired_num_ticks = 4
    return made


def plain(text: str) -> str:
    """Bokeh would typeset a label that has its marks for mathematics, so part them invisibly."""
    return text.replace("$$", "$\u200b$").replace("\\", "\\\u200b")
