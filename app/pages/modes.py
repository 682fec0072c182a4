"""How many modes there are: the answer, then histograms, the mode tree and a mixture fit."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from bokeh.plotting import figure

from hdrcore import DirichletProcess, InputError, hdr
from hdrcore.checks import Floats
from hdrcore.estimators.dirichlet import DirichletFit
from hdrcore.modality.modes import Modes, modes_of
from hdrcore.modality.tree import ModeTree
from hdrcore.report.tables import Table

from ..controls.templates import fragment
from ..data_page import DataPage, column_source
from ..export import scripts
from ..export.bundle import Drawing, Export
from ..picture import Columns, Mark, Picture
from ..plots import densities, draws, modes, style
from ..state.base import numbers_in
from ..state.family import PARAMETERS
from ..state.modes import ModesState
from ..state.shared import LEVELS
from ..state.source import Source
from ..wording import counted, significant

FIXED_BINS = (10, 30, 100, 500)


@dataclass(frozen=True, eq=False)
class Answer:
    source: Source
    modes: Modes
    table: Table
    window: densities.Window
    tree: ModeTree
    bandwidths: tuple[float, float, float]  # narrowest, automatic, widest
    branches: Columns
    critical: list[float]


def _answer(source: Source) -> Answer:
    density = source.estimate()
    sample = draws.draws_of(density)
    if sample.values[0] == sample.values[-1]:
        raise InputError(f"{source.label} is constant, so it has one mode and no shape to show.")
    found, tree, window = modes_of(density), ModeTree(sample), draws.window_of(density)
    narrowest, _, widest = bandwidths = tree.bandwidths_within(window[1] - window[0])
    branches: Floats = tree.branches(narrowest, widest)
    critical = [tree.critical_bandwidth(count) for count in range(1, 5)]
    columns = {"x": branches[:, 0], "y": np.log10(branches[:, 1])}
    return Answer(source, found, found.table(), window, tree, bandwidths, columns, critical)


def _mixture(answer: Answer, method: DirichletProcess) -> Picture:
    fit, part = answer.source.estimate(method), Picture()
    assert isinstance(fit, DirichletFit)
    part.sources = modes.mixture_sources(fit, answer.window)
    part.ranges["mixture_height"] = 0, 1.05 * float(part.sources["band"]["y"].max())
    chances, weights = fit.mode_probabilities, fit.components[0]
    likeliest = max(chances, key=chances.__getitem__)
    verdict = (
        f"{counted(int((weights > 0.01).sum()), 'component')} carry over 1% each, and make "
        f"{counted(likeliest, 'mode')} with probability {chances[likeliest]:.0%}. "
        f"The Gibbs sampler {'converged' if fit.converged else 'did not converge'}."
    )
    counts = range(max(1, min(chances) - 1), min(max(chances) + 2, min(chances) + 10))
    part.texts = {
        "mixture": verdict,
        "sticks": fragment("bars", dict(enumerate(weights[:8].tolist(), 1))),
        "chances": fragment("bars", {count: chances.get(count, 0) for count in counts}),
    }
    part.descriptions["mixture"] = f"The expected density in its 95% band. {verdict}"
    return part


class ModesPage(DataPage[ModesState]):
    path, title, template = "modes", "Modes", "modes.html"
    state_class = ModesState
    template_context = {"levels": LEVELS, "parameters": PARAMETERS, "fixed_bins": FIXED_BINS}
    parts = ("verdict", "histograms", "mode_tree", "dirichlet")
    fact_names = ("modes", "maxima", "kernel_modes")
    _answer: Answer | None = None
    _maxima = _kernel_modes = 0

    @staticmethod
    def figures() -> dict[str, figure]:
        x_range = style.axis_range("x")
        answer = densities.density_plot(x_range)
        densities.add_density(answer, "a", style.A)
        return {
            "answer": answer,
            "live": modes.histogram_plot("live", x_range, small=False),
            **{
                f"bins{bins}": modes.histogram_plot(f"bins{bins}", x_range, True)
                for bins in FIXED_BINS
            },
            "kernel": modes.kernel_plot(x_range),
            "tree": modes.tree_plot(x_range),
            "mixture": modes.mixture_plot(x_range),
        }

    def act(self, action: str, argument: str) -> None:
        if action == "tree":
            self.state.assign("bandwidth", f"{10 ** min(numbers_in(argument, 4)[3], 300):.3g}")
        else:
            super().act(action, argument)

    def draw(self, picture: Picture) -> None:
        state = self.state
        picture.limits |= state.mean_limits("m")
        if state.file and not self.run:
            return
        source = column_source(self.run, self.column) if self.run else state.simulation()
        answer = self._answer = self.jobs.latest(
            "modes", source, partial(_answer, source), "Counting"
        )
        if answer is None:
            return
        picture.ranges["x"] = answer.window
        self._draw_answer(picture, answer)
        self._draw_histograms(picture, answer)
        self._draw_tree(picture, answer)
        job = answer, DirichletProcess(state.components, state.concentration)
        if part := self.jobs.latest("mixture", job, partial(_mixture, *job), "Sampling mixtures"):
            picture.add(part)

    def _draw_answer(self, picture: Picture, answer: Answer) -> None:
        found, density = answer.modes, answer.modes.density
        region, outline = hdr(density, self.state.fraction), density.outline(*answer.window)
        top = densities.ceiling([density], [outline])
        picture.ranges["height"] = 0, top
        picture.sources |= densities.density_sources("a", outline, [region], top)
        named = [(mode, str(number)) for number, mode in enumerate(found.modes, 1)]
        picture.marks["answer"] = [
            Mark(mode.location, min(float(density.pdf(mode.location)), top), f"{name}\n▼", "piece")
            for mode, name in [*named, *((mode, "weak") for mode in found.weak)]
        ]
        picture.texts |= {
            "sentence": found.sentence.replace("-", "−"),
            "label": answer.source.label,
            "table": fragment("result_table", answer.table),
            "pieces": fragment("lines", found.explain(region)[:12]),
            "cautions": fragment("cautions", found.cautions),
        }
        picture.descriptions["answer"] = f"The estimated density and its region. {found.sentence}"

    def _draw_histograms(self, picture: Picture, answer: Answer) -> None:
        sample = draws.draws_of(answer.modes.density)
        for key, bins in {
            "live": self.state.bins,
            **{f"bins{bins}": bins for bins in FIXED_BINS},
        }.items():
            count = modes.draw_histogram(picture, key, sample, answer.window, bins)
            self._maxima = count if key == "live" else self._maxima

    def _draw_tree(self, picture: Picture, answer: Answer) -> None:
        (narrowest, automatic, widest), tree = answer.bandwidths, answer.tree
        bandwidth = min(max(self.state.bandwidth or float(f"{automatic:.3g}"), narrowest), widest)
        heights, peaks = tree.heights(bandwidth), tree.modes(bandwidth)
        self._kernel_modes = len(peaks)
        picture.values["bandwidth"], picture.limits["bandwidth"] = bandwidth, (narrowest, widest)
        picture.ranges["tree"] = math.log10(narrowest), math.log10(widest)
        picture.ranges["kernel_height"] = 0, 1.15 * float(heights.max())
        picture.sources |= {
            "branches": answer.branches,
            "cut": {"y": [math.log10(bandwidth)]},
            "kernel": {"x": tree.x[::8], "y": heights[::8]},
            "kernel_maxima": {
                "x": peaks,
                "y": np.interp(peaks, tree.x, heights) + 0.07 * heights.max(),
            },
        }
        critical = [
            f"{significant(width)} for {count}"
            for count, width in enumerate(answer.critical, 1)
            if width > 0
        ]
        text = f"{counted(len(peaks), 'mode')} at this bandwidth."
        text += f" Critical bandwidths: {', '.join(critical)}." * bool(critical)
        picture.texts["tree"] = picture.descriptions["kernel"] = text
        picture.descriptions["tree"] = "The position of each mode at each bandwidth."

    def facts(self) -> dict[str, float]:
        if self._answer is None:
            return {}
        return dict(
            zip(
                self.fact_names,
                (self._answer.modes.count, self._maxima, self._kernel_modes),
                strict=True,
            )
        )

    def export(self, picture: Picture) -> Export:
        answer = self._answer
        assert answer is not None
        code = scripts.script(
            *scripts.source_lines(answer.source, scripts.family_code(self.state)),
            "modes = h.find_modes(draws, **options)",
            "print(modes.locations.tolist(), modes.masses.tolist(), modes.errors.tolist())",
            "print(modes)",
        )
        heights, title = (
            {"answer": 0.26, "tree": 0.22, "mixture": 0.24},
            f"Modes of {answer.source.label}",
        )
        return Export(
            "modes",
            Drawing(self.figures, picture, heights, title=title),
            lambda: answer.table,
            lambda: code,
        )
