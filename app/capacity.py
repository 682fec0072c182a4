"""Whether the process has room for more of visitors' data."""

import psutil

from hdrcore import InputError

from .settings import Settings

_BYTES_PER_VALUE_READ = 24  # the table as parsed, as kept, and one working copy


def check_room(settings: Settings, uploaded_bytes: int = 0) -> None:
    """Uploads count as memory, because a container's temporary folder often is."""
    if settings.memory_bytes is None:
        return
    one_read = _BYTES_PER_VALUE_READ * settings.limits.values
    if psutil.Process().memory_info().rss + uploaded_bytes + one_read > settings.memory_bytes:
        raise InputError("This server has no room for more data just now. Try again later.")
