"""The highest density region of any Density."""

from typing import overload

from .checks import check_coverage
from .densities.line import Density1D
from .density import Density
from .errors import InputError
from .region import Region, Region1D


def check_density(density: object, name: str) -> None:
    if not isinstance(density, Density):
        raise InputError(
            f"{name} must be a Density, not {type(density).__name__}. Make one with mixture, "
            "estimate, "
            "Density.from_distribution or Density.from_grid."
        )


@overload
def hdr(density: Density1D, coverage: float = ...) -> Region1D: ...
@overload
def hdr(density: Density, coverage: float = ...) -> Region: ...
def hdr(density: Density, coverage: float = 0.95) -> Region:
    """All points at or above the highest threshold that leaves at least `coverage` above it.

    Ties are all inside, so the mass can exceed the coverage. Walls are never inside. A density
    with no mass has an empty region.

    >>> from hdrcore import mixture
    >>> hdr(mixture([30, 70], [4, 4], [0.7, 0.3]), 0.9).intervals.round(2)
    array([[22.57, 37.43],
           [64.7 , 75.3 ]])
    """
    check_density(density, "density")
    return density.highest_region(check_coverage(coverage))
