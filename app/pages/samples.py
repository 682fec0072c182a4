"""From draws to a region: the estimate, its summary and its cautions."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from bokeh.plotting import figure

from hdrcore import Histogram, compare, hdr, stability
from hdrcore.cautions import Caution
from hdrcore.conventions import CONVENTIONS, report
from hdrcore.densities.curve import on_log_scale
from hdrcore.densities.formula import Formula
from hdrcore.densities.line import Density1D
from hdrcore.estimators.method import Method
from hdrcore.summary import Summary

from ..controls.menus import options
from ..controls.templates import fragment
from ..data_page import DataPage, column_source
from ..export import scripts
from ..export.bundle import Drawing, Export
from ..export.tables import conventions_table
from ..picture import Picture
from ..plots import conventions, densities, draws, masks, style, verdict
from ..state.family import PARAMETERS
from ..state.overlap import OverlapState
from ..state.samples import SECOND_SETS, SamplesState
from ..state.shared import LEVELS, mixture_of, peak_values, peaks
from ..state.source import Source
from ..wording import counted, percent, significant, typeset


@dataclass(frozen=True, eq=False)
class Fit:
    """Everything drawn comes from here, so that a picture is whole while the next is fitted."""

    sources: tuple[Source, ...]
    estimates: list[Density1D]
    truth: Density1D | None
    method: Method | None
    in_logs: bool
    worth: float


def _fit(sources: tuple[Source, ...], method: Method | None, in_logs: bool) -> Fit:
    estimates = [source.estimate(method, in_logs) for source in sources]
    draws.draws_of(estimates[0]).moments()  # kept, and a pass over every draw
    truth = sources[0].truth
    if in_logs:
        truth = on_log_scale(truth) if isinstance(truth, Formula) else None
    if len(estimates) > 1:
        compare(estimates[0], estimates[1])  # refuses a pair that cannot be compared
    return Fit(sources, estimates, truth, method, in_logs, sources[0].worth(estimates[0]))


def _sentence(fit: Fit, summary: Summary) -> str:
    pieces = counted(len(summary.pieces), "piece")
    text = f"The {percent(summary.coverage)} region of {fit.sources[0].label} has {pieces}"
    if fit.in_logs:
        ends = 10 ** summary.region.intervals[[0, -1], [0, 1]]
        text += f" in log₁₀, spanning {significant(ends[0])} to {significant(ends[1])}"
    if fit.truth:
        return f"{text}, and holds {percent(fit.truth.mass_in(summary.region))} of the true mass."
    return f"{text}; the draws are worth {fit.worth:,.0f} independent ones."


class SamplesPage(DataPage[SamplesState]):
    path, title, template = "samples", "Samples", "samples.html"
    state_class = SamplesState
    _fit: Fit | None = None
    template_context = {"levels": LEVELS, "parameters": PARAMETERS}

    parts = ("answer", "conventions", "report")
    fact_names = ("pieces", "low", "high", "quantiles_low", "quantiles_high", "true_mass")

    @staticmethod
    def figures() -> dict[str, figure]:
        x_range = style.axis_range("x")
        curves = densities.density_plot(x_range)
        draws.add_log_axis(curves)
        draws.add_histogram(curves, "a", style.WALL)
        draws.add_histogram(curves, "b", style.B)
        densities.add_density(curves, "a", style.A)
        densities.add_density(curves, "b", style.B)
        truth = style.source("truth", "x", "y")
        curves.line("x", "y", source=truth, color=style.INK, line_width=1.5, line_dash=[5, 4])
        true_region = style.source("true_region", "left", "right")
        curves.segment("left", 0, "right", 0, source=true_region, color=style.INK, line_width=9)
        return {
            "density": curves,
            "masks": masks.masks_plot(x_range, x_axis_location=None),
            "conventions": conventions.conventions_plot(x_range),
        }

    def act(self, action: str, argument: str) -> None:
        super().act(action, argument)
        if (action, argument) == ("borrow", "overlap"):
            other = peaks(self.workspace.state(OverlapState), "b")
            self.state.restore({"second": "mixture", **peak_values("b", *other)})

    def adopt(self, names: list[str]) -> None:
        super().adopt(names)
        second = names[1] if len(names) > 1 else self.state.second
        is_loaded = second in self.workspace.library.runs and second != names[0]
        self.state.restore({"second": second if is_loaded else "none", "axis": "linear"})

    def wanted_files(self) -> list[str]:
        return [self.state.file, "" if self.state.second in SECOND_SETS else self.state.second]

    def _second(self, picture: Picture) -> Source | None:
        state, runs = self.state, self.workspace.library.runs
        simulations = {
            key: text for key, text in SECOND_SETS.items() if key != "shifted" or not self.run
        }
        picture.texts["seconds"] = options(runs, simulations)
        if state.second not in runs:
            return state.second_simulation()
        names = runs[state.second].samples.names
        # Until one is chosen, it follows the first set's variable.
        column = next(
            name for name in (state.second_column, self.column, names[0]) if name in names
        )
        picture.texts["second_columns"], picture.values["second_column"] = options(names), column
        return column_source(runs[state.second], column)

    def draw(self, picture: Picture) -> None:
        state = self.state
        picture.limits |= state.mean_limits("m") | state.mean_limits("b")
        span = np.ptp(state.formula().quantile([0.05, 0.95])) if state.second == "shifted" else 1
        picture.limits["shift"] = (-2.0 * (span or 1), 2.0 * (span or 1))
        if state.file and not self.run:
            return
        first = column_source(self.run, self.column) if self.run else state.simulation()
        sources = tuple(filter(None, [first, self._second(picture)]))
        job = sources, state.estimator(), state.axis == "logs"
        fit = self._fit = self.jobs.latest("estimate", job, partial(_fit, *job), "Estimating")
        if fit is None:
            return
        coverages = [state.fraction, *state.other_fractions()]
        summaries = [Summary(fit.estimates[0], coverage) for coverage in coverages]
        is_positive = all(
            draws.draws_of(density).values[0] > 0 and not density.period
            for density in fit.estimates
        )
        log = state.axis == "log" and is_positive and not fit.in_logs
        self._draw_plots(picture, fit, summaries, log)
        self._write(picture, fit, summaries)
        if state.axis == "log" and not is_positive:
            picture.texts["sentence"] += " A log axis needs draws that are all above zero."
        if log:
            draws.take_logarithms(picture)
        picture.properties["linear_axis"] = {"visible": not (log or fit.in_logs)}
        picture.properties["log_axis"] = {"visible": log or fit.in_logs}

    def facts(self) -> dict[str, float]:
        """Ends are in the draws' own units, even when the fit is in logs."""
        if (fit := self._fit) is None:
            return {}
        region, tails = (
            Summary(fit.estimates[0], self.state.fraction, name).region
            for name in CONVENTIONS
            if name in ("hdr", "quantiles")
        )
        ends = np.array([region.intervals.min(), region.intervals.max(), *tails.intervals[0]])
        held = fit.truth.mass_in(region) if fit.truth else np.nan
        values = len(region.intervals), *(10**ends if fit.in_logs else ends), held
        return dict(zip(self.fact_names, values, strict=True))

    def export(self, picture: Picture) -> Export:
        state, fit, lines = self.state, self._fit, []
        assert fit is not None
        coverages, first = [state.fraction, *state.other_fractions()], scripts.family_code(state)
        second = (
            first
            if state.second == "shifted"
            else scripts.mixture_code(mixture_of(peaks(state, "b")))
        )
        for source, truth in zip(fit.sources, (first, second), strict=False):
            lines += scripts.source_lines(source, truth)
            call = "estimate_logs" if fit.in_logs else "h.estimate"
            lines.append(
                f"density = {call}(draws, method={scripts.method_code(fit.method)}, **options)"
            )
            lines += scripts.summary_lines(coverages)
        labels = [("log10 of " * fit.in_logs) + source.label for source in fit.sources]
        labels[1:] = [f"{label} (B)" for label in labels[1:]]
        heights = {
            "density": 0.34,
            **({"masks": 0.08} if len(labels) > 1 else {}),
            "conventions": 0.2,
        }
        legend, title = (
            dict(zip(labels, style.RUNS, strict=False)),
            f"{percent(state.fraction)} region",
        )
        drawing = Drawing(
            self.figures, conventions.captioned(picture, state.fraction), heights, legend, title
        )
        table = partial(conventions_table, dict(zip(labels, fit.estimates, strict=True)), coverages)
        return Export("samples", drawing, table, partial(scripts.script, *lines))

    def _draw_plots(self, picture: Picture, fit: Fit, summaries: list[Summary], log: bool) -> None:
        state, first, regions = self.state, fit.estimates[0], [one.region for one in summaries]
        windows = np.array([draws.window_of(density, log) for density in fit.estimates])
        window = tuple(windows[0]) if first.period else (windows.min(), windows.max())
        outlines = [density.outline(*window) for density in fit.estimates]
        top = densities.ceiling(fit.estimates, outlines, log)
        nothing = np.empty(0), np.empty(0)
        picture.ranges = {"x": window, "height": (0, top)}
        picture.sources = {
            **densities.density_sources("a", outlines[0], regions, top),
            **densities.density_sources("b", nothing, [], top),
            "b_histogram": {"x": [], "y": []},
        }
        for key, density in zip("ab", fit.estimates, strict=False):
            sample = draws.draws_of(density)
            if isinstance(fit.method, Histogram) and len(sample) > 1:
                edges = fit.method.edges(sample)
            else:
                edges = draws.even_edges(sample, window, state.bins, log)
            picture.sources[f"{key}_histogram"] = draws.step_columns(edges, sample.heights(edges))

        x, y = fit.truth.outline(*window) if fit.truth else nothing
        true_spans = (
            hdr(fit.truth, state.fraction).laid_out(window[0]) if fit.truth else np.empty((0, 2))
        )
        picture.sources["truth"] = {"x": x, "y": np.minimum(y, 1e3 * top)}
        picture.sources["true_region"] = densities.span_columns(true_spans)
        picture.shown |= {"truth": bool(fit.truth), "pair": len(fit.estimates) > 1}
        ends = 10 ** regions[0].intervals if fit.in_logs else regions[0].intervals if log else None
        picture.marks["density"] = [
            *densities.piece_labels(regions[0], outlines[0], window, ends),
            *densities.waterline_labels(regions, [one.coverage for one in summaries], window, log),
        ]
        reports = [report(first, name, regions[0], state.fraction) for name in CONVENTIONS]
        picture.sources |= conventions.convention_sources(reports, window)
        picture.texts["conventions"] = conventions.convention_captions(reports)
        picture.descriptions["conventions"] = conventions.DESCRIPTION
        if len(fit.estimates) > 1:
            pair = compare(first, fit.estimates[1], state.fraction)
            picture.sources |= densities.density_sources("b", outlines[1], [pair.region_b], top)
            picture.sources |= masks.mask_sources(pair, window[0])
            picture.texts["fraction"] = verdict.overlap_formula(pair)
            picture.texts["verdict"] = verdict.sentence(pair, state.fraction)
            picture.descriptions["masks"] = masks.description(pair)

    def _cautions(self, summary: Summary) -> tuple[Caution, ...]:
        """A doubtful gap waits for the replicas, which are made once for all coverages."""
        density, origin = summary.density, summary.density.origin
        if origin and stability.doubtful_gaps(density, summary.region).any():
            ready = self.jobs.current(
                "replicas", origin, partial(stability.resample, density), "Resampling"
            )
            return summary.cautions if ready else density.cautions
        return summary.cautions

    def _write(self, picture: Picture, fit: Fit, summaries: list[Summary]) -> None:
        errors = None
        if self.state.errors:
            key = fit, *(summary.coverage for summary in summaries)
            errors = self.jobs.current(
                "errors", key, lambda: [summary.errors() for summary in summaries], "Resampling"
            )
        sentence = _sentence(fit, summaries[0])
        picture.texts |= {
            "headline": typeset(summaries[0].text)
            if len(summaries[0].pieces) < 5
            else "A scattered region",
            "sentence": sentence,
            "cautions": fragment("cautions", self._cautions(summaries[0])),
            "table": fragment("piece_table", summaries, errors),
        }
        picture.descriptions["density"] = f"The estimate over the raw histogram. {sentence}"
