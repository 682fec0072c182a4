"""Highest density regions of formulas, grids, draws and stacks of frames."""

from .comparison import compare
from .densities.normal_mixture import mixture
from .density import Density
from .errors import InputError
from .estimation import estimate
from .estimators.dirichlet import DirichletProcess
from .estimators.histogram import Histogram
from .estimators.kernel import Kernel
from .highest_density import hdr
from .io.files import read_samples
from .io.recordings import read_recording, trace
from .modality.finding import find_modes
from .region import Region
from .stacks.functions import highest_density_region, hpd_overlap, kl_divergence
from .summaries import summarize
from .triangles import triangle

__all__ = [
    "Density",
    "DirichletProcess",
    "Histogram",
    "InputError",
    "Kernel",
    "Region",
    "compare",
    "estimate",
    "find_modes",
    "hdr",
    "highest_density_region",
    "hpd_overlap",
    "kl_divergence",
    "mixture",
    "read_recording",
    "read_samples",
    "summarize",
    "trace",
    "triangle",
]
