"""What one visitor's pages share."""

from dataclasses import dataclass, field
from typing import TypeVar, cast

from .jobs import Jobs
from .library import Library
from .state.base import State

S = TypeVar("S", bound=State)


@dataclass
class Workspace:
    """`adopted` is the newest data that each page has turned to."""

    jobs: Jobs
    library: Library
    adopted: dict[str, object] = field(default_factory=dict)
    _states: dict[type[State], State] = field(default_factory=dict)

    def state(self, kind: type[S]) -> S:
        """A page's state as the visitor left it, or as the page would open."""
        if kind not in self._states:
            self._states[kind] = kind()
            self._states[kind].reset()
        return cast(S, self._states[kind])
