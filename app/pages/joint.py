"""The triangle: every pair of variables, for up to four runs."""

import json
import math
from functools import cache, partial
from itertools import combinations
from typing import Any

from hdrcore import InputError, examples
from hdrcore.triangles import MOST_VARIABLES

from .. import joint_view
from ..controls.menus import options
from ..controls.templates import fragment
from ..data.loaded import Run
from ..data_page import DataPage
from ..export.bundle import Export
from ..joint_view import MOST_RUNS, NOT_A_TENSION, Request, View, build_view
from ..picture import Picture
from ..plots.enlarged import LAYERS
from ..state.base import numbers_in
from ..state.joint import LABELS, OVERLAYS, RUN_MENUS, JointState
from ..state.shared import LEVELS
from ..wording import counted, percent, significant
from ..workspace import Workspace

_USUAL_VARIABLES, _LONGEST_LABEL = 6, 60
_SECONDS_A_ROUND = 0.35


@cache
def _example(name: str) -> tuple[Run, ...]:
    runs = examples.joint(name)
    return tuple(
        Run(run, code=f"examples.joint({name!r})[{index}]") for index, run in enumerate(runs)
    )


def _round(request: Request, number: int) -> tuple[View, int, Any]:
    view = build_view(request, _SECONDS_A_ROUND * (1 + number / 4))
    return view, number, view.table() if view.done == 1 else None


class JointPage(DataPage[JointState]):
    path, title, template = "joint", "Joint", "joint.html"
    state_class = JointState
    template_context = {"levels": LEVELS, "overlays": OVERLAYS, "layers": LAYERS, "labels": LABELS}
    extra_exports = {"contours": "Contour coordinates"}
    parts, fact_names = ("intervals",), ("mass", "area", "radius", "within_one_sd")
    figures = staticmethod(joint_view.figures)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._view: View | None = None
        self._rounds = 0

    def listed_columns(self) -> list[str]:
        own = self._runs()[0].samples.names if self._runs() else [""]
        return [name for name in self._names() if name in own] or own

    def wanted_files(self) -> list[str]:
        return [getattr(self.state, name) for name in RUN_MENUS] if self.state.file else []

    def adopt(self, names: list[str]) -> None:
        """New runs join those on show if they share a variable, and replace them if not."""
        runs = self.workspace.library.runs
        new = set(runs[names[0]].samples.names) - {f"x{number}" for number in range(1, 100)}
        kept = [
            name
            for name in self.wanted_files()
            if name in runs and new & set(runs[name].samples.names)
        ]
        room = max(0, MOST_RUNS - len(names))
        kept = kept[max(0, len(kept) - room) :]
        self.state.show_runs([*dict.fromkeys([*kept, *names])])
        if not kept:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self.state.restore({"variables": (), "large": (), "zooms": {}, "truths": {}})

    def _slots(self) -> dict[str, Run]:
        """The runs on show, each under the setting that names it."""
        if not self.state.file:
            return dict(zip(LABELS, _example(self.state.example), strict=False))
        loaded, files = self.workspace.library.runs, self.wanted_files()
        return {LABELS[files.index(name)]: loaded[name] for name in files if name in loaded}

    def _runs(self) -> tuple[Run, ...]:
        return tuple(self._slots().values())

    def _known(self) -> list[str]:
        return list(dict.fromkeys(name for run in self._runs() for name in run.samples.names))

    def _names(self) -> list[str]:
        known, runs = self._known(), self._runs()
        shared = [name for name in known if all(name in run.samples.names for run in runs)] or known
        usual = shared if len(shared) <= _USUAL_VARIABLES + 2 else shared[:_USUAL_VARIABLES]
        return [name for name in self.state.variables if name in known][:MOST_VARIABLES] or usual

    def _request(self) -> Request:
        state, names = self.state, self._names()
        large = sorted(
            {*state.large} & {*names} & {*self._runs()[0].samples.names}, key=names.index
        )
        truths = {} if state.file else examples.JOINT_TRUTHS.get(state.example, {})
        return Request(
            self._runs(),
            tuple(names),
            (state.fraction, *state.other_fractions()),
            state.estimator(),
            tuple(
                (name, (e[0], e[1]))
                for name, e in state.zooms.items()
                if len(e) == 2 and _is_wide(*e)
            ),
            tuple(
                (truths | {name: value[0] for name, value in state.truths.items() if value}).items()
            ),
            (large[0], large[1]) if len(large) == 2 else None,
            state.bins,
            tuple(getattr(state, label).strip()[:_LONGEST_LABEL] for label in self._slots()),
        )

    def _latest(self, request: Request) -> tuple[View, int, Any] | None:
        """Panels are fitted in short rounds, and each round's are shown."""
        self._rounds = self._rounds if self._view and self._view.request == request else 0
        for _ in range(2):
            done = self._view.done if self._view and self._view.request == request else 0
            label = f"Fitting panels, {done:.0%}" if 0 < done < 1 else "Drawing"
            job = request, self._rounds
            latest = self.jobs.latest("triangle", job, partial(_round, *job), label)
            self._view = latest[0] if latest else None
            if not latest or (latest[0].request, latest[1]) != job or latest[0].done == 1:
                break
            self._rounds += 1
        return latest

    def draw(self, picture: Picture) -> None:
        state, loaded = self.state, self.workspace.library.runs
        if state.file and not self.run:
            return
        request = self._request()
        self._draw_controls(picture, request)
        picture.texts["overlays"] = options(loaded, {"": "None"})
        latest = self._latest(request)
        if latest is None:
            return
        view, _, table = latest
        picture.add(view.picture)
        for layer in LAYERS:
            if layer in picture.sources and not getattr(state, layer):
                picture.sources[layer] = {"x": [], "y": []}
        if not state.numbers:
            picture.marks["triangle"] = [
                m for m in picture.marks["triangle"] if m.style != "corner"
            ]
        picture.values["view_from"], picture.values["view_to"] = view.panels.windows.get(
            self.column, (None, None)
        )
        self._write(picture, view, table)

    def _draw_controls(self, picture: Picture, request: Request) -> None:
        names, known = request.names, self._known()
        pairs = {json.dumps(pair): " and ".join(pair) for pair in combinations(names, 2)}
        picture.texts |= {
            "chosen": fragment("chosen_variables", names),
            "addable": options(
                [name for name in known if name not in names], {"": "Choose a variable"}
            ),
            "columns": options(self.listed_columns()),
            "panels": options([], {"": "No panel", **pairs}),
        }
        panel = json.dumps(request.large) if request.large else ""
        picture.values |= {"add": "", "panel": panel, "column": self.column}
        picture.values["truth"] = dict(request.truths).get(self.column)
        picture.shown |= {
            "add": len(names) < len(known),
            "zoomed": bool(request.zooms),
            "column": True,
            "numbers": len(request.runs) > 1,
            **{label: label in self._slots() for label in LABELS},
        }

    def _write(self, picture: Picture, view: View, table: Any) -> None:
        request, first = view.request, view.triangles[0]
        large = request.large if request.large in first.regions else None
        levels = " and ".join(map(percent, sorted(request.coverages)))
        sentence = f"Contours hold {levels} of the mass. " + NOT_A_TENSION * bool(view.overlaps)
        if large:
            region = first.regions[large][0]
            whose = f" of {request.run_labels()[0]}" * (len(request.runs) > 1)
            sentence = (
                f"The {percent(request.coverages[0])} region{whose} has "
                f"{counted(len(region.pieces), 'piece')} and an area of {significant(region.size)}."
            )
            if large in view.overlaps:
                sentence += f" Overlap is {view.overlap_text(large)}, which is not a tension in σ."
        failures = dict.fromkeys(
            why for triangle in view.triangles for why in triangle.failures.values()
        )
        picture.shown |= {"whole": not large, "close_up": bool(large)}
        picture.texts |= {
            "sentence": sentence,
            "legend": fragment("run_legend", view.legend),
            "cautions": fragment("cautions", [*view.cautions, *list(failures)[:3]]),
            **({"table": fragment("result_table", table)} if table else {}),
        }
        picture.descriptions["triangle"] = (
            f"A triangle plot of {', '.join(request.names)}. {sentence}"
        )
        picture.descriptions["enlarged"] = f"{' and '.join(large or ())}. {sentence}"

    def facts(self) -> dict[str, float]:
        """Of the enlarged panel. `radius` is that of a circle with the region's area."""
        if (
            self._view is None
            or (large := self._view.request.large) not in self._view.triangles[0].regions
        ):
            return {}
        first = self._view.triangles[0]
        assert large is not None
        region, points = first.regions[large][0], first.samples.select(large).values
        within = first.densities[large].share_within(1.0, points, first.samples.weights)
        values = region.mass, region.size, math.sqrt(region.size / math.pi), within
        return dict(zip(self.fact_names, values, strict=True))

    def export(self, picture: Picture) -> Export:
        assert self._view is not None
        return self._view.export(picture)

    def assign(self, name: str, raw: object) -> None:
        state, column = self.state, self.column
        if name == "add":
            self._choose([*self._names(), state.parse(name, raw)])
        elif name == "panel":
            state.assign("large", raw or "[]")
        elif name == "truth":
            value = state.parse(name, raw)
            state.truths = state.truths | {column: () if value is None else (value,)}
        elif name in ("view_from", "view_to") and self._view:
            ends, value = (
                list(self._view.panels.windows.get(column, (0, 1))),
                state.parse(name, raw),
            )
            if value is not None:
                ends[name == "view_to"] = value
                if not _is_wide(*ends):
                    raise InputError("The view must start below where it ends.")
            self._zoom(column, None if value is None else (ends[0], ends[1]))
        elif name in RUN_MENUS and raw and state.file:
            files, place = self.wanted_files(), RUN_MENUS.index(name)
            chosen = state.parse(name, raw)
            if chosen in files:  # the two change places
                files[files.index(chosen)] = files[place]
            elif name == "file":
                self._start_afresh()
            files[place] = chosen
            state.show_runs(list(filter(None, files)))
        else:
            super().assign(name, raw)
            if name in ("example", "file"):
                self._start_afresh()
                state.restore(dict.fromkeys(LABELS, ""))

    def _choose(self, names: list[str]) -> None:
        if len(names) > MOST_VARIABLES:
            raise InputError(f"A triangle takes at most {MOST_VARIABLES} variables.")
        self.state.variables = tuple(dict.fromkeys(names))

    def _zoom(self, name: str, ends: tuple[float, float] | None) -> None:
        others = {key: value for key, value in self.state.zooms.items() if key != name}
        self.state.zooms = others | ({name: ends} if ends and _is_wide(*ends) else {})

    def _brush(self, view: View, plot: str, x0: float, y0: float, x1: float, y1: float) -> None:
        """A click enlarges a panel, and a drag zooms its variables wherever they appear."""
        key = view.request.large if plot == "enlarged" else view.panels.key_at(x0, y0)
        if key is None:
            return
        names = (key,) if isinstance(key, str) else key
        if (x0, y0) == (x1, y1):
            self.state.restore({"column": names[0], "large": names})
        for axis, (name, ends) in enumerate(zip(names, [(x0, x1), (y0, y1)], strict=False)):
            low, high = sorted(
                ends if plot == "enlarged" else (view.panels.value(key, axis, end) for end in ends)
            )
            if low < high:
                self._zoom(name, (low, high))

    def act(self, action: str, argument: str) -> None:
        names = self._names()
        if action in ("triangle", "enlarged") and self._view:
            self._brush(self._view, action, *numbers_in(argument, 4))
        elif action == "remove" and len(names) > 1:
            self._choose([name for name in names if name != argument])
        elif action == "earlier" and argument in names:
            index = names.index(argument)
            names.insert(index - 1 if index else len(names), names.pop(index))
            self._choose(names)
        elif action == "all":
            self._choose(self._known()[:MOST_VARIABLES])
        elif action == "unzoom":
            self.state.zooms = {}
        elif action != "remove":
            super().act(action, argument)


def _is_wide(low: float, high: float) -> bool:
    return math.isfinite(high - low) and high - low > max(1e-12 * abs(high), 1e-300)
