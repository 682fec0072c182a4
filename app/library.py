"""A visitor's loaded data. It outlives a page load, and no other visitor can reach it."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from hdrcore import InputError
from hdrcore.io.reading import AUTOMATIC, Reading
from hdrcore.preparation import check_bounds, check_period
from hdrcore.samples import Samples

from .settings import Settings

_MOST_RUNS = 60


@dataclass(frozen=True, eq=False)
class Run:
    """Samples, and the choices that made them. Draws passed from Python have no `reading`."""

    samples: Samples
    reading: Reading | None = None
    burn_in: float | None = None
    weights: str | None = AUTOMATIC

    @classmethod
    def read(cls, reading: Reading, burn_in: float | None = None) -> "Run":
        return cls(reading.samples(burn_in), reading, burn_in)

    def reread(self, **choices: Any) -> "Run":
        if self.reading is None:
            raise InputError("Weights and burn-in can be changed only for a whole file.")
        run, old = replace(self, **choices), self.samples
        fresh = self.reading.samples(run.burn_in, run.weights)
        return replace(run, samples=replace(fresh, bounds=old.bounds, periods=old.periods))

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

    @property
    def size(self) -> int:
        return self.samples.values.nbytes * (2 if self.reading else 1)


@dataclass(eq=False)
class Library:
    """`newest` names the runs that came last, which a page turns to when it next opens."""

    settings: Settings
    runs: dict[str, Run] = field(default_factory=dict)
    newest: tuple[str, ...] = ()
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    _open_pages: int = 0
    _left_at: float = 0.0

    _by_token: ClassVar[dict[str, "Library"]] = {}

    @classmethod
    def enter(cls, token: object, settings: Settings, shared: Sequence[Run]) -> "Library":
        """The library that the token opens, or a new one that holds the host's files."""
        library = cls._by_token.get(token) if isinstance(token, str) else None
        if library is None:
            library = cls(settings)
            library.add(shared)
            cls._by_token[library.token] = library
        library._open_pages += 1
        return library

    def leave(self) -> None:
        self._open_pages, self._left_at = self._open_pages - 1, time.monotonic()

    @classmethod
    def free_abandoned(cls) -> None:
        for token, library in list(cls._by_token.items()):
            absence = time.monotonic() - library._left_at
            if not library._open_pages and absence > library.settings.keep_seconds:
                del cls._by_token[token]

    def add(self, runs: Sequence[Run]) -> None:
        """A run takes the place of an earlier one of the same name."""
        named: dict[str, Run] = {}
        for run in runs:
            name = run.samples.title
            named[f"{name} ({len(named) + 1})" if name in named else name] = run
        if len(self.runs | named) > _MOST_RUNS:
            raise InputError(f"At most {_MOST_RUNS} runs can be open. Close some first.")
        self.runs |= named
        self.newest = tuple(named)
