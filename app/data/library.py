"""A visitor's loaded data. It outlives a page load, and no other visitor can reach it."""

import gc
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from hdrcore import InputError

from ..settings import Settings
from .capacity import LEDGER
from .loaded import Decoding, Loaded, Run

_MOST_OPEN = 60

Arrivals = dict[type[Loaded], tuple[str, ...]]  # the names of each kind that came together


@dataclass(eq=False)
class Library:
    """The token starts with the number of the process that holds the data."""

    settings: Settings
    runs: dict[str, Run] = field(default_factory=dict)
    decodings: dict[str, Decoding] = field(default_factory=dict)
    newest: Arrivals = field(default_factory=dict)
    token: str = field(default_factory=lambda: f"{LEDGER.row}.{secrets.token_urlsafe(24)}")
    _open_pages: int = 0
    _left_at: float = 0.0

    _by_token: ClassVar[dict[str, "Library"]] = {}

    @classmethod
    def enter(
        cls, token: str, settings: Settings, shared: Sequence[Loaded], is_kept: bool
    ) -> "Library":
        """The library that the token opens, or a new one that holds the host's files."""
        library = cls._by_token.get(token)
        if library is None:
            library = cls(settings)
            library.add(shared)
        if is_kept:
            cls._by_token[library.token] = library
        library._open_pages += 1
        return library

    def leave(self) -> None:
        self._open_pages, self._left_at = self._open_pages - 1, time.monotonic()

    @classmethod
    def free_abandoned(cls) -> None:
        abandoned = [token for token, library in cls._by_token.items() if library._is_abandoned]
        had_data = [bool(cls._by_token.pop(token).newest) for token in abandoned]
        if any(had_data):
            gc.collect()  # a closed page can hold it in a cycle, which a quiet process keeps

    @property
    def _is_abandoned(self) -> bool:
        absence = time.monotonic() - self._left_at
        return not self._open_pages and absence > self.settings.keep_seconds

    def update(self, name: str, old: Run, new: Run) -> None:
        if self.runs.get(name) is not old:
            raise InputError(f"{name} changed while it was being read again. Try once more.")
        self.runs[name] = new

    def add(self, loaded: Sequence[Loaded]) -> Arrivals:
        """Each takes the place of an earlier one of the same name."""
        runs: dict[str, Run] = {}
        for run in (item for item in loaded if isinstance(item, Run)):
            name = run.samples.title
            runs[f"{name} ({len(runs) + 1})" if name in runs else name] = run
        decodings = {item.title: item for item in loaded if isinstance(item, Decoding)}
        if len(self.runs | runs) + len(self.decodings | decodings) > _MOST_OPEN:
            raise InputError(f"At most {_MOST_OPEN} runs can be open. Close some first.")
        self.runs |= runs
        self.decodings |= decodings
        names: Arrivals = {Run: tuple(runs), Decoding: tuple(decodings)}
        arrivals = {kind: found for kind, found in names.items() if found}
        self.newest |= arrivals
        return arrivals
