"""A stretch of a recording: its stacks over its overlap and KL, on one time axis."""

import numpy as np
from bokeh.plotting import figure

from hdrcore.recordings.trace import Trace

from ..picture import Picture
from ..state.family import round_up
from . import heatmaps, style
from .densities import Window
from .sweep import add_agreement_bands

_COLUMNS = 600
_MOST_CELLS_SHOWN = 6_000_000
_MOST_MEASURED_AT_ONCE = 10_000_000  # cells; a wider view waits for the whole trace
STACKS = {"first": style.A, "second": style.B}


def timeline_plots() -> dict[str, figure]:
    time, cursor = style.axis_range("time"), style.source("cursor", "x")
    position, truth = style.axis_range("position"), style.source("truth", "x", "y")
    plots = {key: style.plot(time, position, y_label=" ", x_axis_location=None) for key in STACKS}
    for key, colour in STACKS.items():
        plots[key].yaxis.name = f"{key}_axis"
        heatmaps.add_heatmap(plots[key], key, colour)
        # A dark edge, since green on orange is lost to some eyes.
        plots[key].line("x", "y", source=truth, color=style.INK, line_width=2.6, line_alpha=0.55)
        plots[key].line("x", "y", source=truth, color=style.BOTH, line_width=1.5)
    overlap = plots["overlap"] = style.plot(
        time, style.axis_range(None, -0.06, 1.1), y_label="Overlap", x_axis_location=None
    )
    add_agreement_bands(overlap)
    overlap.vstrip(
        "left", "right", source=style.source("episodes", "left", "right"), color=style.B, alpha=0.2
    )
    overlap.hspan("y", source=style.source("limit", "y"), line_color=style.B, line_dash=[3, 3])
    overlap.line(
        "x", "y", source=style.source("overlap", "x", "y"), color=style.BOTH, line_width=1.5
    )
    lower = plots["measure"] = style.plot(time, style.axis_range("measure_height"), "Time", " ")
    lower.yaxis.name = "measure_axis"
    lower.line("x", "y", source=style.source("measure", "x", "y"), color=style.INK, line_width=1.2)
    lower.scatter(
        "x",
        "y",
        source=style.source("off_scale", "x", "y"),
        marker="triangle",
        size=7,
        color=style.B,
    )
    for plot in plots.values():
        plot.yaxis.ticker.desired_num_ticks = 3
        plot.vspan("x", source=cursor, line_color=style.INK)
    return plots


def is_quick(trace: Trace, window: Window) -> bool:
    start, stop = trace.recording.time.searchsorted(window)
    return bool((stop - start) * len(trace.recording.cells.sizes) <= _MOST_MEASURED_AT_ONCE)


def draw_timeline(trace: Trace, window: Window) -> Picture:
    """Each column of pixels shows its worst frame. An arena is seen along its x axis."""
    recording, part = trace.recording, Picture()
    start, stop = recording.time.searchsorted(window).tolist()
    if is_quick(trace, window):
        trace.fill(max(start - 1, 0), stop)
    columns = max(50, min(_COLUMNS, _MOST_CELLS_SHOWN // len(recording.cells.sizes)))
    times = np.linspace(*window, columns + 1)
    worst, highest = trace.worst_frames(times)
    seen, frames = worst >= 0, np.maximum(worst, min(start, len(recording) - 1) * (worst < 0))
    stacks, found = recording.frames_at(frames), trace.frames[frames]
    shape = columns, len(recording.axes[0]), -1
    for key, stack, values in zip(STACKS, recording.stacks, stacks, strict=False):
        masks = recording.masks(values, trace.coverage).reshape(shape).any(axis=2) & seen[:, None]
        along = np.fmax.reduce(values.reshape(shape), axis=2)
        along, masks, pixels = heatmaps.pooled(along, masks, recording.edges[0], 1)
        shares = np.where(
            seen[:, None], along / np.fmax(np.fmax.reduce(along, axis=1, keepdims=True), 1e-300), 0
        )
        part.sources |= heatmaps.heatmap_sources(key, shares, masks, times, pixels)
        part.properties[f"{key}_axis"] = {
            "axis_label": "x" if len(recording.axes) > 1 else "Position"
        }
        part.descriptions[key] = f"{stack.name} over time, with its region outlined."

    def steps(values: np.ndarray) -> dict[str, np.ndarray]:
        return {"x": np.repeat(times, 2)[1:-1], "y": np.repeat(np.where(seen, values, np.nan), 2)}

    is_pair = len(stacks) == 2
    measure = highest if is_pair else found["sizes"][:, 0]
    top = round_up(
        1.15 * max(measure[np.isfinite(measure)].max(initial=0), 1e-3 if is_pair else 1e-300)
    )
    infinite = times[:-1][np.isinf(measure)] + (times[1] - times[0]) / 2
    truth = (
        np.full(columns, np.nan)
        if recording.true_position is None
        else recording.true_position[frames, 0]
    )
    part.sources |= {
        "truth": steps(truth),
        "overlap": steps(found["overlap"]),
        "measure": steps(np.minimum(measure, 2 * top)),
        "off_scale": {"x": infinite, "y": np.full(len(infinite), 0.93 * top)},
    }
    part.ranges = {
        "time": window,
        "position": (recording.edges[0][0], recording.edges[0][-1]),
        "measure_height": (0, top),
    }
    part.properties["measure_axis"] = {"axis_label": "KL" if is_pair else "Size"}
    part.descriptions["overlap"] = "Overlap over time, with episodes shaded."
    part.descriptions["measure"] = (
        "KL over time; a triangle marks infinity." if is_pair else "The region's size over time."
    )
    return part
