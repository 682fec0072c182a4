"""State that takes untrusted values, one at a time, and names the ones it refuses."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar

import param

from hdrcore import InputError

_LONGEST_TEXT = 8_000
_COORDINATE = param.Number(label="A coordinate")


class Ratio(param.Number):
    """A positive number whose slider moves by ratios."""


class WholeRatio(param.Integer):
    """A count whose slider moves by ratios."""


class Names(param.Parameter):
    """A tuple of variables' names, written as JSON."""


class Numbers(param.Parameter):
    """A tuple of numbers for each of some names, written as JSON. Never changed in place."""


def numbers_in(text: str, count: int) -> list[float]:
    """The numbers that a gesture sends."""
    parts = text.split(",")
    if len(parts) != count:
        raise InputError(f"Expected {count} numbers, not {quoted(text)}.")
    return [_number(_COORDINATE, part) or 0.0 for part in parts]


def _collection(declared: param.Parameter, raw: object) -> Any:
    try:
        value = json.loads(str(raw)[:_LONGEST_TEXT])
        if isinstance(declared, Numbers):
            return {
                name: tuple(_number(_COORDINATE, x) for x in list(row))
                for name, row in value.items()
            }
        if isinstance(value, list) and all(isinstance(name, str) for name in value):
            return tuple(dict.fromkeys(value))
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(f"{declared.label} cannot be {quoted(raw)}.")


def quoted(raw: object) -> str:
    text = str(raw)
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def _number(declared: param.Number, raw: object) -> float | None:
    if raw in ("", None) and declared.allow_None:
        return None
    low, high = declared.bounds or (-math.inf, math.inf)
    whole = isinstance(declared, param.Integer)
    try:
        value = float(str(raw).replace("−", "-"))
    except ValueError:
        value = math.nan
    if not (low <= value <= high and math.isfinite(value)) or (whole and value % 1):
        wanted = "a whole number" if whole else "a number"
        span = f" from {low:g} to {high:g}" if declared.bounds else ""
        given = f", not {quoted(raw)}" if raw != "" else ""
        raise InputError(f"{declared.label} must be {wanted}{span}{given}.")
    return int(value) if whole else value


def _choice(declared: param.Selector, raw: object) -> Any:
    choices = {str(choice).lower(): choice for choice in declared.objects}
    if str(raw).lower() not in choices:
        raise InputError(
            f"{declared.label} must be one of {', '.join(choices)}, not {quoted(raw)}."
        )
    return choices[str(raw).lower()]


def _parse(declared: param.Parameter, raw: object) -> Any:
    if isinstance(declared, param.Number):
        return _number(declared, raw)
    if isinstance(declared, Names | Numbers):
        return _collection(declared, raw)
    if isinstance(declared, param.ListSelector):
        parts = raw if isinstance(raw, list) else filter(None, str(raw).split(","))
        chosen = [_choice(declared, part) for part in parts]
        return [choice for choice in declared.objects if choice in chosen]
    if isinstance(declared, param.Selector):
        return _choice(declared, raw)
    if isinstance(declared, param.Boolean):
        if str(raw).lower() not in ("0", "1", "false", "true"):
            raise InputError(f"{declared.label} must be 0 or 1, not {quoted(raw)}.")
        return str(raw).lower() in ("1", "true")
    if len(str(raw)) > _LONGEST_TEXT:
        raise InputError(f"{declared.label} must be at most {_LONGEST_TEXT:,} characters.")
    return str(raw)


class State(param.Parameterized):
    """A name in `derived` can be set, but lives in the other values, so links leave it out."""

    derived: ClassVar[tuple[str, ...]] = ()
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    opening_preset: ClassVar[str] = ""

    @classmethod
    @cache
    def declared(cls) -> dict[str, param.Parameter]:
        return {name: field for name, field in cls.param.objects(False).items() if name != "name"}

    def __init__(self) -> None:
        super().__init__()
        # A request reads every value several times, and Param takes a microsecond for each.
        stored = [name for name in self.declared() if name not in self.derived]
        self._values = {name: getattr(self, name) for name in stored}

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in getattr(self, "_values", ()):
            self._values[name] = value

    def values(self) -> dict[str, Any]:
        return dict(self._values)

    def unused(self) -> set[str]:
        """Names with no effect at present, such as a third peak's when there are two."""
        return set()

    def linked(self) -> dict[str, Any]:
        unused = self.unused()
        return {name: value for name, value in self.values().items() if name not in unused}

    def assign(self, name: str, raw: object) -> None:
        """Set a value as a user would, with whatever follows from it."""
        if name == "preset" and raw in self.presets:
            self.load(self.presets[str(raw)])
        else:
            self.store(name, self.parse(name, raw))

    @classmethod
    @cache
    def _preset_links(cls) -> dict[str, dict[str, Any]]:
        state, links = cls(), {}
        for name, values in cls.presets.items():
            state.load(values)
            links[name] = state.linked()
        return links

    def matching_preset(self) -> str:
        linked = self.linked()
        return next((name for name, link in self._preset_links().items() if link == linked), "")

    def parse(self, name: str, raw: object) -> Any:
        declared = self.declared().get(name)
        if declared is None:
            raise InputError(f"This page has no setting called {quoted(name)}.")
        return _parse(declared, raw)

    def store(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def load(self, given: Mapping[str, Any]) -> list[str]:
        """Start from the defaults and apply all that is valid. Return what was not."""
        self.restore({name: field.default for name, field in self.declared().items()})
        return self.apply(given)

    def apply(self, given: Mapping[str, Any]) -> list[str]:
        problems = []
        for name in sorted(given, key=lambda name: name in self.derived):
            try:
                setter = self.store if name in self.derived else self.__setattr__
                setter(name, self.parse(name, given[name]))
            except InputError as error:
                problems.append(f"{error} ({quoted(name)} was ignored.)")
        return problems

    def reset(self) -> None:
        self.load(self.presets.get(self.opening_preset, {}))

    def restore(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if getattr(self, name) != value:
                setattr(self, name, value)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Leave the state as it was if the block fails."""
        before = self.values()
        try:
            yield
        except Exception:
            self.restore(before)
            raise
