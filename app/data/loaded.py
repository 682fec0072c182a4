"""What files become once they are read: runs of draws, and a decoder's stacks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from hdrcore import InputError
from hdrcore.estimation import check_method
from hdrcore.estimators.method import Method
from hdrcore.io.files import read_runs
from hdrcore.io.limits import LOCAL, Limits
from hdrcore.io.reading import AUTOMATIC, Reading
from hdrcore.io.recordings import is_recording, open_files
from hdrcore.io.variables import Stored
from hdrcore.preparation import check_bounds, check_period
from hdrcore.recordings.arrangement import Choice, arrange
from hdrcore.recordings.trace import Trace
from hdrcore.samples import Samples
from hdrcore.triangles import Marginals


@dataclass(frozen=True, eq=False)
class Run:
    """Samples, and the choices that made them. Draws passed from Python have no `reading`."""

    samples: Samples
    reading: Reading | None = None
    burn_in: float | None = None
    weights: str | None = AUTOMATIC
    code: str = "...  # the draws that were passed to explore"  # Python that gives the samples
    _marginals: dict[Method | None, Marginals] = field(default_factory=dict, init=False)

    @classmethod
    def read(
        cls, reading: Reading, burn_in: float | None = None, weights: str | None = AUTOMATIC
    ) -> "Run":
        samples = reading.samples(burn_in, weights)
        choices = f"burn_in={burn_in}, weights={samples.weight_column!r}"
        code = f"h.read_samples(*{reading.files}, {choices})"
        return cls(samples, reading, burn_in, weights, code)

    def reread(self, **choices: Any) -> "Run":
        if self.reading is None:
            raise InputError("Weights and burn-in can be changed only for a whole file.")
        choices = {"burn_in": self.burn_in, "weights": self.weights, **choices}
        run = Run.read(self.reading, **choices)
        old = self.samples
        return replace(run, samples=replace(run.samples, bounds=old.bounds, periods=old.periods))

    def split(self, by: str) -> list["Run"]:
        groups = self.samples.split(by).items()
        return [Run(group, code=f"{self.code}.split({by!r})[{level!r}]") for level, group in groups]

    def marginals(self, method: Method | None) -> Marginals:
        """Those of the default and the last few methods are kept, so restyling never refits."""
        found = self._marginals.pop(method, None) or Marginals(self.samples, check_method(method))
        self._marginals[method] = found
        for old in [one for one in list(self._marginals) if one is not None][:-3]:
            self._marginals.pop(old, None)
        return found

    def with_space(self, name: str, bounds: Any, period: float | None) -> "Run":
        samples, (low, high) = self.samples, check_bounds(bounds)
        lowest, highest = np.nanmin(samples[name]), np.nanmax(samples[name])
        if lowest < low or highest > high:
            raise InputError(
                f"The bounds must take in the draws, which run from {lowest:.6g} to {highest:.6g}."
            )
        periods = {**samples.periods, name: check_period(period)}
        changed = replace(
            samples,
            bounds={**samples.bounds, name: (low, high)},
            periods={key: value for key, value in periods.items() if value},
        )
        return replace(self, samples=changed)


@dataclass(frozen=True, eq=False)
class Decoding:
    """A decoder's open files. `code` starts the call that reads them; `keeps` is their folder."""

    title: str
    variables: Mapping[str, Stored]
    code: str
    keeps: object = None

    def open(self, choice: Choice, coverage: float = 0.95) -> Trace:
        """The first frame is measured now, so that bad stacks are refused at once."""
        return Trace(arrange(self.title, self.variables, choice), coverage).fill(0, 1)


Loaded = Run | Decoding


def load(
    paths: Sequence[Path],
    limits: Limits = LOCAL,
    as_recording: bool = False,
    burn_in: float | None = None,
    keeps: object = None,
) -> list[Loaded]:
    if not (as_recording or is_recording(paths, limits)):
        return [Run.read(reading, burn_in) for reading in read_runs(paths, limits)]
    names = tuple(path.name for path in paths)
    decoding = Decoding(
        " and ".join(names), open_files(paths, limits), f"h.read_recording(*{names}", keeps
    )
    decoding.open(Choice())
    return [decoding]


def page_for(loaded: Sequence[Loaded]) -> str:
    return "" if not loaded else "time" if isinstance(loaded[0], Decoding) else "samples"
