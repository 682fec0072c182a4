"""What every page is: a state, a layout, some figures, and a way to draw the state."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar, cast

from bokeh.document import Document
from bokeh.plotting import figure

from hdrcore import InputError

from .controls.templates import render
from .data.loaded import Loaded
from .export.bundle import Export
from .picture import Picture
from .state.base import State, quoted
from .workspace import Workspace

S = TypeVar("S", bound=State)
_SKELETONS: dict[type, dict[str, Any]] = {}


class Page(ABC, Generic[S]):
    path: ClassVar[str]
    title: ClassVar[str]
    template: ClassVar[str]
    state_class: ClassVar[type[State]]
    shows: ClassVar[type[Loaded] | None] = None  # the kind of loaded data, if it can show any
    extra_exports: ClassVar[Mapping[str, str]] = {}  # name to label
    # For lessons: the parts of the stage that can be left out, and the names in `facts`.
    parts: ClassVar[tuple[str, ...]] = ()
    fact_names: ClassVar[tuple[str, ...]] = ()
    template_context: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.jobs = workspace, workspace.jobs
        self.state = cast(S, workspace.state(self.state_class))

    @staticmethod
    @abstractmethod
    def figures() -> dict[str, figure]:
        """Empty figures, by the name of their place in the template."""

    @abstractmethod
    def draw(self, picture: Picture) -> None:
        """Fill in the picture for the present state."""

    @abstractmethod
    def export(self, picture: Picture) -> Export:
        """What to leave with, given the present picture. Its parts are made off the event loop."""

    @classmethod
    def skeleton(cls) -> dict[str, Any]:
        """The same for every visitor. If two threads build it, both get the first one's."""
        return _SKELETONS.get(cls) or _SKELETONS.setdefault(cls, cls._build_skeleton())

    @classmethod
    def _build_skeleton(cls) -> dict[str, Any]:
        figures, document = cls.figures(), Document()
        for plot in figures.values():
            document.add_root(plot)
        html = render(
            cls.template,
            fields=cls.state_class.declared(),
            presets=list(cls.state_class.presets),
            **cls.template_context,
        )
        return {
            "path": cls.path,
            "title": cls.title,
            "html": html,
            "exports": render("exports.html", extras=cls.extra_exports),
            "plots": list(figures),
            "document": document.to_json(deferred=False),
        }

    def layout(self) -> dict[str, Any]:
        """The skeleton for the present state. The browser rebuilds the page when it changes."""
        return self.skeleton()

    def facts(self) -> dict[str, float]:
        """Numbers of the last picture, for lessons to quote and check."""
        return {}

    @classmethod
    def lesson_controls(cls) -> list[str]:
        fields = cls.state_class.declared().items()
        return [
            name
            for name, field in fields
            if getattr(field, "bounds", None) or hasattr(field, "objects")
        ]

    def picture(self) -> Picture:
        unused = self.state.unused()
        picture = Picture(values=self.state.values())
        picture.values["preset"] = self.state.matching_preset()
        picture.shown = {name: name not in unused for name in picture.values}
        self.draw(picture)
        return picture

    def shared_link(self, address: str) -> str:
        """What Share offers, given the browser's address."""
        return address

    def needs_jobs(self) -> bool:
        return self.shows is not None

    def turn_to_new_data(self) -> None:
        if self.shows and (names := self.workspace.take_unseen(self.path, self.shows)):
            self.adopt(names)

    def adopt(self, names: list[str]) -> None:
        """Show data that has just been loaded."""
        self.state.store("file", names[0])

    def assign(self, name: str, raw: object) -> None:
        self.state.assign(name, raw)

    def recover(self, last_complete: dict[str, Any]) -> None:
        """After a job has failed, go back to settings that worked."""
        self.state.restore(last_complete)

    def act(self, action: str, argument: str) -> None:
        """Do what a button or menu asks."""
        if action == "reset":
            self.state.reset()
        elif action == "turn" and (names := list(self.state.presets)):
            present = self.state.matching_preset()
            index = names.index(present) + (1 if argument == "1" else -1) if present else 0
            self.state.assign("preset", names[index % len(names)])
        else:
            raise InputError(f"This page cannot do {quoted(action)} with {quoted(argument)}.")
