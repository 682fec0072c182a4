"""Files as they arrive from the browser, a piece at a time, in a folder of their own."""

import base64
import binascii
import re
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any, ClassVar

from hdrcore import InputError

from .capacity import check_room
from .settings import Settings

_MOST_FILES = 200


def _harmless(name: str) -> str:
    """A file name that cannot leave its folder, on any system."""
    cleaned = re.sub(r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]', "_", name).strip(". ")
    return cleaned.encode()[-200:].decode(errors="ignore") or "file"


class Upload:
    """The folder is deleted when nothing refers to this any longer."""

    _living: ClassVar[weakref.WeakSet["Upload"]] = weakref.WeakSet()

    def __init__(self, settings: Settings) -> None:
        self._folder = tempfile.mkdtemp(prefix="hdr-explorer-")
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._settings = settings
        self.paths: list[Path] = []
        self.size = 0
        self._living.add(self)

    def check(self, size: int) -> None:
        if size > (most := self._settings.upload_bytes):
            raise InputError(f"The upload is over this server's limit of {most / 1e6:,g} MB.")
        check_room(self._settings, sum(upload.size for upload in list(self._living)))

    def take(self, piece: dict[str, Any]) -> None:
        try:
            path = Path(self._folder, _harmless(piece["name"]))
            content, offset = base64.b64decode(piece["data"], validate=True), piece["offset"]
        except (KeyError, TypeError, ValueError, binascii.Error) as error:
            raise InputError("A piece of the upload was malformed. Try again.") from error
        self.size += len(content)
        self.check(self.size)
        if offset != (path.stat().st_size if path in self.paths else 0):
            raise InputError(f"Two files are called {path.name}, or a piece of it was lost.")
        if path not in self.paths:
            self.paths.append(path)
        if len(self.paths) > _MOST_FILES:
            raise InputError(f"At most {_MOST_FILES} files can be opened at once.")
        with path.open("ab") as stream:
            stream.write(content)
