"""Two densities over the plane, compared by area."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..cautions import Caution
from ..checks import Bools
from .surface import Region2D, Surface, as_points

_WIDENED = 1.1


def _shape(region: Region2D, origin: Any, scale: Any) -> Any:
    import shapely

    pieces = [[(ring - origin) / scale for ring in piece] for piece in region.pieces]
    return shapely.union_all(
        shapely.make_valid([shapely.Polygon(outline, holes) for outline, *holes in pieces])
    )


@dataclass(frozen=True, eq=False)
class _Shared(Region2D):
    regions: tuple[Region2D, Region2D]

    def contains(self, points: ArrayLike) -> Bools:
        return self.regions[0].contains(as_points(points)) & self.regions[1].contains(points)


def _kl(p: Surface, q: Surface) -> float:
    points, masses = p.nodes()
    own, other = p.pdf(points), q.pdf(points)
    # Both are tabulated only near their draws, so a trace of mass off the other's grid is no proof.
    if masses[(own > 0) & (other == 0)].sum() > 1e-3:
        return np.inf
    both = (own > 0) & (other > 0)
    return max(float(masses[both] @ np.log(own[both] / other[both])), 0.0)


@dataclass(frozen=True, eq=False)
class Comparison2D:
    """The masses of `intersection` are under `a`."""

    region_a: Region2D
    region_b: Region2D

    @cached_property
    def _shared_shapes(self) -> tuple[list[Any], Any, Any]:
        import shapely

        density = self.region_a.density
        origin, scale = density.mean, np.sqrt(density.covariance.diagonal())
        shared = _shape(self.region_a, origin, scale) & _shape(self.region_b, origin, scale)
        parts = shapely.get_parts(shapely.get_parts(shared))
        return [shapely.orient_polygons(part) for part in parts if part.area > 0], origin, scale

    @cached_property
    def intersection(self) -> Region2D:
        import shapely

        (shapes, origin, scale), density = self._shared_shapes, self.region_a.density
        points, masses = density.nodes()
        held = [
            masses[shapely.contains_xy(shape, (points - origin) / scale)].sum() for shape in shapes
        ]
        pieces = [
            [origin + scale * np.array(ring.coords) for ring in (shape.exterior, *shape.interiors)]
            for shape in shapes
        ]
        return _Shared(np.array(held), np.nan, pieces, density, (self.region_a, self.region_b))

    @cached_property
    def overlap(self) -> float:
        shapes, _, scale = self._shared_shapes
        shared = sum(shape.area for shape in shapes) * scale.prod()
        smaller = min(self.region_a.size, self.region_b.size)
        return float(min(shared / smaller, 1)) if smaller else np.nan

    @cached_property
    def kl(self) -> float:
        return _kl(self.region_a.density, self.region_b.density)

    @cached_property
    def kl_reverse(self) -> float:
        return _kl(self.region_b.density, self.region_a.density)


def widening_cautions(
    region: Region2D, coverage: float, points: Any, weights: Any
) -> list[Caution]:
    """Smoothing that widens a region makes it hold more of the draws than it should."""
    heights = region.density.pdf(points)
    held = float(np.average(heights >= region.threshold, weights=weights))
    order = heights.argsort()[::-1]
    running = np.cumsum(np.ones(len(order)) if weights is None else weights[order])
    # The same surface, cut where it would hold just the coverage of the draws.
    level = heights[order][running.searchsorted(coverage * running[-1]).clip(max=len(order) - 1)]
    tight = region.density.region_above(level).size if level > 0 else np.inf
    error = np.sqrt(coverage * (1 - coverage) / min(region.density.effective_size or 1, len(order)))
    if held < coverage + 3 * error or region.size < _WIDENED * tight:
        return []
    message = (
        f"Smoothing widens the region by {region.size / tight - 1:.0%}: "
        f"it holds {held:.0%} of the draws."
    )
    return [Caution("widened", message, region.size / tight)]
