"""Settings that several pages have: coverage, mixtures, and the grid with its walls."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import param

from hdrcore import mixture
from hdrcore.checks import ONE_SIGMA, TWO_SIGMA
from hdrcore.densities.normal_mixture import NormalMixture
from hdrcore.space import Space

from .base import Ratio, State

MOST_PEAKS, MOST_WALLS = 5, 3
TRACK = (0.0, 100.0)
# In percent. 68.3 and 95.4 stand for one and two standard deviations of a normal.
LEVELS = {
    "50": 50.0,
    "68.3": round(100 * ONE_SIGMA, 4),
    "90": 90.0,
    "95": 95.0,
    "95.4": round(100 * TWO_SIGMA, 4),
    "99": 99.0,
}

Peak = tuple[float, float, float]


class CoverageState(State):
    coverage = param.Number(95.0, bounds=(1, 99.99), softbounds=(1, 99.9), label="Coverage")
    levels = param.ListSelector(default=[], objects=list(LEVELS), label="Other coverages")

    @property
    def fraction(self) -> float:
        return self.coverage / 100

    def other_fractions(self) -> list[float]:
        return [LEVELS[name] / 100 for name in self.levels if LEVELS[name] != self.coverage]


class SpaceState(CoverageState):
    space = param.Selector(objects={"Exact": "exact", "Grid": "grid"}, label="Compute on")
    cells = param.Integer(100, bounds=(5, 1000), softbounds=(5, 400), label="Cells")
    noise = param.Number(0.0, bounds=(0, 20), softbounds=(0, 10), label="Cell noise")
    walls = param.Integer(0, bounds=(0, MOST_WALLS), label="Walls")

    def wall_ends(self) -> tuple[tuple[float, float], ...]:
        pairs = [
            (getattr(self, f"wall{number}_from"), getattr(self, f"wall{number}_to"))
            for number in range(1, self.walls + 1)
        ]
        return tuple((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])

    def space_over(self, window: tuple[float, float]) -> Space:
        if self.space == "exact":
            return Space(window, walls=self.wall_ends())
        return Space(window, self.cells, self.wall_ends(), self.noise / 100)

    def unused(self) -> set[str]:
        spare = range(self.walls + 1, MOST_WALLS + 1)
        names = {f"wall{number}_{end}" for number in spare for end in ("from", "to")}
        return super().unused() | names | ({"cells", "noise"} if self.space == "exact" else set())


WALL_DEFAULTS: dict[str, float] = {
    f"wall{number}_{end}": position
    for number, ends in enumerate([(20.0, 25.0), (75.0, 80.0), (46.0, 49.0)], 1)
    for end, position in zip(("from", "to"), ends, strict=True)
}
for _name, _position in WALL_DEFAULTS.items():
    SpaceState.param.add_parameter(
        _name,
        param.Number(
            _position,
            bounds=(-1e9, 1e9),
            softbounds=TRACK,
            label=f"Wall {_name[4]} {_name[6:]}",
        ),
    )


def declare_mixture(state: type[State], key: str, title: str, means: Sequence[float]) -> None:
    """Add `{key}_peaks`, and `{key}1_mean`, `{key}1_width`, `{key}1_weight` and so on."""
    add = state.param.add_parameter
    add(f"{key}_peaks", param.Integer(1, bounds=(1, MOST_PEAKS), label=f"{title} peaks".strip()))
    for number, mean in enumerate(means, 1):
        name, label = f"{key}{number}", f"{title} peak {number}" if title else f"Peak {number}"
        add(
            f"{name}_mean",
            param.Number(mean, bounds=(-200, 300), softbounds=TRACK, label=f"{label} mean"),
        )
        add(
            f"{name}_width",
            Ratio(5.0, bounds=(0.01, 1000), softbounds=(0.3, 200), label=f"{label} width"),
        )
        add(f"{name}_weight", param.Number(0.5, bounds=(0.01, 1), label=f"{label} weight"))


@cache
def _peak_names(key: str, number: int) -> tuple[str, str, str]:
    return f"{key}{number}_mean", f"{key}{number}_width", f"{key}{number}_weight"


def peaks(state: State, key: str) -> tuple[Peak, ...]:
    values = state.values()
    rows = (_peak_names(key, number) for number in range(1, values[f"{key}_peaks"] + 1))
    return tuple((values[mean], values[width], values[weight]) for mean, width, weight in rows)


def peak_values(key: str, *rows: Peak) -> dict[str, Any]:
    """The settings of a mixture, for a preset."""
    values = {
        name: value
        for number, row in enumerate(rows, 1)
        for name, value in zip(_peak_names(key, number), row, strict=True)
    }
    return {f"{key}_peaks": len(rows), **values}


@cache
def spare_peaks(key: str, count: int) -> frozenset[str]:
    spare = range(count + 1, MOST_PEAKS + 1)
    return frozenset(name for number in spare for name in _peak_names(key, number))


@lru_cache(maxsize=512)
def shape_of(rows: tuple[Peak, ...]) -> NormalMixture:
    """The mixture with its first peak at zero, which is one object wherever it is moved to."""
    start = rows[0][0]
    if start:
        return shape_of(tuple((round(mean - start, 9), *rest) for mean, *rest in rows))
    return mixture(*zip(*rows, strict=True))


@lru_cache(maxsize=256)
def mixture_of(rows: tuple[Peak, ...]) -> NormalMixture:
    return shape_of(rows).shifted(rows[0][0])


# The shapes of the classic examples, with the coverage and space that they are usually shown in.
GRID = {"space": "grid", "cells": 100}
SHAPES: dict[str, tuple[tuple[Peak, ...], dict[str, Any]]] = {
    "Unimodal": (((50, 5, 0.5),), {}),
    "Equal peaks": (((30, 4, 0.5), (70, 4, 0.5)), {}),
    "70/30 peaks": (((30, 4, 0.7), (70, 4, 0.3)), {"coverage": 90}),
    "Close peaks": (((45, 4, 0.5), (55, 4, 0.5)), {"coverage": 90}),
    "Trimodal": (((20, 4, 0.3), (50, 4, 0.4), (80, 4, 0.3)), {"coverage": 90}),
    "Peaked": (((50, 0.5, 0.5),), GRID),
    "Flat": (((50, 1000, 0.5),), {**GRID, "noise": 1}),
    "Walled": (((50, 5, 0.5),), {**GRID, "walls": 2}),
    "Wall through the peak": (((50, 8, 0.5),), {"walls": 1, "wall1_from": 44, "wall1_to": 48}),
}
