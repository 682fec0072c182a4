"""The front page's state: two mixtures, A and B."""

from typing import Any

import param

from hdrcore.densities.normal_mixture import NormalMixture

from .shared import (
    GRID,
    SHAPES,
    SpaceState,
    declare_mixture,
    mixture_of,
    peak_values,
    peaks,
    spare_peaks,
)

SEPARATIONS = (-60.0, 60.0)


class OverlapState(SpaceState):
    separation = param.Number(15.0, bounds=(-200, 200), softbounds=SEPARATIONS, label="Separation")
    target = param.Number(None, bounds=(0, 1), label="Target overlap")

    derived = ("separation",)
    presets = {
        "Two normals": {},
        "Two normals on a grid": GRID,
        **{
            name: {**peak_values("a", *rows), **rest, "b1_mean": 60}
            for name, (rows, rest) in SHAPES.items()
        },
        "One inside the other": {"a1_mean": 45, "a1_width": 2, "b1_width": 14},
        "Opposite tilts": {
            **GRID,
            **peak_values("a", (0, 150, 0.5)),
            **peak_values("b", (100, 150, 0.5)),
            "coverage": 50,
        },
    }

    def mixture(self, key: str) -> NormalMixture:
        return mixture_of(peaks(self, key))

    def present_separation(self) -> float:
        return round(self.mixture("b").moments()[0] - self.mixture("a").moments()[0], 9)

    def store(self, name: str, value: Any) -> None:
        if name != "separation":
            super().store(name, value)
            return
        shift = value - self.present_separation()
        names = [f"b{number}_mean" for number in range(1, self.b_peaks + 1)]
        self.restore({key: self.parse(key, round(getattr(self, key) + shift, 9)) for key in names})

    def unused(self) -> set[str]:
        return super().unused() | spare_peaks("a", self.a_peaks) | spare_peaks("b", self.b_peaks)


declare_mixture(OverlapState, "a", "A", (40.0, 70.0, 15.0, 88.0, 55.0))
declare_mixture(OverlapState, "b", "B", (55.0, 80.0, 25.0, 10.0, 40.0))
