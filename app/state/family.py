"""One distribution, chosen from a family."""

import math
from typing import Any

import param

from hdrcore.densities.line import Density1D
from hdrcore.families import FAMILIES, family_density

from .base import Ratio, State
from .shared import TRACK, declare_mixture, mixture_of, peaks, spare_peaks

_ROUND_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


def round_up(value: float) -> float:
    """The next round number at or above a positive value."""
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in _ROUND_STEPS if step * unit >= value * (1 - 1e-12))


def parameter_names(family: str) -> list[str]:
    return [f"{family}_{parameter.name}" for parameter in FAMILIES[family].parameters]


PARAMETERS = [name for family in FAMILIES for name in parameter_names(family)]


class FamilyState(State):
    family = param.Selector(
        objects={
            "Normal mixture": "mixture",
            **{family.label: name for name, family in FAMILIES.items()},
        },
        label="Family",
    )

    def formula(self) -> Density1D:
        if self.family == "mixture":
            return mixture_of(peaks(self, "m"))
        values = tuple(getattr(self, name) for name in parameter_names(self.family))
        return family_density(self.family, values)

    def family_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FamilyState.declared()}

    def window(self) -> tuple[float, float]:
        """The family's usual stretch of axis, or a round one if that would not suit."""
        if self.family == "mixture":
            return TRACK
        (low, high), density = FAMILIES[self.family].window, self.formula()
        if density.period:
            return low, high
        if math.isfinite(density.support[1]):
            top = density.support[1]
            return low, top if density.step else max(high, top)
        first, last = density.quantile([0.02, 0.98])
        if low < 0:
            reach = max(high, round_up(max(-first, last)))
            return -reach, reach
        return low, high if high / 4 < last <= high else round_up(
            max(last * 1.25, 4 * density.step)
        )

    def unused(self) -> set[str]:
        others = {name for key in FAMILIES if key != self.family for name in parameter_names(key)}
        mixed = self.family == "mixture"
        others |= spare_peaks("m", self.m_peaks) if mixed else spare_peaks("m", 0) | {"m_peaks"}
        return super().unused() | others


declare_mixture(FamilyState, "m", "", (30.0, 70.0, 50.0, 10.0, 90.0))
for _key, _family in FAMILIES.items():
    for _name, _declared in zip(parameter_names(_key), _family.parameters, strict=True):
        _kind = param.Integer if _declared.whole else Ratio if _declared.log else param.Number
        FamilyState.param.add_parameter(
            _name, _kind(_declared.default, bounds=_declared.bounds, label=_declared.label)
        )
