"""A place in a lesson, around the state of the page that its step shows."""

from collections.abc import Callable, Mapping
from typing import Any

import param

from .base import State

_PROGRESS = {"guess": 0, "tried": False, "hints": 0}


class LearnState(State):
    """`enter` is set by the page: it checks the place, and gives its step's opening state."""

    lesson = param.String("", label="Lesson")
    step: Any = param.Integer(1, bounds=(1, 1_000), label="Step")
    guess: Any = param.Integer(0, bounds=(-1, 100), label="Guess")  # -1 is shown without guessing
    tried: Any = param.Boolean(False, label="Checked")
    hints: Any = param.Integer(0, bounds=(0, 100), label="Hints")

    enter: Callable[[], State] = staticmethod(State)
    inner = State()

    def _split(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        own = {name: value for name, value in given.items() if name in self.declared()}
        return own, {name: value for name, value in given.items() if name not in own}

    def go(self, lesson: str, step: int) -> None:
        super().restore({"lesson": lesson, "step": step, **_PROGRESS})
        self.inner = self.enter()

    def values(self) -> dict[str, Any]:
        return super().values() | self.inner.values()

    def unused(self) -> set[str]:
        return self.inner.unused()

    def load(self, given: Mapping[str, Any]) -> list[str]:
        own, others = self._split(given)
        problems = super().load(own)
        self.inner = self.enter()
        return problems + self.inner.apply(others)

    def restore(self, values: Mapping[str, Any]) -> None:
        (own, others), place = self._split(values), (self.lesson, self.step)
        super().restore(own)
        if others and place != (self.lesson, self.step):
            self.inner = self.enter()
        self.inner.restore(others)
