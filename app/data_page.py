"""What the pages on draws share: the choice of a loaded run, and the card that describes it."""

import math
from functools import partial
from typing import Any, TypeVar

from markupsafe import Markup

from hdrcore import InputError
from hdrcore.draws import UNBOUNDED
from hdrcore.io.reading import AUTOMATIC
from hdrcore.samples import Samples

from .controls.menus import draw_file_menu, options
from .controls.templates import fragment
from .data.loaded import Run
from .page import Page
from .picture import Picture
from .plots.traces import trace_lines
from .state.base import quoted
from .state.data import DataState
from .state.overlap import OverlapState
from .state.regions import RegionsState
from .state.shared import peak_values, peaks
from .state.source import Source, SourceState

D = TypeVar("D", bound=DataState)


def _facts(samples: Samples, column: str) -> Markup:
    traces = trace_lines(samples.by_chain(column))
    return fragment("run_facts", samples, column, samples.diagnostics(column), traces)


def column_source(run: Run, column: str) -> Source:
    samples = run.samples
    label = f"{column} in {samples.title}"
    return Source((run, column), label, lambda: samples[column], samples.options(column), run=run)


class DataPage(Page[D]):
    shows = Run

    @property
    def run(self) -> Run | None:
        return self.workspace.library.runs.get(self.state.file)

    def listed_columns(self) -> list[str]:
        return self.run.samples.names if self.run else [""]

    @property
    def column(self) -> str:
        """The chosen variable, or the first if none of that name is listed."""
        names = self.listed_columns()
        return self.state.column if self.state.column in names else names[0]

    def wanted_files(self) -> list[str]:
        return [self.state.file]

    def picture(self) -> Picture:
        picture = super().picture()
        self._draw_card(picture)
        return picture

    def _draw_card(self, picture: Picture) -> None:
        run, runs, column = self.run, self.workspace.library.runs, self.column
        missing = [name for name in self.wanted_files() if name and name not in runs]
        draw_file_menu(picture, runs, missing, self.state.file)
        picture.shown |= {"card": bool(run), "preset": not self.state.file}
        if run is None:
            return
        samples, reading = run.samples, run.reading
        facts = self.jobs.current(
            "facts", (run, column), partial(_facts, samples, column), "Checking"
        )
        weighable = [*reading.aside, *reading.variables] if reading else []
        low, high = (
            end if math.isfinite(end) else None for end in samples.bounds.get(column, UNBOUNDED)
        )
        picture.texts |= {
            "columns": options(self.listed_columns()),
            "weight_columns": options(weighable, {"": "None"}),
            "text_columns": options(samples.groups, {"": "Choose a column"}),
            **({"facts": facts} if facts else {}),
        }
        picture.values |= {
            "column": column,
            "weights": samples.weight_column or "",
            "burn_in": run.burn_in,
            "low": low,
            "high": high,
            "period": samples.periods.get(column),
            "split": "",
        }
        picture.shown |= {
            "weights": bool(reading),
            "burn_in": bool(reading),
            "split": bool(samples.groups),
        }

    def assign(self, name: str, raw: object) -> None:
        if name not in DataState.corrections:
            super().assign(name, raw)
            return
        value, run, library, file = (
            self.state.parse(name, raw),
            self.run,
            self.workspace.library,
            self.state.file,
        )
        if run is None:
            raise InputError(f"{quoted(name)} applies to a loaded file.")
        if name == "split":
            self.jobs.once("Splitting", partial(run.split, value), self._show_groups)
        elif name in ("weights", "burn_in"):
            choice = {name: None if value in ("", AUTOMATIC) else value}
            self.jobs.once(
                "Reading", partial(run.reread, **choice), partial(library.update, file, run)
            )
        else:
            low, high = run.samples.bounds.get(self.column, UNBOUNDED)
            space = {
                "low": low,
                "high": high,
                "period": run.samples.periods.get(self.column),
                name: value,
            }
            library.runs[file] = run.with_space(
                self.column, (space["low"], space["high"]), space["period"]
            )

    def _show_groups(self, groups: list[Run]) -> None:
        self.workspace.add(groups)
        self.turn_to_new_data()

    def recover(self, last_complete: dict[str, Any]) -> None:
        """Stay on a new file whose variable failed, so that its others can be chosen."""
        if last_complete.get("file") == self.state.file:
            super().recover(last_complete)

    def act(self, action: str, argument: str) -> None:
        library = self.workspace.library
        if action == "close":
            library.runs.pop(self.state.file, None)
            self.state.file = next(reversed(library.runs), "")
        elif action == "borrow" and isinstance(self.state, SourceState):
            first = {
                "family": "mixture",
                **peak_values("m", *peaks(self.workspace.state(OverlapState), "a")),
            }
            self.state.restore(
                first
                if argument == "overlap"
                else self.workspace.state(RegionsState).family_values()
            )
        elif action == "reset":
            kept = {"file": self.state.file, "column": self.state.column}
            self.state.reset()
            self.state.restore(kept)
        else:
            super().act(action, argument)
