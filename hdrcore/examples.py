"""Simulated data to open the pages on. The same name always gives the same draws."""

import numpy as np

from .checks import Floats
from .samples import Samples

_DRAWS = 20_000
JOINT_TRUTHS = {"posterior": {"slope": 1.2, "offset": -0.5, "scatter": 0.3, "phase": -1.0}}
_LABELS = {
    "slope": r"\beta",
    "offset": r"\alpha",
    "scatter": r"\sigma",
    "phase": r"\phi",
    "theta1": r"\theta_1",
    "theta2": r"\theta_2",
}


def _samples(title: str, **columns: Floats) -> Samples:
    values = np.array(list(columns.values())).T
    chains = np.zeros(len(values), dtype=np.intp)
    return Samples(
        list(columns), values, np.ones(len(values)), chains, title, "Simulated", labels=_LABELS
    )


def _posterior(title: str, r: np.random.Generator, shift: float, width: float) -> Samples:
    a, b, c, d = width * r.normal(size=(4, _DRAWS))
    return _samples(
        title,
        slope=1.15 + 0.2 * (a + shift),
        offset=-0.4 - 0.35 * (a + 0.55 * b - 0.3 * shift) + 0.08 * a * a,
        scatter=np.abs(0.22 + 0.2 * c + 0.05 * b),
        phase=np.where(r.random(_DRAWS) < 0.65, -1 + 0.15 * a, 1.1) + 0.33 * d,
    )


def joint(name: str) -> list[Samples]:
    """The runs of "posterior", "runs", "pair" or "curves"."""
    r = np.random.default_rng(0)
    if name == "pair":
        peaks = r.normal(np.where(r.random(_DRAWS) < 0.6, -2, 2))
        return [_samples("Simulated", theta1=r.beta(3.632, 6.527, _DRAWS), theta2=peaks)]
    if name == "curves":
        ring = r.normal(3, 0.35, _DRAWS) * np.exp(2j * np.pi * r.random(_DRAWS))
        bend = r.normal(size=_DRAWS)
        return [_samples("Simulated", x=ring.real, y=ring.imag, u=bend, v=r.normal(bend**2, 0.5))]
    if name == "runs":
        return [_posterior("Simulated run A", r, 0, 1), _posterior("Simulated run B", r, 1.6, 0.6)]
    return [_posterior("Simulated", r, 0, 1)]
