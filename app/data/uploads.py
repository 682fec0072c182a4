"""Files as they arrive from the browser, a piece at a time, in a folder of their own."""

import base64
import binascii
import re
import shutil
import tempfile
import threading
import weakref
from pathlib import Path
from typing import Any, ClassVar

from hdrcore import InputError
from hdrcore.io.recordings import RECORDING_SUFFIXES

from ..settings import Settings
from .capacity import LEDGER
from .loaded import Loaded, load

_MOST_FILES = 200
_BYTES_PER_VALUE_READ = 24  # the table as parsed, as kept, and one working copy
_MOST_GROWTH = 1_000  # of a compressed file's size, once it is read
_ONE_READ_AT_A_TIME = threading.Lock()  # each sets aside memory for the worst case


def _harmless(name: str) -> str:
    """A file name that cannot leave its folder, on any system."""
    cleaned = re.sub(r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]', "_", name).strip(". ")
    return cleaned.encode()[-200:].decode(errors="ignore") or "file"


def _folder_prefix() -> str:
    return f"hdr-upload-{LEDGER.row}-"


class Upload:
    """The folder is deleted when nothing refers to this any longer.

    Its files count as memory, because a container's temporary folder often is.
    """

    _living: ClassVar[weakref.WeakSet["Upload"]] = weakref.WeakSet()

    def __init__(self, settings: Settings, announced_bytes: int) -> None:
        self._settings = settings
        self._paths: list[Path] = []
        self._bytes = self._reading_bytes = 0
        self._check(announced_bytes)
        self._folder = tempfile.mkdtemp(prefix=_folder_prefix(), dir=settings.scratch)
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._living.add(self)

    @staticmethod
    def delete_leftovers(settings: Settings) -> None:
        """Those of the process that this one replaces."""
        for folder in Path(str(settings.scratch)).glob(f"{_folder_prefix()}*"):
            shutil.rmtree(folder, ignore_errors=True)

    @classmethod
    def enter_in_ledger(cls) -> None:
        LEDGER.promised_bytes = sum(one._bytes + one._reading_bytes for one in list(cls._living))
        LEDGER.total_bytes()

    def _needed_to_read(self, size: int) -> int:
        return min(_BYTES_PER_VALUE_READ * self._settings.limits.values, _MOST_GROWTH * size)

    def _check(self, size: int) -> None:
        if size > (most := self._settings.upload_bytes):
            raise InputError(f"The upload is over this server's limit of {most / 1e6:,g} MB.")
        self.enter_in_ledger()
        LEDGER.check_room(self._settings, self._needed_to_read(size))

    def take(self, piece: dict[str, Any]) -> None:
        try:
            path = Path(self._folder, _harmless(piece["name"]))
            content, offset = base64.b64decode(piece["data"], validate=True), piece["offset"]
        except (KeyError, TypeError, ValueError, binascii.Error) as error:
            raise InputError("A piece of the upload was malformed. Try again.") from error
        self._bytes += len(content)
        self._check(self._bytes)
        if offset != (path.stat().st_size if path in self._paths else 0):
            raise InputError(f"Two files are called {path.name}, or a piece of it was lost.")
        if path not in self._paths:
            self._paths.append(path)
        if len(self._paths) > _MOST_FILES:
            raise InputError(f"At most {_MOST_FILES} files can be opened at once.")
        with path.open("ab") as stream:
            stream.write(content)

    def read(self, prefers_recording: bool) -> list[Loaded]:
        if not self._paths:
            raise InputError("No file arrived. Drop it again.")
        as_recording = prefers_recording and self._paths[0].suffix.lower() in RECORDING_SUFFIXES
        with _ONE_READ_AT_A_TIME:
            self._check(self._bytes)
            self._reading_bytes = self._needed_to_read(self._bytes)
            try:
                self.enter_in_ledger()
                return load(self._paths, self._settings.limits, as_recording, keeps=self)
            finally:
                self._reading_bytes = 0
                self.enter_in_ledger()
