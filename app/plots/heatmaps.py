"""Stacks as images, with their regions outlined."""

import numpy as np
from bokeh.models import LinearColorMapper
from bokeh.plotting import figure

from hdrcore.checks import Bools, Floats

from ..picture import Columns
from . import style

_WALL = 255
_MOST_PIXELS = 128


def add_heatmap(plot: figure, key: str, colour: str) -> None:
    """Shades are the colour at rising opacity, so that they suit a dark page too."""
    palette = [f"{colour}{shade:02x}" for shade in range(_WALL)] + [f"{style.WALL}99"]
    shades = LinearColorMapper(palette=palette, low=0, high=256)
    plot.image(
        "image",
        "x",
        "y",
        "dw",
        "dh",
        source=style.source(key, "image", "x", "y", "dw", "dh"),
        color_mapper=shades,
    )
    outline = style.source(f"{key}_outline", "x0", "y0", "x1", "y1")
    plot.segment(
        "x0", "y0", "x1", "y1", source=outline, color=style.INK, line_width=1, line_alpha=0.75
    )


def pixel_cells(edges: Floats) -> tuple[Floats, Floats]:
    """Even pixels along an axis: their edges, and the first cell that each shows."""
    widths = np.diff(edges)
    count = len(widths) if np.ptp(widths) < 1e-4 * widths[0] else 4 * len(widths)
    pixels = np.linspace(edges[0], edges[-1], min(count, _MOST_PIXELS) + 1)
    inset = min(widths.min(), pixels[1] - pixels[0]) / 2
    return pixels, edges[1:-1].searchsorted(pixels[:-1] + inset)


def pooled(values: Floats, masks: Bools, edges: Floats, axis: int) -> tuple[Floats, Bools, Floats]:
    """Each pixel shows the highest of its cells, so that no narrow peak is lost."""
    pixels, first = pixel_cells(edges)
    return np.fmax.reduceat(values, first, axis), np.logical_or.reduceat(masks, first, axis), pixels


def heatmap_sources(
    key: str, shares: Floats, masks: Bools, x: Floats, y: Floats
) -> dict[str, Columns]:
    """`shares` run from 0 to 1, NaN for a wall, shaped (x, y). `x` and `y` are even edges."""
    image = np.where(np.isnan(shares), _WALL, np.round(np.sqrt(shares) * 225)).T.astype(np.uint8)
    padded = np.pad(masks, 1)
    column, row = np.nonzero(padded[1:-1, 1:] != padded[1:-1, :-1])
    segments = [(x[column], y[row], x[column + 1], y[row])]
    if len(x) <= 200:  # narrower columns would be all outline
        column, row = np.nonzero(padded[1:, 1:-1] != padded[:-1, 1:-1])
        segments.append((x[column], y[row], x[column], y[row + 1]))
    ends = np.hstack(segments)[:, :12_000]
    return {
        key: {
            "image": [image],
            "x": [x[0]],
            "y": [y[0]],
            "dw": [x[-1] - x[0]],
            "dh": [y[-1] - y[0]],
        },
        f"{key}_outline": dict(zip(("x0", "y0", "x1", "y1"), ends, strict=True)),
    }
