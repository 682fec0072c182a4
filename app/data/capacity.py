"""How many visitors and how much memory the server has, over all of its processes."""

import ctypes
import mmap
import platform
import sys

import numpy as np
import psutil

from hdrcore import InputError

from ..settings import MOST_PROCESSES, Settings

_FULL = "This server has no room for more data just now. Try again later."
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def give_back_memory() -> None:
    """The allocators keep what is freed, which would count against the limit for ever."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
    if pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None):
        pool().release_unused()


class Ledger:
    """Each process writes its own row, in memory that all of them share from before the fork."""

    def __init__(self) -> None:
        table = np.frombuffer(mmap.mmap(-1, 16 * MOST_PROCESSES)).reshape(2, -1)
        self.visitors, self._bytes = table
        self.row = 0
        self.promised_bytes = 0.0  # on disk or about to be read, so not yet in this process
        self._inherited_bytes = 0

    def take_row(self, row: int) -> None:
        """What the processes inherit is shared, so only the first one counts it."""
        self.row, self.visitors[row] = row, 0
        self._inherited_bytes = psutil.Process().memory_info().rss if row else 0

    def total_bytes(self) -> float:
        own = psutil.Process().memory_info().rss - self._inherited_bytes
        self._bytes[self.row] = max(own, 0) + self.promised_bytes
        return float(self._bytes.sum())

    def check_room(self, settings: Settings, further_bytes: float = 0) -> None:
        if settings.memory_bytes and self.total_bytes() + further_bytes > settings.memory_bytes:
            raise InputError(_FULL)


LEDGER = Ledger()
