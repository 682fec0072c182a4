"""`find_modes`."""

from typing import Any

from ..densities.line import Density1D
from ..errors import InputError
from ..estimation import estimate
from .modes import Modes, modes_of


def find_modes(draws: Any, **options: Any) -> Modes:
    """Count and locate the modes of one variable's draws. Options go to `estimate`.

    A mode counts if the valleys that set it apart are too clear to be noise. There is always one.

    >>> import numpy as np
    >>> found = find_modes(np.random.default_rng(0).normal([0, 6], size=(5_000, 2)).ravel())
    >>> found.count, found.masses.round(2)
    (2, array([0.5, 0.5]))
    """
    density = draws if isinstance(draws, Density1D) else estimate(draws, **options)
    if not isinstance(density, Density1D) or density.origin is None:
        raise InputError("find_modes takes the draws of one variable, shaped (n,).")
    return modes_of(density)
