"""Charts: maps from a grid's indices to the plane, so that a grid can follow its draws."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from ..checks import Floats
from ..densities.line import Density1D


@dataclass(frozen=True, eq=False)
class Axis:
    """A rising map from x to z, straight between the tabulated points."""

    x: Floats
    z: Floats
    log_slope: Floats  # log dz/dx

    @classmethod
    def linear(cls, centre: float, scale: float) -> "Axis":
        z = np.array([-1e3, 0, 1e3])
        return LinearAxis(centre + scale * z, z, np.full(3, -np.log(scale)))

    @classmethod
    def normalising(cls, marginal: Density1D, size: float) -> "Axis":
        """The map under which the marginal is a standard normal."""
        table, edge = marginal.profile, 0.05 / size
        x = np.union1d(table.x, np.interp(ndtr(np.linspace(-5, 5, 301)), table.cumulative, table.x))
        z = ndtri(edge + (1 - 2 * edge) * marginal.cdf(x).clip(0, 1))
        z = z + np.linspace(-1e-9, 1e-9, len(z))  # strictly rising, even across a gap
        return cls(
            x, z, np.log(np.maximum(marginal.pdf(x), 1e-300) * np.sqrt(2 * np.pi)) + z * z / 2
        )

    def forward(self, x: Floats) -> Floats:
        return np.interp(x, self.x, self.z)

    def inverse(self, z: Floats) -> Floats:
        return np.interp(z, self.z, self.x)

    def log_slope_at(self, z: Floats) -> Floats:
        return np.interp(z, self.z, self.log_slope)


class LinearAxis(Axis):
    def forward(self, x: Floats) -> Floats:
        return (x - self.x[1]) * np.exp(self.log_slope[0])

    def inverse(self, z: Floats) -> Floats:
        return self.x[1] + z * np.exp(-self.log_slope[0])

    def log_slope_at(self, z: Floats) -> Floats:
        return np.broadcast_to(self.log_slope[0], z.shape)


@dataclass(frozen=True, eq=False)
class Chart:
    """Nodes are even in u = z1 and v = (z2 - shear * z1) / spread, which are uncorrelated."""

    axes: tuple[Axis, Axis]
    u: Floats
    v: Floats
    shear: float = 0.0
    spread: float = 1.0

    @property
    def steps(self) -> tuple[float, float]:
        return self.u[1] - self.u[0], self.v[1] - self.v[0]

    def scores(self, rows: Floats, columns: Floats) -> tuple[Floats, Floats]:
        u, v = self.u[0] + rows * self.steps[0], self.v[0] + columns * self.steps[1]
        return u, self.shear * u + self.spread * v

    def node_scores(self) -> tuple[Floats, Floats]:
        return self.scores(np.arange(len(self.u))[:, None] * 1.0, np.arange(len(self.v)) * 1.0)

    def to_plane(self, rows: Floats, columns: Floats) -> Floats:
        first, second = np.broadcast_arrays(*self.scores(rows, columns))
        return np.stack((self.axes[0].inverse(first), self.axes[1].inverse(second)), axis=-1)

    def indices_of_scores(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        # Python floats, so that 32-bit scores stay 32-bit.
        (du, dv), spread = map(float, self.steps), float(self.spread)
        columns = second * (1 / spread / dv) - first * (float(self.shear) / spread / dv)
        return (first - float(self.u[0])) * (1 / du), columns - float(self.v[0]) / dv

    def to_grid(self, points: Floats) -> tuple[Floats, Floats]:
        first, second = (axis.forward(points[..., i]) for i, axis in enumerate(self.axes))
        return self.indices_of_scores(first, second)

    def log_cell_areas(self) -> Floats:
        first, second = self.node_scores()
        slopes = self.axes[0].log_slope_at(first) + self.axes[1].log_slope_at(second)
        return np.log(self.steps[0] * self.steps[1] * self.spread) - slopes
