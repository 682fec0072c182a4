"""A decoder's output through time, and the episodes in which it fails."""

import io
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from bokeh.plotting import figure

from hdrcore import examples
from hdrcore.io.variables import Stored
from hdrcore.recordings.arrangement import NONE
from hdrcore.recordings.frames import STATUSES
from hdrcore.recordings.recording import Recording
from hdrcore.recordings.trace import Trace, episode_table

from ..controls.templates import fragment
from ..data.loaded import Decoding
from ..data_page import draw_file_menu, options
from ..export import scripts
from ..export.bundle import Drawing, Export
from ..page import Page
from ..picture import Picture
from ..plots import one_frame, timeline
from ..plots.densities import Window
from ..state.base import numbers_in
from ..state.shared import LEVELS
from ..state.time import TimeState
from ..wording import counted, fixed, percent, significant

_FIRST_WINDOW = 2_000_000  # cells
_MOST_LISTED, _MOST_SHADED = 40, 2_000
_EXPLAINED = {
    "undefined": "Undefined: a stack has no mass here, so this frame is never flagged.",
    "uninformative": "Uninformative: the likelihood is flat, so it cannot disagree.",
    "infinite_kl": "KL is infinite: the likelihood rules out some of the prediction.",
}


@cache
def _example(name: str) -> Decoding:
    variables = {key: Stored.in_memory(array) for key, array in examples.recording(name).items()}
    return Decoding(
        f"the simulated {name}", variables, f"h.read_recording(examples.recording({name!r})"
    )


@dataclass(frozen=True, eq=False)
class Findings:
    trace: Trace
    episodes: Any
    overview: dict[str, float]


def _findings(trace: Trace, threshold: float, shortest: float, order: str) -> Findings:
    return Findings(trace, trace.fill().episodes(threshold, shortest, order), trace.overview())


def _sentence(found: Findings, threshold: float) -> str:
    facts, trace = found.overview, found.trace
    if len(trace.recording.stacks) == 2:
        episodes = counted(len(found.episodes), "episode")
        mean = fixed(facts["mean_overlap"], 3)
        text = f"Mean overlap is {mean}, with {episodes} under {threshold:g}."
    else:
        text = f"The region's mean size is {significant(facts['mean_size'])}."
    if facts["holds_true_position"] >= 0:
        held = percent(facts["holds_true_position"])
        text += f" The {percent(trace.coverage)} region holds the true position {held} of the time."
    if facts["mass_with_no_position"]:
        text += f" {percent(facts['mass_with_no_position'])} of the mass has no position."
    return text


def _frames_csv(trace: Trace) -> str:
    trace.write_csv(content := io.BytesIO())
    return content.getvalue().decode()


class TimePage(Page[TimeState]):
    path, title, template = "time", "Time", "time.html"
    state_class, shows = TimeState, Decoding
    template_context = {"levels": LEVELS}
    extra_exports = {"frames": "Every frame"}
    _trace: Trace | None = None
    _found: Findings | None = None

    @staticmethod
    def figures() -> dict[str, figure]:
        return timeline.timeline_plots() | one_frame.frame_plots()

    def _decoding(self) -> Decoding | None:
        loaded = self.workspace.library.decodings
        return loaded.get(self.state.file) if self.state.file else _example(self.state.example)

    def _window(self, recording: Recording) -> Window:
        """A long recording opens on its start, which can be shown before the rest is measured."""
        first, last = float(recording.time[0]), float(recording.ends[-1])
        opening = min(len(recording), max(_FIRST_WINDOW // len(recording.cells.sizes), 100))
        start = (
            first
            if self.state.start is None
            else min(max(self.state.start, first), recording.time[-1])
        )
        end = (
            float(recording.ends[opening - 1])
            if self.state.end is None
            else min(self.state.end, last)
        )
        shortest = float(recording.ends[-1] - recording.time[-1])
        return float(start), max(end, start + shortest)

    def _frame(self) -> int:
        """Until one is chosen, the worst frame of the first episode listed."""
        assert self._trace is not None
        if self.state.frame is None:
            return (
                int(self._found.episodes["frame"][0])
                if self._found and len(self._found.episodes)
                else 0
            )
        return min(self.state.frame, len(self._trace.recording) - 1)

    def draw(self, picture: Picture) -> None:
        state, decoding = self.state, self._decoding()
        missing = [] if decoding else [state.file]
        picture.values = state.values()
        draw_file_menu(picture, self.workspace.library.decodings, missing, state.file)
        picture.shown |= {"example": not state.file, "loaded": bool(state.file)}
        if decoding is None:
            return
        job = decoding, state.choice(), state.fraction
        trace = self._trace = self.jobs.latest(
            "recording", job, partial(Decoding.open, *job), "Opening"
        )
        if trace is None:
            return
        asked = trace, state.threshold, state.shortest, state.order
        found = self.jobs.latest("episodes", asked, partial(_findings, *asked), "Measuring frames")
        self._found = found = found if found and found.trace is trace else None
        window = self._window(trace.recording)
        view = trace, window, bool(found) or timeline.is_quick(trace, window)
        if part := self.jobs.latest(
            "timeline", view, partial(timeline.draw_timeline, *view[:2]), "Drawing"
        ):
            picture.add(part)
        self._draw_choices(picture, trace.recording, window)
        self._draw_frame(picture, trace, window)
        self._draw_findings(picture, window)

    def _draw_choices(self, picture: Picture, recording: Recording, window: Window) -> None:
        names = [stack.name for stack in recording.stacks]
        picture.texts |= {
            "stacks": options(recording.choices["stacks"], {"": "Automatic", NONE: "None"}),
            "states": options(recording.choices["states"], {"": "All, summed"}),
            "notes": fragment("paragraphs", recording.notes),
            "legend": fragment("stack_legend", names, recording.true_position is not None),
        }
        picture.values |= {"start": window[0], "end": window[1]}
        picture.shown |= {
            "pair": len(names) == 2,
            "discrete_state": bool(recording.choices["states"]),
        }

    def _draw_frame(self, picture: Picture, trace: Trace, window: Window) -> None:
        recording, frame = trace.recording, self._frame()
        one_frame.draw_frame(picture, recording, frame, trace.coverage)
        found, time = trace.measure(frame), recording.time[frame]
        text = f"Frame {frame:,} at {time:.8g}: "
        if len(recording.stacks) == 2:
            text += f"overlap {fixed(found['overlap'], 3)}, KL {fixed(found['kl'], 2)}. "
        else:
            text += f"size {significant(found['sizes'][0])}. "
        text += _EXPLAINED.get(STATUSES[found["status"]], "")
        picture.values["frame"], picture.texts["frame"] = frame, text
        first, stop = recording.time.searchsorted(window).tolist()
        picture.limits["frame"] = min(first, frame), max(stop - 1, frame, first + 1)
        picture.sources["cursor"] = {"x": [(time + recording.ends[frame]) / 2]}
        picture.descriptions |= dict.fromkeys(("curves", "first_map", "second_map"), text)

    def _draw_findings(self, picture: Picture, window: Window) -> None:
        found, state = self._found, self.state
        picture.sources["limit"] = {"y": [state.threshold]}
        if found is None:
            picture.texts |= {"sentence": "Measuring every frame…", "episodes": "", "statuses": ""}
            return
        episodes, current = found.episodes, self._episode_at_frame()
        shaded = episodes[(episodes["end"] > window[0]) & (episodes["start"] < window[1])][
            :_MOST_SHADED
        ]
        first = max(current, 0) // _MOST_LISTED * _MOST_LISTED
        counts = (
            f"{found.overview[s]:,} {s.replace('_kl', ' KL')}"
            for s in STATUSES
            if found.overview[s]
        )
        picture.sources["episodes"] = {"left": shaded["start"], "right": shaded["end"]}
        picture.texts |= {
            "sentence": _sentence(found, state.threshold),
            "statuses": f"Frames: {', '.join(counts)}.",
            "episodes": fragment(
                "episode_rows", episodes[first : first + _MOST_LISTED].tolist(), first, current
            ),
        }

    def _episode_at_frame(self) -> int:
        """Its place in the list, or -1."""
        assert self._found is not None
        time, episodes = self._found.trace.recording.time[self._frame()], self._found.episodes
        return int(
            next(iter(np.flatnonzero((episodes["start"] <= time) & (time < episodes["end"]))), -1)
        )

    def _look_at(self, middle: float, span: float) -> None:
        assert self._trace is not None
        first, last = self._trace.recording.time[0], self._trace.recording.ends[-1]
        start = max(min(middle - span / 2, last - span), first)
        self.state.restore({"start": float(start), "end": float(min(start + span, last))})

    def _go_to(self, frame: int, recording: Recording) -> None:
        (start, end), frame = self._window(recording), min(max(frame, 0), len(recording) - 1)
        self.state.frame = frame
        if not start <= recording.time[frame] < end:
            self._look_at(recording.time[frame], end - start)

    def act(self, action: str, argument: str) -> None:
        if action == "close":
            self.workspace.library.decodings.pop(self.state.file, None)
            self.state.store("file", "")
        elif action == "reset":
            self.state.load({"file": self.state.file})
        elif self._trace is None:
            super().act(action, argument)
        else:
            self._move(action, argument, self._trace.recording)

    def _move(self, action: str, argument: str, recording: Recording) -> None:
        start, end = self._window(recording)
        if action in (*timeline.STACKS, "overlap", "measure"):
            low, high = sorted(numbers_in(argument, 4)[::2])
            if low < high:
                self._look_at((low + high) / 2, high - low)
            else:
                self._go_to(self._trace.worst_near(low, (end - start) / 600), recording)  # type: ignore[union-attr]
        elif action == "step":
            self._go_to(
                (self._frame() + int(numbers_in(argument, 1)[0])) % len(recording), recording
            )
        elif action == "zoom":
            cursor, factor = recording.time[self._frame()], abs(numbers_in(argument, 1)[0])
            self._look_at(
                cursor if start <= cursor < end else (start + end) / 2, (end - start) * factor
            )
        elif action in ("episode", "episode_by") and self._found and len(self._found.episodes):
            episodes, number = self._found.episodes, int(numbers_in(argument, 1)[0])
            episode = episodes[
                (number + (action == "episode_by") * self._episode_at_frame()) % len(episodes)
            ]
            self._go_to(int(episode["frame"]), recording)
        elif action not in ("episode", "episode_by"):
            super().act(action, argument)

    def export(self, picture: Picture) -> Export:
        state, found, decoding = self.state, self._found, self._decoding()
        assert found is not None and decoding is not None
        recording, choice = found.trace.recording, state.choice()
        code = scripts.script(
            f"recording = {decoding.code}, **{vars(choice)})",
            f"trace = h.trace(recording, {state.fraction})",
            "print(trace.overview())",
            f"print(trace.episodes({state.threshold}, {state.shortest}, {state.order!r}).tolist())",
        )
        heights = (
            {"first": 0.16, "second": 0.16, "overlap": 0.12}
            if len(recording.stacks) == 2
            else {"first": 0.25}
        )
        title = (
            " over ".join(stack.name for stack in recording.stacks)
            + f", {percent(state.fraction)} regions"
        )
        drawing = Drawing(self.figures, picture, heights | {"measure": 0.12}, title=title)
        table = partial(
            episode_table, found.episodes, [_sentence(found, state.threshold), *recording.notes]
        )
        return Export(
            "episodes", drawing, table, lambda: code, {"frames": partial(_frames_csv, found.trace)}
        )
