"""Several runs as one triangle: what the joint page shows, and the triangle command writes."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from hdrcore import Histogram
from hdrcore.cautions import Caution
from hdrcore.estimators.method import Method
from hdrcore.progress import tracked
from hdrcore.report.latex import safe_math
from hdrcore.report.tables import Math, Table
from hdrcore.summaries import name_cell, summary_table
from hdrcore.summary import Summary
from hdrcore.triangles import Key, Triangle, panel_keys

from .data.loaded import Run
from .export import scripts
from .export.bundle import Drawing, Export
from .export.tables import contour_table
from .picture import Picture
from .plots import enlarged, style
from .plots.densities import Window
from .plots.triangle import Panels, draw_triangle, shared_window, triangle_plot
from .state.joint import RUN_MENUS
from .wording import fixed, percent

MOST_RUNS = len(RUN_MENUS)
NOT_A_TENSION = (
    "Overlap is the share of the smaller region inside the other. It is not a tension in σ."
)
_DOUBTS = {
    "flat": ("(a)", "Too flat for the region to be unique."),
    "r_hat": ("(b)", "The chains disagree."),
}


def _result(summary: Summary) -> Math:
    kinds = {caution.kind for caution in summary.cautions}
    marks = "".join(mark for kind, (mark, _) in _DOUBTS.items() if kind in kinds)
    if not marks:
        return Math(summary.text, summary.latex)
    return Math(f"{summary.text} {marks}", rf"{summary.latex}\ \mbox{{\scriptsize {marks}}}")


def figures() -> dict[str, Any]:
    return {"triangle": triangle_plot(), "enlarged": enlarged.enlarged_plot()}


@dataclass(frozen=True)
class Request:
    """Overlap is given at the first coverage. `raw_bins` is for the enlarged panel's check."""

    runs: tuple[Run, ...]
    names: tuple[str, ...]
    coverages: tuple[float, ...]
    method: Method | None = None
    zooms: tuple[tuple[str, Window], ...] = ()
    truths: tuple[tuple[str, float], ...] = ()
    large: tuple[str, str] | None = None
    raw_bins: int = 30
    labels: tuple[str, ...] = ()

    def run_labels(self) -> list[str]:
        """Those that were given, or else the files' names without their endings."""
        titles = [run.samples.title for run in self.runs]
        short = [re.sub(r"(?<=.)([._]\d+)?\.[A-Za-z]\w{1,6}$", "", title) for title in titles]
        usual = short if len(set(short)) == len(short) else titles
        labels = [given or name for name, given in zip_longest(usual, self.labels[: len(usual)])]
        return [
            f"{label} ({number})" if labels.count(label) > 1 else label
            for number, label in enumerate(labels, 1)
        ]


@dataclass(frozen=True, eq=False)
class View:
    """`done` is the share of the panels that are fitted. `overlaps` are of the first run."""

    request: Request
    done: float
    triangles: list[Triangle]
    panels: Panels
    overlaps: dict[Key, dict[int, float]]
    picture: Picture
    cautions: list[Caution]

    @property
    def legend(self) -> dict[str, str]:
        return dict(zip(self.request.run_labels(), style.RUNS, strict=False))

    def table(self) -> Table:
        """A row for each variable and a column for each run."""
        summaries = [triangle.summaries(self.request.coverages[0]) for triangle in self.triangles]
        detail, rows = summary_table([one for one in summaries if one]), []
        for name in self.request.names:
            owner = next(one.samples for one in summaries if name in one.samples.names)
            results = [_result(one[name]) if name in one else "" for one in summaries]
            rows.append(
                [name_cell(name, owner), *results] + [self.overlap_text(name)] * bool(self.overlaps)
            )
        headings = ["Variable", *self.legend] + ["Overlap"] * bool(self.overlaps)
        notes = detail.notes + [NOT_A_TENSION] * bool(self.overlaps)
        notes += [
            f"Overlap in {key[0]} and {key[1]}: {self.overlap_text(key)}"
            for key in self.overlaps
            if not isinstance(key, str)
        ]
        footnotes = [f"Mode and {percent(self.request.coverages[0])} highest density region."]
        doubts = {
            caution.kind for run in summaries for one in run.values() for caution in one.cautions
        }
        footnotes += [f"{mark} {why}" for kind, (mark, why) in _DOUBTS.items() if kind in doubts]
        return Table(headings, rows, notes, detail.records, footnotes)

    def overlap_text(self, key: Key) -> str:
        return " / ".join(fixed(value, 2) for value in self.overlaps.get(key, {}).values())

    def script(self) -> str:
        request, lines = self.request, ["triangles = []"]
        for run, triangle in zip(request.runs, self.triangles, strict=True):
            options = f"names={triangle.names}, method={scripts.method_code(request.method)}"
            lines += [
                *scripts.run_lines("samples", run),
                f"triangles.append(h.triangle(samples, {request.coverages}, {options}))",
            ]
        return scripts.script(
            *lines,
            "for triangle in triangles:",
            "    for panel, regions in triangle.regions.items():",
            "        ends = regions[0].intervals.tolist() if isinstance(panel, str) else ''",
            "        print(panel, regions[0].size, ends)",
            "        if triangle is not triangles[0] and panel in triangles[0].densities:",
            "            pair = triangles[0].densities[panel], triangle.densities[panel]",
            f"            print('overlap', h.compare(*pair, {request.coverages[0]}).overlap)",
        )

    def _close_up(self, picture: Picture, title: str, key: tuple[str, str]) -> Drawing:
        labels = {name: one for t in self.triangles[::-1] for name, one in t.samples.labels.items()}
        axes = {
            f"{axis}_axis": {"axis_label": name, "math": safe_math(labels.get(name, "")) or ""}
            for axis, name in zip("xy", key, strict=True)
        }
        checks = {
            label: colour
            for layer, (label, colour) in enlarged.LINES.items()
            if len(picture.sources.get(layer, {}).get("x", ()))
        }
        title += f"; overlap {self.overlap_text(key)}" * (key in self.overlaps)
        picture = replace(picture, properties=picture.properties | axes)
        return Drawing(figures, picture, {"enlarged": 0.6}, self.legend | checks, title)

    def export(self, picture: Picture | None = None) -> Export:
        picture = picture or self.picture
        title = " and ".join(map(percent, sorted(self.request.coverages))) + " regions"
        if self.request.large:
            drawing = self._close_up(picture, title, self.request.large)
        else:
            has_numbers = any(mark.style == "corner" for mark in picture.marks["triangle"])
            title += "; numbers are overlaps" * bool(has_numbers and self.overlaps)
            drawing = Drawing(figures, picture, {"triangle": 1.0}, self.legend, title)
        return Export(
            "triangle",
            drawing,
            self.table,
            self.script,
            {"contours": lambda: contour_table(self.triangles).as_csv()},
        )


def _overlaps(triangles: Sequence[Triangle]) -> dict[Key, dict[int, float]]:
    found: dict[Key, dict[int, float]] = {}
    for run, other in enumerate(triangles[1:], 1):
        for key, overlap in triangles[0].overlaps(other).items():
            found.setdefault(key, {})[run] = overlap
    return found


def build_view(request: Request, seconds: float = float("inf")) -> View:
    """Fit panels for about `seconds`, and draw all that there are by then."""
    deadline, keys = time.monotonic() + seconds, panel_keys(request.names)
    stores = [run.marginals(request.method) for run in request.runs]
    names = [[name for name in request.names if name in run.samples.names] for run in request.runs]
    wanted = [
        (store, key) for store, own in zip(stores, names, strict=True) for key in panel_keys(own)
    ]
    # Every axis needs its diagonal; after those, the enlarged panel is the one being looked at.
    wanted.sort(key=lambda one: (not isinstance(one[1], str), one[1] != request.large))
    for store, key in tracked(wanted):
        if isinstance(key, str) or key == request.large or time.monotonic() < deadline:
            store.get(key)
    done = sum(key in store.densities or key in store.failures for store, key in wanted) / len(
        wanted
    )
    triangles = [
        store.so_far(own).at(*request.coverages) for store, own in zip(stores, names, strict=True)
    ]
    windows = {name: shared_window(triangles, name) for name in request.names} | dict(request.zooms)
    panels, truths = Panels(request.names, windows), dict(request.truths)
    view = View(request, done, triangles, panels, _overlaps(triangles), Picture(), [])
    notes = {key: view.overlap_text(key) for key in view.overlaps}
    notes |= dict.fromkeys(triangles[0].failures, "none")
    draw_triangle(view.picture, panels, triangles, keys, truths, notes)
    if request.large and request.large in triangles[0].densities:
        raw = request.runs[0].marginals(Histogram(request.raw_bins))
        view.cautions.extend(
            enlarged.draw_enlarged(view.picture, panels, triangles, request.large, truths, raw)
        )
    return view
