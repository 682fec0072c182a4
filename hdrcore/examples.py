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
    """The runs of "posterior", "runs", "pair", "normal" or "curves"."""
    r = np.random.default_rng(0)
    if name == "pair":
        peaks = r.normal(np.where(r.random(_DRAWS) < 0.6, -2, 2))
        return [_samples("Simulated", theta1=r.beta(3.632, 6.527, _DRAWS), theta2=peaks)]
    if name == "normal":
        return [_samples("Simulated", x=r.normal(size=_DRAWS), y=r.normal(size=_DRAWS))]
    if name == "curves":
        ring = r.normal(3, 0.35, _DRAWS) * np.exp(2j * np.pi * r.random(_DRAWS))
        bend = r.normal(size=_DRAWS)
        return [_samples("Simulated", x=ring.real, y=ring.imag, u=bend, v=r.normal(bend**2, 0.5))]
    if name == "runs":
        return [_posterior("Simulated run A", r, 0, 1), _posterior("Simulated run B", r, 1.6, 0.6)]
    return [_posterior("Simulated", r, 0, 1)]


def _bumps(axis: Floats, centres: Floats, widths: Floats | float) -> Floats:
    return -0.5 * ((axis - centres[:, None]) / np.reshape(widths, (-1, 1))) ** 2


def recording(name: str) -> dict[str, Floats]:
    """The arrays of a "track" or an "arena", in each of which the likelihood strays for a while."""
    r, frames = np.random.default_rng(0), 1_500 if name == "track" else 500
    time = np.arange(frames) / 50
    strays: list[Floats]
    if name == "track":
        axes, truth = [np.arange(100) + 0.5], [50 - 42 * np.cos(time / 2.4)]
        strays = [45.0 * ((time >= 13) & (time < 15.4)) - 45 * ((time >= 23) & (time < 23.5))]
    else:
        axes, truth = (
            [2.5 * np.arange(40) + 1.25] * 2,
            [50 + 34 * np.cos(0.7 * time), 50 + 34 * np.sin(0.7 * time)],
        )
        strays = [np.where((time >= 4) & (time < 5.2), 100 - 2 * along, 0.0) for along in truth]
    drift = [np.convolve(r.normal(size=frames), np.full(16, 0.25), "same") for _ in axes]
    widths = r.uniform(5, 9, frames)
    guesses = [
        _bumps(x, at + 3.5 * noise, 3.5) for x, at, noise in zip(axes, truth, drift, strict=True)
    ]
    seen = [
        _bumps(x, at + off + r.normal(0, 2.5, frames), widths)
        for x, at, off in zip(axes, truth, strays, strict=True)
    ]
    prediction, likelihood = (
        one[0] if len(one) == 1 else one[0][:, :, None] + one[1][:, None] for one in (guesses, seen)
    )
    prediction = np.exp(prediction)
    likelihood[300:320] = 0  # no spikes, so nothing is known
    if name == "arena":
        prediction[:, 13:27, 13:27] = prediction[:, 19:21, :4] = np.nan
    found = {
        "time": time,
        "predictive": prediction,
        "log_likelihood": likelihood,
        "true_position": np.transpose(truth),
    }
    return found | dict(zip(("x", "y"), axes, strict=False))
