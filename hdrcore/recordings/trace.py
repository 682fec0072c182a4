"""A recording's measures over time, and its episodes of low overlap."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

import numpy as np

from ..checks import Floats, Ints, check_coverage
from ..errors import InputError
from ..progress import tracked
from ..report.tables import Table
from .frames import FRAME, STATUSES, UNDEFINED, assess
from .recording import Recording

_CHUNK_VALUES = 3 * 2**17  # under the size at which a chunk would start threads of its own
EPISODE = np.dtype(
    [(name, "f8") for name in ("start", "end", "duration", "lowest", "mean")] + [("frame", "i8")]
)
PENDING = -1


class Trace:
    """`frames` has one FRAME record a frame; its status is PENDING until `fill` reaches it."""

    def __init__(self, recording: Recording, coverage: float = 0.95) -> None:
        self.recording, self.coverage = recording, check_coverage(coverage)
        self.frames = np.full(
            len(recording), np.array((np.nan, np.nan, np.nan, 0, PENDING, -1), FRAME)
        )
        self._stride = max(1, _CHUNK_VALUES // len(recording.cells.sizes))

    def _fill_chunk(self, start: int) -> None:
        recording, stop = self.recording, min(start + self._stride, len(self.recording))
        stacks, placeless = recording.read(start, stop)
        found = assess(
            *stacks,
            coverage=self.coverage,
            sizes=recording.cells.sizes,
            places=recording.places(start, stop),
        )
        found["no_position"] = placeless
        self.frames[start:stop] = found

    def fill(self, start: int = 0, stop: int | None = None) -> "Trace":
        """Measure what is pending in a range of frames, a chunk at a time on two cores."""
        starts = range(
            start - start % self._stride,
            len(self.recording) if stop is None else stop,
            self._stride,
        )
        pending = [start for start in starts if self.frames["status"][start] == PENDING]
        pool = ThreadPoolExecutor(2)
        try:
            for chunk in tracked([pool.submit(self._fill_chunk, start) for start in pending]):
                chunk.result()
        finally:
            pool.shutdown(cancel_futures=True)
        return self

    def measure(self, frame: int) -> Any:
        """One frame's record, whether or not it has been reached."""
        if self.frames["status"][frame] != PENDING:
            return self.frames[frame]
        stacks = self.recording.read(frame, frame + 1)[0]
        return assess(*stacks, coverage=self.coverage, sizes=self.recording.cells.sizes)[0]

    def worst_near(self, time: float, reach: float) -> int:
        """The worst frame within `reach` of a time, or else the last one before it."""
        worst = self.worst_frames(np.array([time - reach, time + reach]))[0][0]
        return int(worst if worst >= 0 else self.recording.time.searchsorted(time) - 1)

    def worst_frames(self, times: Floats) -> tuple[Ints, Floats]:
        """Between each two times, the frame of lowest overlap (-1 for none), and the highest KL.

        With one stack, the worst frame is the one with the largest region.
        """
        time, ends = self.recording.time, self.recording.ends
        # A stretch with no frame of its own shows the frame that is then running.
        starts, stops = time.searchsorted(times[:-1]), time.searchsorted(times[1:])
        running = (starts == stops) & (starts > 0) & (ends[starts - 1] > times[:-1])
        starts = starts - running
        worst, highest = np.full(len(starts), -1), np.full(len(starts), np.nan)
        for index in np.flatnonzero(stops > starts):
            part = self.frames[starts[index] : stops[index]]
            badness = -part["overlap"] if len(self.recording.stacks) == 2 else part["sizes"][:, 0]
            worst[index] = starts[index] + np.fmax(badness, -np.inf).argmax()
            highest[index] = np.fmax.reduce(part["kl"])
        return worst, highest

    def episodes(self, threshold: float = 0.3, shortest: float = 0.0, order: str = "start") -> Any:
        """EPISODE records of the unbroken runs of overlap under `threshold` that last long enough.

        An undefined frame or a gap in time ends one. `frame` has the lowest overlap, and then the
        highest KL. `order` is "start", or the worst first by "duration", "lowest" or "mean".
        """
        if order not in ("start", "duration", "lowest", "mean"):
            raise InputError(f"Episodes cannot be ordered by {order!r}.")
        time, ends, overlap = self.recording.time, self.recording.ends, self.frames["overlap"]
        low = overlap < threshold - 1e-12
        continues = np.append(False, low[1:] & low[:-1] & (ends[:-1] >= time[1:]))
        starts, lasts = (
            np.flatnonzero(low & ~continues),
            np.flatnonzero(low & ~np.append(continues[1:], False)),
        )
        found = np.zeros(len(starts), EPISODE)
        if len(starts):
            found["start"], found["end"] = time[starts], ends[lasts]
            found["duration"] = found["end"] - found["start"]
            found["lowest"] = np.minimum.reduceat(np.where(low, overlap, 1), starts)
            found["mean"] = np.add.reduceat(np.where(low, overlap, 0), starts) / (
                lasts - starts + 1
            )
            owner = np.cumsum(low & ~continues) - 1
            at_lowest = np.flatnonzero(low & (overlap == found["lowest"][owner]))
            at_lowest = at_lowest[np.argsort(-self.frames["kl"][at_lowest], kind="stable")]
            found["frame"] = at_lowest[np.unique(owner[at_lowest], return_index=True)[1]]
        found = found[found["duration"] >= shortest * (1 - 1e-6)]
        key = -found["duration"] if order == "duration" else found[order]
        return found[np.lexsort((-found["duration"], key))]  # among equals, the longer is worse

    def overview(self) -> dict[str, float]:
        frames = self.frames
        defined, judged = frames["status"] != UNDEFINED, frames["holds"] >= 0

        def mean(values: Floats, where: Any) -> float:
            return float(values[where].mean()) if where.any() else math.nan

        return {
            "frames": len(frames),
            "mean_overlap": mean(frames["overlap"], defined),
            "mean_size": mean(frames["sizes"][:, 0], defined),
            "holds_true_position": mean(frames["holds"], judged),
            "mass_with_no_position": float(frames["no_position"].mean()),
            **{
                status: int((frames["status"] == code).sum())
                for code, status in enumerate(STATUSES)
            },
        }

    def write_csv(self, stream: IO[bytes]) -> None:
        """One row a frame. An undefined measure is an empty cell."""
        import pyarrow as pa
        from pyarrow import csv

        frames, is_pair = self.frames, len(self.recording.stacks) == 2
        first, second = frames["sizes"].T
        columns = {"time": self.recording.time, "overlap": frames["overlap"], "kl": frames["kl"]}
        columns |= (
            {"size_prediction": first, "size_likelihood": second} if is_pair else {"size": first}
        )
        table = pa.table(
            {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
        )
        table = table.append_column(
            "status", pa.DictionaryArray.from_arrays(frames["status"].copy(), STATUSES)
        )
        if frames["no_position"].any():
            table = table.append_column("mass_with_no_position", pa.array(frames["no_position"]))
        stream.write(",".join(table.column_names).encode() + b"\n")
        csv.write_csv(table, stream, csv.WriteOptions(include_header=False, quoting_style="none"))


def episode_table(episodes: Any, notes: list[str]) -> Table:
    headings = ["Start", "End", "Duration", "Lowest overlap", "Mean overlap", "Worst frame"]
    decimals = max(0, 1 - math.floor(math.log10(episodes["duration"].min(initial=100) or 1)))
    rows = [
        [*(f"{time:.{decimals}f}" for time in times), f"{lowest:.3f}", f"{mean:.3f}", frame]
        for *times, lowest, mean, frame in episodes.tolist()
    ]
    return Table(
        headings,
        rows,
        notes,
        [dict(zip(EPISODE.names or (), row, strict=True)) for row in episodes.tolist()],
    )
