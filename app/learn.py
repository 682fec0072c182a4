"""The lesson player. Each step borrows one of the other pages, with only the controls it needs."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from bokeh.plotting import figure

from hdrcore import InputError

from .controls.templates import fragment, render
from .data.library import Library
from .export.bundle import Export
from .lessons.loading import load_lessons
from .lessons.model import Lesson, Step, filled
from .page import Page
from .pages.joint import JointPage
from .pages.modes import ModesPage
from .pages.overlap import OverlapPage
from .pages.regions import RegionsPage
from .pages.samples import SamplesPage
from .pages.time import TimePage
from .picture import Picture
from .state.base import State, quoted
from .state.learn import LearnState
from .state.link import FORMAT_VERSION
from .state.shared import LEVELS
from .workspace import Workspace

SUBJECTS: dict[str, type[Page[Any]]] = {
    page.title.lower(): page
    for page in (OverlapPage, RegionsPage, SamplesPage, JointPage, ModesPage, TimePage)
}


@cache
def lessons_in(folder: Path | None) -> dict[str, Lesson]:
    return load_lessons(folder or files("hdr_explorer.assets") / "lessons", SUBJECTS)


@lru_cache(maxsize=256)
def _skeleton(step: Step) -> dict[str, Any]:
    page = SUBJECTS[step.page]
    borrowed, fields = page.skeleton(), LearnState.declared() | page.state_class.declared()
    panel = render("learn.html", fields=fields, controls=step.controls, levels=LEVELS)
    stage = borrowed["html"].partition("</aside>")[2]  # a page is its controls, then its stage
    return borrowed | {"path": LearnPage.path, "title": LearnPage.title, "html": panel + stage}


class LearnPage(Page[LearnState]):
    path, title, template = "learn", "Learn", "learn.html"
    state_class = LearnState

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lessons: Mapping[str, Lesson] = lessons_in(workspace.library.settings.lessons)
        self.state.enter = self._enter
        inner = self.state.inner
        self.state.inner = self._enter()
        self.state.inner.restore(inner.values())

    @property
    def _step(self) -> Step:
        return self._lessons[self.state.lesson].steps[self.state.step - 1]

    def _enter(self) -> State:
        """A workspace of its own leaves the visitor's other pages, and their files, alone."""
        state = self.state
        state.lesson = state.lesson or next(iter(self._lessons))
        if state.lesson not in self._lessons or state.step > len(self._lessons[state.lesson].steps):
            raise InputError(f"There is no lesson {quoted(state.lesson)} with a step {state.step}.")
        self._subject = SUBJECTS[self._step.page](
            Workspace(self.jobs, Library(self.workspace.library.settings))
        )
        self._subject.state.load(self._step.state)
        return self._subject.state

    @staticmethod
    def figures() -> dict[str, figure]:
        return {}

    def layout(self) -> dict[str, Any]:
        return _skeleton(self._step)

    def shared_link(self, address: str) -> str:
        """The step from its start, without the sharer's answer. It makes a small QR code, too."""
        place = {"v": FORMAT_VERSION, "lesson": self.state.lesson, "step": self.state.step}
        return f"{address.partition('?')[0]}?{urlencode(place)}"

    def needs_jobs(self) -> bool:
        return self._subject.needs_jobs()

    def export(self, picture: Picture) -> Export:
        return self._subject.export(picture)

    def picture(self) -> Picture:
        picture = self._subject.picture()
        self.draw(picture)
        return picture

    def draw(self, picture: Picture) -> None:
        state, step, lesson = self.state, self._step, self._lessons[self.state.lesson]
        facts = self._subject.facts() if self.jobs.is_complete else {}
        is_open = bool(step.choices and not state.guess)
        is_solved = state.tried and step.is_met(facts)
        verdict = (
            "right"
            if is_solved or state.guess == step.answer > 0
            else "wrong"
            if state.guess > 0 or state.tried
            else ""
        )
        picture.values["lesson"] = state.lesson
        picture.shown |= {part: part in step.show and not is_open for part in self._subject.parts}
        picture.shown |= {
            name: not is_open and picture.shown.get(name, True) for name in step.controls
        }
        picture.shown |= {
            "exercise": bool(step.check),
            "hint": state.hints < len(step.hints) and not is_solved,
        }
        picture.shown["solution"] = (
            bool(step.solution) and state.hints >= len(step.hints) and not is_solved
        )
        picture.shown["next"] = (
            state.lesson != list(self._lessons)[-1] or state.step < len(lesson.steps) or is_open
        )
        titles = {
            name: f"{number}. {one.title}"
            for number, (name, one) in enumerate(self._lessons.items(), 1)
        }
        is_checking = state.tried and not facts
        picture.texts |= {
            "lessons": fragment("options", titles),
            "place": f"{state.step} of {len(lesson.steps)}",
            "step_title": step.title,
            "step_text": filled(step.text, facts),
            "choices": fragment("choices", step.choices, step.answer, state.guess),
            "feedback": fragment(
                "feedback",
                "" if is_checking else verdict,
                bool(step.check),
                [filled(hint, facts) for hint in step.hints[: 0 if is_solved else state.hints]],
                filled(step.after, facts) if state.guess or is_solved else "",
            ),
        }

    def assign(self, name: str, raw: object) -> None:
        state = self.state
        if name == "lesson":
            state.go(str(raw), 1)
        elif name == "guess":
            state.assign(name, raw)
            state.inner.apply(self._step.reveal)
        else:
            self._subject.assign(name, raw)
            state.tried = False

    def _turn(self, direction: int) -> None:
        places = [
            (name, number)
            for name, one in self._lessons.items()
            for number in range(1, len(one.steps) + 1)
        ]
        index = places.index((self.state.lesson, self.state.step)) + direction
        if 0 <= index < len(places):
            self.state.go(*places[index])

    def act(self, action: str, argument: str) -> None:
        state, step = self.state, self._step
        if action == "turn" and argument == "1" and step.choices and not state.guess:
            self.assign("guess", -1)  # a clicker shows the answer first, and then moves on
        elif action == "turn":
            self._turn(1 if argument == "1" else -1)
        elif action == "check":
            state.tried = True
        elif action == "hint":
            state.hints = min(state.hints + 1, len(step.hints))
        elif action == "solve":
            state.inner.load(step.state | step.solution)
            state.tried = True
        elif action == "reset":
            state.go(state.lesson, state.step)
        else:
            self._subject.act(action, argument)
