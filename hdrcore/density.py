"""Probability over a space, whatever it was made from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from .cautions import Caution
from .checks import Floats
from .region import Region

if TYPE_CHECKING:
    from .densities.line import Density1D


class Density(ABC):
    """Make one with `mixture`, `estimate`, `Density.from_distribution` or `Density.from_grid`."""

    # Set on an estimate: what was doubtful about its draws, and what they are worth.
    cautions: tuple[Caution, ...] = ()
    effective_size: float | None = None

    @abstractmethod
    def pdf(self, points: ArrayLike) -> Floats:
        """The density at each point: 0 outside the support and in walls."""

    @abstractmethod
    def highest_region(self, coverage: float) -> Region:
        """The HDR, for a coverage that is already checked."""

    @staticmethod
    def from_distribution(distribution: Any) -> Density1D:
        """Wrap a univariate scipy distribution: frozen or new-style, continuous or discrete.

        >>> from scipy import stats
        >>> from hdrcore import hdr
        >>> hdr(Density.from_distribution(stats.poisson(3)), 0.9).intervals
        array([[1., 6.]])
        """
        from .densities.distribution import from_distribution

        return from_distribution(distribution)

    @staticmethod
    def from_grid(x: ArrayLike, density_values: ArrayLike) -> Density1D:
        """A step density from cell centres `x`, even or not, and the density in each cell.

        Cells meet halfway between centres, and the outer two reach as far out as in. The values
        need no normalising. A NaN or infinite value is a wall.

        >>> Density.from_grid([0, 1, 2], [1, float("nan"), 3]).pdf([0, 1, 2])
        array([0.25, 0.  , 0.75])
        """
        from .densities.grid import from_centres

        return from_centres(x, density_values)
