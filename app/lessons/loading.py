"""Reading a folder of lesson files, and naming the file and step of any mistake."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import fields
from importlib.resources.abc import Traversable
from typing import Any, get_origin

from hdrcore import InputError

from ..page import Page
from .model import PLACEHOLDER, Lesson, Step

Pages = Mapping[str, type[Page[Any]]]
_KINDS = {declared.name: get_origin(declared.type) or declared.type for declared in fields(Step)}
_WORDS = {str: "text", int: "a whole number", list: "a list", dict: "a table"}


def _form_mistakes(given: dict[str, Any]) -> Iterator[str]:
    yield from (f"{key!r} is missing." for key in ("title", "page", "text") if key not in given)
    for key, value in given.items():
        if key not in _KINDS:
            yield f"{key!r} is not a field of a step. They are: {', '.join(_KINDS)}."
        elif not isinstance(value, _KINDS[key]):  # type: ignore[arg-type]
            yield f"{key!r} must be {_WORDS[_KINDS[key]]}."  # type: ignore[index]
        elif isinstance(value, list) and not all(isinstance(item, str) for item in value):
            yield f"{key!r} must be a list of texts."


def _meaning_mistakes(step: Step, pages: Pages) -> Iterator[str]:
    if step.page not in pages:
        yield f"page must be one of {', '.join(pages)}, not {step.page!r}."
        return
    page = pages[step.page]
    for settings in (step.state, step.reveal, step.solution):
        yield from page.state_class().load(settings)
    known = {"control": page.lesson_controls(), "part": page.parts, "number": page.fact_names}
    texts = " ".join([step.text, step.after, *step.hints, *step.choices])
    numbers = [*step.check, *(match[1] for match in PLACEHOLDER.finditer(texts))]
    for kind, names in {"control": step.controls, "part": step.show, "number": numbers}.items():
        for name in (name for name in names if name not in known[kind]):
            yield f"the {step.page} page has no {kind} {name!r}. It has: {', '.join(known[kind])}."
    if (step.choices or step.answer) and not 1 <= step.answer <= len(step.choices):
        yield f"answer must be the number of a choice, from 1 to {len(step.choices)}."
    if step.choices and step.check:
        yield "a step has either choices or a check, not both."
    for name, ends in step.check.items():
        is_pair = (
            isinstance(ends, list) and [type(end) in (int, float) for end in ends] == [True] * 2
        )
        if not is_pair or ends[0] > ends[1]:
            yield f"the check of {name!r} must be [lowest, highest]."


def _step(given: Any, pages: Pages) -> Step:
    mistake = (
        next(_form_mistakes(given), None)
        if isinstance(given, dict)
        else "it must be a [[step]] table."
    )
    if mistake := mistake or next(_meaning_mistakes(step := Step(**given), pages), None):
        raise InputError(mistake)
    return step


def _lesson(file: Traversable, pages: Pages) -> Lesson:
    try:
        given = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{file.name} is not valid TOML in UTF-8: {error}") from error
    if (
        given.keys() != {"title", "step"}
        or not isinstance(given["step"], list)
        or not given["step"]
    ):
        raise InputError(
            f"{file.name} must have a title, one or more [[step]] tables, and nothing else."
        )
    steps = []
    for number, table in enumerate(given["step"], 1):
        try:
            steps.append(_step(table, pages))
        except InputError as error:
            raise InputError(f"{file.name}, step {number}: {error}") from error
    return Lesson(str(given["title"]), steps)


def load_lessons(folder: Traversable, pages: Pages) -> dict[str, Lesson]:
    """By file name without its extension, in the order of those names."""
    files = [file for file in folder.iterdir() if file.name.lower().endswith(".toml")]
    if not files:
        raise InputError(f"{folder} has no .toml lesson files.")
    return {
        file.name[:-5]: _lesson(file, pages) for file in sorted(files, key=lambda file: file.name)
    }
