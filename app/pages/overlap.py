"""The front page: how much two regions overlap, and how that changes with separation."""

import math
from functools import lru_cache

import numpy as np
from bokeh.plotting import figure

from hdrcore import compare
from hdrcore.checks import Floats
from hdrcore.comparison import Comparison
from hdrcore.separation import Sweep
from hdrcore.space import Space

from ..controls.templates import fragment
from ..export import scripts
from ..export.bundle import Drawing, Export
from ..export.tables import comparison_table
from ..page import Page
from ..picture import Mark, Picture
from ..plots import densities, masks, style, sweep, verdict
from ..state.overlap import SEPARATIONS, OverlapState
from ..state.shared import LEVELS, TRACK, peaks, shape_of
from ..wording import fixed, percent

_curve, _solutions = lru_cache(maxsize=256)(Sweep.curve), lru_cache(maxsize=256)(Sweep.solve)


def _window(comparison: Comparison, space: Space) -> densities.Window:
    """The track, widened in steps to show regions that leave it."""
    if space.cells:
        return comparison.a.support
    ends = np.concatenate((comparison.region_a.intervals, comparison.region_b.intervals, [TRACK]))
    return 25 * math.floor(ends.min() / 25), 25 * math.ceil(ends.max() / 25)


class OverlapPage(Page[OverlapState]):
    path, title, template = "", "Overlap", "overlap.html"
    state_class = OverlapState
    template_context = {"levels": LEVELS}

    parts = ("answer", "sweep", "sweep_tools")
    fact_names = (
        *("overlap", "overlap_50", "overlap_95", "overlap_exact", "grid_error", "coverage"),
        *("kl", "kl_reverse", "kl_larger", "separation", "size_a", "size_b"),
    )

    @staticmethod
    def figures() -> dict[str, figure]:
        x_range, walls = style.axis_range("x"), style.source("walls", "left", "right")
        curves, lanes = densities.density_plot(x_range), masks.masks_plot(x_range)
        curves.xaxis.visible = False
        densities.add_walls(curves, walls)
        densities.add_walls(lanes, walls)
        densities.add_density(curves, "a", style.A)
        densities.add_density(curves, "b", style.B)
        return {"densities": curves, "masks": lanes, "sweep": sweep.sweep_plot()}

    def _comparison(self, space: Space) -> Comparison:
        a, b = (space.place(self.state.mixture(key)) for key in "ab")
        return compare(a, b, self.state.fraction)

    def facts(self) -> dict[str, float]:
        state, pair = self.state, self._comparison(self.state.space_over(TRACK))
        exact = self._comparison(Space(TRACK, walls=state.wall_ends())).overlap
        values = (
            *(pair.overlap, *(compare(pair.a, pair.b, level).overlap for level in (0.5, 0.95))),
            *(exact, abs(pair.overlap - exact), state.coverage),
            *(pair.kl, pair.kl_reverse, max(pair.kl, pair.kl_reverse), state.present_separation()),
            *(pair.region_a.size, pair.region_b.size),
        )
        return dict(zip(self.fact_names, values, strict=True))

    def export(self, picture: Picture) -> Export:
        state, space = self.state, self.state.space_over(TRACK)
        comparison, coverage = self._comparison(space), state.fraction
        code = scripts.script(
            *(
                f"{key} = {scripts.placed(scripts.mixture_code(state.mixture(key)), space)}"
                for key in "ab"
            ),
            f"result = h.compare(a, b, {coverage})",
            "print('overlap', result.overlap, 'KL', result.kl, result.kl_reverse)",
        )
        title = f"{percent(coverage)} regions: overlap {fixed(comparison.overlap, 3)}"
        drawing = Drawing(
            self.figures, picture, {"densities": 0.3, "masks": 0.1, "sweep": 0.22}, title=title
        )
        return Export(
            "overlap", drawing, lambda: comparison_table(comparison, coverage), lambda: code
        )

    def draw(self, picture: Picture) -> None:
        state, space = self.state, self.state.space_over(TRACK)
        comparison = self._comparison(space)
        cell = space.centres[1] - space.centres[0] if space.cells else None
        picture.texts["fraction"] = verdict.overlap_formula(comparison, cell)
        picture.texts["sentence"] = verdict.sentence(comparison, state.fraction)
        self._draw_densities(picture, comparison, space)
        self._draw_sweep(picture, comparison, space)

    def _draw_densities(self, picture: Picture, comparison: Comparison, space: Space) -> None:
        window = _window(comparison, space)
        pair, regions = (comparison.a, comparison.b), (comparison.region_a, comparison.region_b)
        outlines = [density.outline(*window) for density in pair]
        top = densities.ceiling(pair, outlines)
        picture.ranges |= {"x": window, "height": (0, top)}
        picture.sources |= masks.mask_sources(comparison, window[0])
        picture.sources["walls"] = densities.span_columns(comparison.a.walls)
        handles, described = [], []
        for key, density, outline, region in zip("ab", pair, outlines, regions, strict=True):
            picture.sources |= densities.density_sources(key, outline, [region], top)
            means = [peak[0] for peak in peaks(self.state, key)]
            picture.shown[f"{key}1_weight"] = len(means) > 1
            for number, height in enumerate(density.pdf(means), 1):
                name = f"{key.upper()}{number if len(means) > 1 else ''}"
                handles.append(Mark(means[number - 1], height, name, key, f"{key}{number}_mean"))
            pieces = [" to ".join(ends) for ends in densities.piece_ends(region, window)[:8]]
            described.append(f"{key.upper()}’s region: {', '.join(pieces) or 'empty'}.")
        picture.marks["densities"] = handles
        picture.descriptions["densities"] = " ".join(["Densities of A and B.", *described])
        picture.descriptions["masks"] = masks.description(comparison)

    def _sweep(self, coverage: float, space: Space) -> Sweep:
        """Only B's shape matters, so moving it finds the same curve in the cache."""
        return Sweep(self.state.mixture("a"), shape_of(peaks(self.state, "b")), coverage, space)

    def _draw_sweep(self, picture: Picture, comparison: Comparison, space: Space) -> None:
        state, separation = self.state, self.state.present_separation()
        reach = max(SEPARATIONS[1], 20 * math.ceil(abs(separation) / 20))
        problem = self._sweep(state.fraction, space)
        x, y = _curve(problem, -reach, reach)
        others = {
            coverage: _curve(self._sweep(coverage, space), -reach, reach)
            for coverage in state.other_fractions()
        }
        found = [] if state.target is None else _solutions(problem, state.target, -reach, reach)
        ends = [end for solution in found for end in {solution.low, solution.high}]

        picture.values["separation"] = separation
        picture.ranges["separation"] = picture.limits["separation"] = (-reach, reach)
        picture.sources |= {
            "sweep": {"x": x, "y": y},
            "other_sweeps": {
                "x": [curve[0] for curve in others.values()],
                "y": [curve[1] for curve in others.values()],
            },
            "solutions": {"x": ends, "y": [state.target] * len(ends)},
            "present": {"x": [separation]},
        }
        picture.marks["sweep"] = [
            Mark(separation, float(np.nan_to_num(comparison.overlap)), "", "both", "separation"),
            Mark(reach, 0.85, "high", "band"),
            Mark(reach, 0.15, "low", "band"),
            *(
                _curve_label(curve, (index + 1) / (len(others) + 1), percent(coverage))
                for index, (coverage, curve) in enumerate(others.items())
            ),
        ]
        picture.texts["solutions"] = fragment("solutions", state.target, found, reach)
        picture.descriptions["sweep"] = (
            f"Overlap against separation. It is {fixed(comparison.overlap, 3)} "
            f"at the present separation, {fixed(separation, 1)}."
        )


def _curve_label(curve: tuple[Floats, Floats], share: float, text: str) -> Mark:
    """Sit on the curve's first rise, at `share` of its height."""
    x, y = curve[0], np.nan_to_num(curve[1])
    height = share * y.max()
    stop = int((y >= height).argmax())
    rise = slice(max(stop - 1, 0), stop + 1)
    return Mark(float(np.interp(height, y[rise], x[rise])), float(max(height, y[0])), text, "tag")
