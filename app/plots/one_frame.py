"""One frame of a recording: two curves and their masks, or two maps."""

import numpy as np
from bokeh.plotting import figure

from hdrcore import compare
from hdrcore.recordings.recording import Recording

from ..picture import Picture
from . import densities, heatmaps, masks, style
from .timeline import STACKS


def frame_plots() -> dict[str, figure]:
    x, y, walls = (
        style.axis_range("x"),
        style.axis_range("y"),
        style.source("walls", "left", "right"),
    )
    curves, lanes = densities.density_plot(x), masks.masks_plot(x)
    curves.xaxis.name = "frame_axis"
    densities.add_walls(curves, walls)
    densities.add_density(curves, "a", style.A)
    densities.add_density(curves, "b", style.B)
    here = style.source("here", "x", "y")
    curves.vspan("x", source=here, line_color=style.BOTH, line_width=2)
    plots = {"curves": curves, "masks": lanes}
    for key, colour in STACKS.items():
        plot = plots[f"{key}_map"] = style.plot(x, y)
        plot.min_border_left = 34
        heatmaps.add_heatmap(plot, f"{key}_map", colour)
        plot.scatter("x", "y", source=here, marker="cross", size=14, color=style.BOTH, line_width=3)
    return plots


def _draw_curves(picture: Picture, recording: Recording, frame: int, coverage: float) -> None:
    grids = recording.grids(frame)
    pair, window = compare(grids[0], grids[-1], coverage), grids[0].support
    outlines = [grid.outline(*window) for grid in grids]
    top, nothing = densities.ceiling(grids, outlines), (np.empty(0), np.empty(0))
    second = (outlines[1], [pair.region_b]) if len(grids) > 1 else (nothing, [])
    picture.ranges["height"] = 0, top
    picture.sources |= densities.density_sources("a", outlines[0], [pair.region_a], top)
    picture.sources |= densities.density_sources("b", second[0], second[1], top)
    picture.sources |= masks.mask_sources(pair, window[0]) | {
        "walls": densities.span_columns(pair.a.walls)
    }
    picture.descriptions["masks"] = masks.description(pair)
    picture.properties["frame_axis"] = {"visible": len(grids) == 1}


def _draw_maps(picture: Picture, recording: Recording, frame: int, coverage: float) -> None:
    shape = [len(axis) for axis in recording.axes]
    for key, values in zip(STACKS, recording.frames_at(np.array([frame])), strict=False):
        inside = recording.masks(values, coverage).reshape(shape)
        shares = values.reshape(shape) / np.fmax(np.fmax.reduce(values, axis=None), 1e-300)
        shares, inside, x = heatmaps.pooled(shares, inside, recording.edges[0], 0)
        shares, inside, y = heatmaps.pooled(shares, inside, recording.edges[1], 1)
        picture.sources |= heatmaps.heatmap_sources(f"{key}_map", shares, inside, x, y)


def draw_frame(picture: Picture, recording: Recording, frame: int, coverage: float) -> None:
    is_track, truth = len(recording.axes) == 1, recording.true_position
    (_draw_curves if is_track else _draw_maps)(picture, recording, frame, coverage)
    picture.ranges |= {
        name: (edges[0], edges[-1]) for name, edges in zip("xy", recording.edges, strict=False)
    }
    here = np.empty((0, 1)) if truth is None else truth[[frame]]
    picture.sources["here"] = {"x": here[:, 0], "y": here[:, -1]}
    picture.shown |= {"track": is_track, "arena": not is_track}
