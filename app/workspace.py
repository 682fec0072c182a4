"""What the pages of one browser tab share."""

from collections.abc import Sequence
from typing import TypeVar, cast

from .data.library import Library
from .data.loaded import Loaded
from .jobs import Jobs
from .state.base import State

S = TypeVar("S", bound=State)


class Workspace:
    def __init__(self, jobs: Jobs, library: Library) -> None:
        self.jobs, self.library = jobs, library
        self.states: dict[type[State], State] = {}
        self._arrivals = dict(library.newest)
        self._seen: dict[str, tuple[str, ...]] = {}

    def state(self, kind: type[S]) -> S:
        """A page's state as the visitor left it, or as the page would open."""
        if kind not in self.states:
            self.states[kind] = kind()
            self.states[kind].reset()
        return cast(S, self.states[kind])

    def add(self, loaded: Sequence[Loaded]) -> None:
        """The visitor's other tabs can choose these too, but only this one turns to them."""
        self._arrivals |= self.library.add(loaded)

    def take_unseen(self, path: str, kind: type[Loaded]) -> list[str]:
        """What arrived last and is still open, once for each page."""
        names = self._arrivals.get(kind, ())
        if self._seen.get(path) is names:
            return []
        self._seen[path] = names
        return [name for name in names if name in self.library.runs | self.library.decodings]
