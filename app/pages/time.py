"""A decoder's output through time, and the episodes in which it fails."""

import io
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from bokeh.plotting import figure

from hdrcore import examples
from hdrcore.io.variables import Stored
from hdrcore.recordings.arrangement import NONE
from hdrcore.recordings.frames import STATUSES
from hdrcore.recordings.recording import Recording
from hdrcore.recordings.trace import Trace, episode_table

from ..controls.menus import draw_file_menu, options
from ..controls.templates import fragment
from ..data.loaded import Decoding
from ..export import scripts
from ..export.bundle import Drawing, Export
from ..page import Page
from ..picture import Picture
from ..plots import one_frame, style, timeline
from ..plots.densities import Window
from ..state.base import numbers_in
from ..state.playhead import Playhead
from ..state.shared import LEVELS
from ..state.time import TimeState
from ..wording import counted, fixed, percent, significant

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
    _playhead: Playhead | None = None
    _found: Findings | None = None

    @staticmethod
    def figures() -> dict[str, figure]:
        return timeline.timeline_plots() | one_frame.frame_plots()

    def _decoding(self) -> Decoding | None:
        loaded = self.workspace.library.decodings
        return loaded.get(self.state.file) if self.state.file else _example(self.state.example)

    def draw(self, picture: Picture) -> None:
        state, decoding = self.state, self._decoding()
        missing = [] if decoding else [state.file]
        picture.values = state.values()
        draw_file_menu(picture, self.workspace.library.decodings, missing, state.file)
        picture.shown |= {"example": not state.file, "loaded": bool(state.file)}
        if decoding is None:
            return
        job = decoding, state.choice(), state.fraction
        trace = self.jobs.latest("recording", job, partial(Decoding.open, *job), "Opening")
        if trace is None:
            self._playhead = None
            return
        asked = trace, state.threshold, state.shortest, state.order
        found = self.jobs.latest("episodes", asked, partial(_findings, *asked), "Measuring frames")
        self._found = found = found if found and found.trace is trace else None
        playhead = self._playhead = Playhead(state, trace, found.episodes if found else ())
        window = playhead.window
        view = trace, window, bool(found) or timeline.is_quick(trace, window)
        if part := self.jobs.latest(
            "timeline", view, partial(timeline.draw_timeline, *view[:2]), "Drawing"
        ):
            picture.add(part)
        self._draw_choices(picture, trace.recording, window)
        self._draw_frame(picture, playhead)
        self._draw_findings(picture, playhead)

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

    def _draw_frame(self, picture: Picture, playhead: Playhead) -> None:
        trace, recording, frame = playhead.trace, playhead.trace.recording, playhead.frame
        one_frame.draw_frame(picture, recording, frame, trace.coverage)
        found, time = trace.measure(frame), recording.time[frame]
        text = f"Frame {frame:,} at {time:.8g}: "
        if len(recording.stacks) == 2:
            text += f"overlap {fixed(found['overlap'], 3)}, KL {fixed(found['kl'], 2)}. "
        else:
            text += f"size {significant(found['sizes'][0])}. "
        text += _EXPLAINED.get(STATUSES[found["status"]], "")
        picture.values["frame"], picture.texts["frame"] = frame, text
        first, stop = recording.time.searchsorted(playhead.window).tolist()
        picture.limits["frame"] = min(first, frame), max(stop - 1, frame, first + 1)
        picture.sources["cursor"] = {"x": [(time + recording.ends[frame]) / 2]}
        picture.descriptions |= dict.fromkeys(("curves", "first_map", "second_map"), text)

    def _draw_findings(self, picture: Picture, playhead: Playhead) -> None:
        found, state, (start, end) = self._found, self.state, playhead.window
        picture.sources["limit"] = {"y": [state.threshold]}
        if found is None:
            picture.texts |= {"sentence": "Measuring every frame…", "episodes": "", "statuses": ""}
            return
        episodes, current = found.episodes, playhead.episode
        shaded = episodes[(episodes["end"] > start) & (episodes["start"] < end)][:_MOST_SHADED]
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

    def act(self, action: str, argument: str) -> None:
        if action == "close":
            self.workspace.library.decodings.pop(self.state.file, None)
            self.state.store("file", "")
        elif action == "reset":
            self.state.load({"file": self.state.file})
        elif self._playhead is None:
            super().act(action, argument)
        elif action in (*timeline.STACKS, "overlap", "measure"):
            self._playhead.brush(*sorted(numbers_in(argument, 4)[::2]))
        elif action == "step":
            self._playhead.step(int(numbers_in(argument, 1)[0]))
        elif action == "zoom":
            self._playhead.zoom(abs(numbers_in(argument, 1)[0]))
        elif action in ("episode", "episode_by"):
            self._playhead.go_to_episode(int(numbers_in(argument, 1)[0]), action == "episode_by")
        else:
            super().act(action, argument)

    def _drawing(self, picture: Picture, recording: Recording) -> Drawing:
        assert self._playhead is not None
        playhead, is_pair = self._playhead, len(recording.stacks) == 2
        heights = {"first": 0.15, "second": 0.15, "overlap": 0.1} if is_pair else {"first": 0.25}
        heights["measure"] = 0.12
        if len(recording.axes) == 1:
            heights |= {"curves": 0.16, "masks": 0.1} if is_pair else {"curves": 0.2}
        legend = {
            f"{letter}: {stack.name}": colour
            for letter, stack, colour in zip("AB", recording.stacks, style.RUNS, strict=False)
        }
        if recording.true_position is not None:
            legend["true position"] = style.BOTH
        title = f"{percent(self.state.fraction)} regions"
        if playhead.episode >= 0:
            episode = playhead.episodes[playhead.episode]
            title += (
                f"; the episode from {episode['start']:.8g} to {episode['end']:.8g} "
                f"has a mean overlap of {fixed(episode['mean'], 2)}"
            )
        captions = {"curves": picture.texts["frame"]}
        return Drawing(
            self.figures, picture, heights, legend, title, captions, is_legend_above=True
        )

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
        table = partial(
            episode_table, found.episodes, [_sentence(found, state.threshold), *recording.notes]
        )
        return Export(
            "episodes",
            self._drawing(picture, recording),
            table,
            lambda: code,
            {"frames": partial(_frames_csv, found.trace)},
        )
