"""Menus whose choices depend on the data."""

from collections.abc import Iterable
from itertools import islice

from markupsafe import Markup

from ..picture import Picture
from .templates import fragment

_MOST_OPTIONS = 3_000


def options(names: Iterable[str], first: dict[str, str] | None = None) -> Markup:
    listed = {name: name for name in islice(names, _MOST_OPTIONS)}
    return fragment("options", (first or {}) | listed)


def draw_file_menu(
    picture: Picture, loaded: Iterable[str], missing: list[str], chosen: str
) -> None:
    picture.texts["files"] = options([*loaded, *missing], {"": "Simulated"})
    picture.texts["missing"] = fragment("missing_files", missing)
    picture.shown |= {"missing": bool(missing), "results": chosen not in missing}
