"""Which stretch and frame of a recording are on show, and the ways to move them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hdrcore.recordings.trace import Trace

from .time import TimeState

_FIRST_WINDOW = 2_000_000  # cells
_FEWEST_FRAMES_SHOWN = 40
_CLICK_REACH = 1 / 600  # of the window


@dataclass(frozen=True)
class Playhead:
    """`episodes` are in the order listed, and empty until every frame has been measured."""

    state: TimeState
    trace: Trace
    episodes: Any

    @property
    def window(self) -> tuple[float, float]:
        """A long recording opens on its start, which can be shown before the rest is measured."""
        state, recording = self.state, self.trace.recording
        time, ends = recording.time, recording.ends
        opening = min(len(recording), max(_FIRST_WINDOW // len(recording.cells.sizes), 100))
        start = time[0] if state.start is None else min(max(state.start, time[0]), time[-1])
        end = ends[opening - 1] if state.end is None else min(state.end, ends[-1])
        return float(start), float(max(end, start + ends[-1] - time[-1]))

    @property
    def frame(self) -> int:
        """Until one is chosen, the worst frame of the first episode listed."""
        if self.state.frame is None:
            return int(self.episodes["frame"][0]) if len(self.episodes) else 0
        return min(self.state.frame, len(self.trace.recording) - 1)

    @property
    def episode(self) -> int:
        """The place in the list of the one that the frame is in, or -1."""
        time = self.trace.recording.time[self.frame]
        holding = (self.episodes["start"] <= time) & (time < self.episodes["end"])
        return int(next(iter(np.flatnonzero(holding)), -1))

    def _look_at(self, middle: float, span: float) -> None:
        first, last = self.trace.recording.time[0], self.trace.recording.ends[-1]
        start = max(min(middle - span / 2, last - span), first)
        self.state.restore({"start": float(start), "end": float(min(start + span, last))})

    def _go_to(self, frame: int) -> None:
        (start, end), recording = self.window, self.trace.recording
        self.state.frame = frame = min(max(frame, 0), len(recording) - 1)
        if not start <= recording.time[frame] < end:
            self._look_at(recording.time[frame], end - start)

    def brush(self, low: float, high: float) -> None:
        """A drag zooms, and a click goes to the worst frame under the pointer."""
        start, end = self.window
        if low < high:
            self._look_at((low + high) / 2, high - low)
        else:
            self._go_to(self.trace.worst_near(low, (end - start) * _CLICK_REACH))

    def step(self, frames: int) -> None:
        self._go_to((self.frame + frames) % len(self.trace.recording))

    def zoom(self, factor: float) -> None:
        (start, end), cursor = self.window, self.trace.recording.time[self.frame]
        middle = cursor if start <= cursor < end else (start + end) / 2
        self._look_at(middle, (end - start) * factor)

    def go_to_episode(self, number: int, from_here: bool) -> None:
        """It takes up about a fifth of the view."""
        if count := len(self.episodes):
            episode = self.episodes[(number + from_here * self.episode) % count]
            frame, recording = int(episode["frame"]), self.trace.recording
            least = _FEWEST_FRAMES_SHOWN * (recording.ends[frame] - recording.time[frame])
            self.state.frame = frame
            middle = (episode["start"] + episode["end"]) / 2
            self._look_at(middle, max(5 * episode["duration"], least))
