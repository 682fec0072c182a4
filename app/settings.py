"""What the host allows."""

import ipaddress
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

from hdrcore import InputError
from hdrcore.io.limits import LOCAL, Limits


@dataclass(frozen=True)
class Settings:
    """`keep_seconds` is how long loaded data waits for a visitor who has closed the page."""

    address: str = "127.0.0.1"
    port: int = 5006
    prefix: str = ""
    origins: tuple[str, ...] = ()
    workers: int = 1
    is_public: bool = False
    lessons: Path | None = None
    upload_bytes: float = 4e9
    limits: Limits = LOCAL
    memory_bytes: float | None = None
    visitors: int = 1000
    jobs: int = 4
    idle_seconds: float = math.inf
    keep_seconds: float = 600


PUBLIC = Settings(
    upload_bytes=50e6,
    limits=Limits(bytes=200_000_000, values=10_000_000, columns=2_000, streamed_values=10**8),
    memory_bytes=2e9,
    visitors=200,
    jobs=2,
    idle_seconds=3600,
    keep_seconds=30,
)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def settings_from(
    *,
    public: bool = False,
    address: str | None = None,
    port: int = 5006,
    prefix: str = "",
    allow_origin: tuple[str, ...] = (),
    workers: int = 1,
    lessons: Path | None = None,
    max_upload_mb: float | None = None,
    max_values: int | None = None,
    max_visitors: int | None = None,
    max_memory_mb: float | None = None,
    max_jobs: int | None = None,
    idle_minutes: float | None = None,
) -> Settings:
    """A named origin means a proxy in front, so that too brings the public limits."""
    address = address or ("0.0.0.0" if public else "127.0.0.1")
    usual = PUBLIC if public or allow_origin or not is_loopback(address) else Settings()
    if not re.fullmatch(r"[\w/-]*", prefix, re.ASCII):
        raise InputError("A prefix may hold only letters, digits, '-', '_' and '/'.")
    for origin in allow_origin:
        if not re.fullmatch(r"[\w.*-]+(:\d+)?", origin):
            raise InputError(f"Give an origin as host or host:port, not {origin!r}.")
    return replace(
        usual,
        address=address,
        port=port,
        prefix=f"/{prefix.strip('/')}".rstrip("/"),
        origins=allow_origin,
        workers=workers,
        is_public=public,
        lessons=lessons,
        upload_bytes=max_upload_mb * 1e6 if max_upload_mb else usual.upload_bytes,
        limits=replace(usual.limits, values=max_values or usual.limits.values),
        memory_bytes=max_memory_mb * 1e6 if max_memory_mb else usual.memory_bytes,
        visitors=max_visitors or usual.visitors,
        jobs=max_jobs or usual.jobs,
        idle_seconds=idle_minutes * 60 if idle_minutes else usual.idle_seconds,
    )
