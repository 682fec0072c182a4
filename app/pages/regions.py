"""One distribution, its waterline, and the four ways to summarise it."""

import numpy as np
from bokeh.plotting import figure

from hdrcore import hdr
from hdrcore.checks import Floats
from hdrcore.conventions import CONVENTIONS, Report, report
from hdrcore.densities.line import Density1D
from hdrcore.region import Region1D

from ..controls.templates import fragment
from ..export import scripts
from ..export.bundle import Drawing, Export
from ..export.tables import conventions_table
from ..page import Page
from ..picture import Mark, Picture
from ..plots import conventions, densities, style
from ..state.family import PARAMETERS
from ..state.regions import RegionsState
from ..state.shared import LEVELS, WALL_DEFAULTS
from ..wording import counted, percent, significant


def _sentence(density: Density1D, region: Region1D, coverage: float, cell: float | None) -> str:
    if density.is_empty:
        return "No mass is left outside the walls, so there is no region."
    if density.step or cell:
        size = counted(
            round(region.size / (density.step or cell or 1)), "cell" if cell else "value"
        )
    else:
        size = f"a length of {significant(region.size, 4)}"
    text = (
        f"The {percent(coverage)} region is everything at or above a density of "
        f"{significant(region.threshold)}: {counted(len(region.intervals), 'piece')}, "
        f"covering {size}."
    )
    if percent(region.mass) != percent(coverage):
        reason = "they come whole" if density.step or cell else "ties are all inside"
        text += f" It holds {percent(region.mass)}, because {reason}."
    return text


def _showing_strays(window: densities.Window, reports: list[Report]) -> densities.Window:
    """A bar that leaves the support should be seen to, within reason."""
    (low, high), reach = window, 0.25 * (window[1] - window[0])
    ends = [end for one in reports if one.leaves_support for end in one.region.intervals[0]]
    return max(min([low, *ends]), low - reach), min(max([high, *ends]), high + reach)


class RegionsPage(Page[RegionsState]):
    path, title, template = "regions", "Regions", "regions.html"
    state_class = RegionsState
    template_context = {"levels": LEVELS, "parameters": PARAMETERS}

    parts = ("answer", "conventions")
    fact_names = (
        *("coverage", "mass", "threshold", "pieces", "size", "size_50", "quantiles_size"),
        *("cells", "drops", "hits"),
    )

    @staticmethod
    def figures() -> dict[str, figure]:
        x_range = style.axis_range("x")
        curve = densities.density_plot(x_range)
        densities.add_walls(curve, style.source("walls", "left", "right"))
        densities.add_density(curve, "a", style.A)
        curve.hspan("y", source=style.source("waterline", "y"), line_color=style.A, line_width=2)
        for name, marker, colour in (("hits", "circle", style.A), ("misses", "diamond", style.B)):
            curve.scatter(
                "x",
                "y",
                source=style.source(name, "x", "y", "size"),
                size="size",
                marker=marker,
                color=colour,
                line_color=None,
            )
        return {"density": curve, "conventions": conventions.conventions_plot(x_range)}

    def _dropped(self, density: Density1D) -> tuple[Floats, Floats]:
        return density.points_under(self.state.drops, np.random.default_rng(3))

    def facts(self) -> dict[str, float]:
        state, density = self.state, self.state.density()
        region, space = hdr(density, state.fraction), state.space_over(state.window())
        values = (
            *(state.coverage, region.mass, region.threshold, len(region.intervals), region.size),
            *(
                hdr(density, 0.5).size,
                report(density, "quantiles", region, state.fraction).region.size,
            ),
            region.contains(space.centres).sum(),
            *(state.drops, region.contains(self._dropped(density)[0]).sum()),
        )
        return dict(zip(self.fact_names, map(float, values), strict=True))

    def export(self, picture: Picture) -> Export:
        state, density = self.state, self.state.density()
        coverages = [state.fraction, *state.other_fractions()]
        formula = scripts.placed(scripts.family_code(state), state.space_over(state.window()))
        code = scripts.script(f"density = {formula}", *scripts.summary_lines(coverages))
        heights, title = {"density": 0.34, "conventions": 0.2}, f"{percent(state.fraction)} region"
        drawing = Drawing(
            self.figures, conventions.captioned(picture, state.fraction), heights, title=title
        )
        return Export(
            "region", drawing, lambda: conventions_table({"x": density}, coverages), lambda: code
        )

    def draw(self, picture: Picture) -> None:
        state, density = self.state, self.state.density()
        space = state.space_over(state.window())
        on_grid = bool(space.cells and not density.step)
        margin = 0.6 * density.step
        window = (space.window[0] - margin, space.window[1] + margin)
        if on_grid and not density.period:
            window = density.support
        cell = (window[1] - window[0]) / space.cells if on_grid else None

        region = hdr(density, state.fraction)
        nested = [hdr(density, coverage) for coverage in state.other_fractions()]
        reports = [
            report(density, convention, region, state.fraction)
            for convention in ([] if density.is_empty else CONVENTIONS)
        ]
        if not (on_grid or density.period):
            window = _showing_strays(window, reports)
        outline = density.outline(*window)
        top = densities.ceiling([density], [outline])
        threshold = 0.0 if density.is_empty else min(region.threshold, 1e3 * top)

        picture.values["threshold"] = threshold
        picture.limits = dict.fromkeys(WALL_DEFAULTS, space.window) | {"threshold": (0, top)}
        picture.shown |= {"space": not density.step, "cells": on_grid, "noise": on_grid}
        picture.shown["m1_weight"] &= state.m_peaks > 1
        picture.ranges = {"x": window, "height": (0, top)}
        picture.sources = {
            **densities.density_sources("a", outline, [region, *nested], top),
            **conventions.convention_sources(reports, window),
            "walls": densities.span_columns(density.region_over(density.walls).laid_out(window[0])),
            "waterline": {"y": [threshold]},
        }
        picture.marks["density"] = [
            Mark(window[1], threshold, percent(state.fraction), "water", "threshold", "y"),
            *densities.piece_labels(region, outline, window),
            *densities.waterline_labels(nested, state.other_fractions(), window),
        ]
        sentence = _sentence(density, region, state.fraction, cell)
        x, y = self._dropped(density)
        inside, x = (
            region.contains(x),
            (x - window[0]) % density.period + window[0] if density.period else x,
        )
        for name, rows in (("hits", inside), ("misses", ~inside)):
            picture.sources[name] = {
                "x": x[rows],
                "y": y[rows],
                "size": np.full(rows.sum(), 16 / max(state.drops, 1) ** 0.18),
            }
        sentence += f" {inside.sum():,} of {state.drops:,} draws are inside." * bool(state.drops)
        pieces = list(zip(densities.piece_ends(region, window), region.masses, strict=True))
        picture.texts = {
            "sentence": sentence,
            "pieces": fragment("pieces", pieces),
            "conventions": conventions.convention_captions(reports),
        }
        picture.descriptions = {
            "density": f"The density with its region shaded. {sentence}",
            "conventions": conventions.DESCRIPTION,
        }
