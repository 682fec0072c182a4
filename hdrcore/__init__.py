"""Highest density regions of formulas, grids and stacks of frames."""

from .comparison import compare
from .densities.normal_mixture import mixture
from .density import Density
from .errors import InputError
from .highest_density import hdr
from .region import Region
from .stacks.functions import highest_density_region, hpd_overlap, kl_divergence

__all__ = [
    "Density",
    "InputError",
    "Region",
    "compare",
    "hdr",
    "highest_density_region",
    "hpd_overlap",
    "kl_divergence",
    "mixture",
]
