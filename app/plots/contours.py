"""Regions of the plane as filled outlines."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from bokeh.plotting import figure

from hdrcore.checks import Floats
from hdrcore.joint.surface import Region2D
from hdrcore.triangles import Key, Triangle

from ..picture import Columns
from . import style

Placing = Callable[[Floats], Floats]


def add_regions(plot: figure, name: str) -> None:
    regions = style.source(name, "x", "y", "colour", "dash")
    plot.multi_polygons(
        "x",
        "y",
        source=regions,
        fill_color="colour",
        fill_alpha=0.24,
        line_color="colour",
        line_width=1.4,
        line_dash="dash",
    )


def largest_first(triangles: Sequence[Triangle], key: Key) -> list[tuple[int, Region2D]]:
    """Each run's regions in a panel, so ordered that a wide one hides no narrow one."""
    found = [(run, one) for run, t in enumerate(triangles) for one in t.regions.get(key, [])]
    return sorted(found, key=lambda pair: -pair[1].size)


def no_regions() -> Columns:
    return {"x": [], "y": [], "colour": [], "dash": []}


def add_region(
    columns: Columns, region: Region2D, run: int, place: Placing, points: int = 400
) -> None:
    """Each ring is thinned to about `points`."""

    def thinned(ring: Floats) -> Floats:
        return place(np.vstack((ring[: -1 : 1 + len(ring) // points], ring[:1])))

    pieces = [[thinned(ring) for ring in piece[:20]] for piece in region.pieces[:60]]
    if pieces:
        for axis, key in enumerate("xy"):
            columns[key].append([[ring[:, axis] for ring in piece] for piece in pieces])
        columns["colour"].append(style.RUNS[run])
        columns["dash"].append(style.RUN_DASHES[run])


def joined_lines(lines: Iterable[Floats]) -> Columns:
    """Many lines as one, with NaN between them."""
    points = np.vstack([np.empty((0, 2)), *(np.vstack((line, [np.nan] * 2)) for line in lines)])
    return {"x": points[:, 0], "y": points[:, 1]}
