"""A density over the plane, and its regions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from ..checks import Bools, Floats
from ..density import Density
from ..draws import Bounds
from ..errors import InputError
from ..region import Region
from .charts import Chart

Rings = list[Floats]  # a piece's outline, then its holes


def _area(ring: Floats) -> float:
    x, y = (ring - ring[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def as_points(points: ArrayLike) -> Floats:
    at = np.asarray(points, dtype=float)
    if at.shape[-1:] != (2,):
        raise InputError(f"points must be shaped (..., 2), not {at.shape}.")
    return at


@dataclass(frozen=True, eq=False)
class Patch:
    """Density and mass at the nodes of a chart. Nothing counts outside `box`."""

    chart: Chart
    heights: Floats
    masses: Floats
    box: tuple[Bounds, Bounds]

    def pdf(self, points: Floats) -> Floats:
        low, high = np.transpose(self.box)
        inside = ((points >= low) & (points <= high)).all(axis=-1)
        corner, shares = [], []
        for index, size in zip(self.chart.to_grid(points), self.heights.shape, strict=True):
            inside = inside & (index >= -1e-9) & (index <= size - 1 + 1e-9)
            index = np.where(inside, index, 0)
            corner.append(np.minimum(index.astype(np.intp), size - 2))
            shares.append(index - corner[-1])
        (i, j), (s, t), h = corner, shares, self.heights
        near, far = (
            h[i, j] + t * (h[i, j + 1] - h[i, j]),
            h[i + 1, j] + t * (h[i + 1, j + 1] - h[i + 1, j]),
        )
        return np.where(inside, near + s * (far - near), 0)

    def _mass_within(self, rings: Rings) -> float:
        import shapely

        (low_j, low_i), (high_j, high_i) = (
            rings[0].min(axis=0).astype(int),
            rings[0].max(axis=0).astype(int) + 1,
        )
        i, j = np.ogrid[low_i:high_i, low_j:high_j]
        inside = shapely.intersects_xy(shapely.Polygon(rings[0], rings[1:]), j, i)
        return float(self.masses[low_i:high_i, low_j:high_j][inside].sum())

    def pieces(self, threshold: float) -> list[tuple[Rings, float]]:
        """The outlines above a threshold, each with its mass."""
        tracer = contourpy.contour_generator(z=self.heights / threshold, fill_type="OuterOffset")
        points, offsets, *_ = tracer.filled(1.0, np.inf)
        found = []
        for vertices, starts in zip(points, offsets, strict=True):
            assert vertices is not None and starts is not None
            cuts = np.asarray(starts[1:-1], dtype=np.intp)
            if len(points) == 1:
                mass = float(self.masses[self.heights >= threshold].sum())
            else:
                mass = self._mass_within(np.split(vertices, cuts))
            mapped = self.chart.to_plane(vertices[:, 1], vertices[:, 0])
            rings = np.split(mapped.clip(*np.transpose(self.box)), cuts)
            if mass > 0:
                found.append(([ring[::-1] for ring in rings], mass))
        return found


@dataclass(frozen=True, eq=False)
class Region2D(Region):
    """`pieces` holds each island's closed outline and then its holes, heaviest island first."""

    pieces: list[Rings]
    density: "Surface"

    @property
    def contours(self) -> list[Floats]:
        """Every closed ring, shaped (points, 2). Outlines run anticlockwise and holes clockwise."""
        return [ring for piece in self.pieces for ring in piece]

    @cached_property
    def areas(self) -> Floats:
        return np.array([sum(map(_area, piece)) for piece in self.pieces])

    @property
    def size(self) -> float:
        return float(self.areas.sum())

    @property
    def mode(self) -> Floats:
        return self.density.mode

    def contains(self, points: ArrayLike) -> Bools:
        return self.density.pdf(points) >= self.threshold


class Surface(Density):
    """Patches do not meet. `mean` and `covariance` are those of the draws."""

    def __init__(
        self,
        patches: Sequence[Patch],
        mean: Floats,
        covariance: Floats,
        turns: Sequence[Bounds | None],
    ) -> None:
        self.patches, self.mean, self.covariance, self.turns = patches, mean, covariance, turns

    def pdf(self, points: ArrayLike) -> Floats:
        at = as_points(points).copy()
        for axis, turn in enumerate(self.turns):
            if turn:
                at[..., axis] = (at[..., axis] - turn[0]) % (turn[1] - turn[0]) + turn[0]
        with np.errstate(invalid="ignore"):
            return np.asarray(sum(patch.pdf(at) for patch in self.patches))

    def nodes(self) -> tuple[Floats, Floats]:
        """Points that carry the mass, and the mass of each."""
        points, masses = [], []
        for patch in self.patches:
            rows, columns = np.nonzero(patch.masses > 1e-9)
            points.append(patch.chart.to_plane(rows * 1.0, columns * 1.0))
            masses.append(patch.masses[rows, columns])
        return np.concatenate(points), np.concatenate(masses)

    @cached_property
    def _ranking(self) -> tuple[Floats, Floats]:
        heights = np.concatenate([patch.heights.ravel() for patch in self.patches])
        masses = np.concatenate([patch.masses.ravel() for patch in self.patches])
        heights, masses = heights[masses > 1e-12], masses[masses > 1e-12]
        order = heights.argsort()[::-1]
        return heights[order], masses[order].cumsum()

    @cached_property
    def mode(self) -> Floats:
        """The highest point, leaving out slivers by a wall that hold too little mass to tell."""
        known = [
            patch.heights * (patch.masses > 0.01 * patch.masses.max()) for patch in self.patches
        ]
        patch, heights = max(zip(self.patches, known, strict=True), key=lambda one: one[1].max())
        index = np.unravel_index(heights.argmax(), heights.shape)
        return patch.chart.to_plane(*np.array(index, dtype=float)).clip(*np.transpose(patch.box))

    def highest_region(self, coverage: float) -> Region2D:
        heights, held = self._ranking
        threshold = float(
            heights[min(held.searchsorted(coverage * held[-1]), len(held) - 1)] * (1 - 1e-9)
        )
        return self.region_above(threshold)

    def region_above(self, threshold: float) -> Region2D:
        found: list[tuple[Any, float]] = [
            piece for patch in self.patches for piece in patch.pieces(threshold)
        ]
        found.sort(key=lambda piece: -piece[1])
        return Region2D(
            np.array([mass for _, mass in found]), threshold, [rings for rings, _ in found], self
        )

    def share_within(self, radius: float, points: Floats, weights: Floats) -> float:
        """The share of draws within `radius` standard deviations of the mean, by the covariance."""
        whitened = np.linalg.solve(np.linalg.cholesky(self.covariance), (points - self.mean).T)
        return float(np.average(np.hypot(*whitened) <= radius, weights=weights))

    def ellipse(self, coverage: float) -> Floats:
        """The closed ring that would hold the coverage if the draws were normal."""
        angles = np.linspace(0, 2 * np.pi, 121)
        scales = np.sqrt(self.covariance.diagonal())
        correlation = np.clip(self.covariance[0, 1] / scales.prod(), -1, 1)
        unit = np.column_stack((np.cos(angles), np.cos(angles - np.arccos(correlation))))
        return self.mean + np.sqrt(-2 * np.log1p(-coverage)) * scales * unit
