"""The HTML in assets/html. Whatever goes into it is escaped."""

from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
import param
from markupsafe import Markup

from .. import wording
from ..state.base import Ratio, WholeRatio

_ASSETS = files("hdr_explorer.assets")


def asset(path: str) -> str:
    return _ASSETS.joinpath(path).read_text(encoding="utf-8")


def _scale(declared: param.Number) -> str:
    if isinstance(declared, Ratio | WholeRatio):
        return "log" if isinstance(declared, Ratio) else "log whole"
    return "whole" if isinstance(declared, param.Integer) else "linear"


_environment = jinja2.Environment(
    loader=jinja2.FunctionLoader(lambda name: asset(f"html/{name}")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters.update(
    scale=_scale,
    fixed=wording.fixed,
    percent=wording.percent,
    significant=wording.significant,
    position=wording.position,
    typeset=wording.typeset,
    mathml=wording.mathml,
    counted=wording.counted,
)


def render(template: str, **context: Any) -> Markup:
    return Markup(_environment.get_template(template).render(context))


@cache
def _fragments() -> Any:
    return _environment.get_template("fragments.html").module


def fragment(macro: str, *arguments: Any) -> Markup:
    """A live piece of a page, from a macro in fragments.html."""
    return getattr(_fragments(), macro)(*arguments)
