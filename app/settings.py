"""What the host allows."""

import ipaddress
import math
import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from hdrcore import InputError
from hdrcore.io.limits import LOCAL, Limits

MOST_PROCESSES = 256
_MOST_USUAL_WORKERS = _USUAL_JOB_PROCESSES = 4
_COMPRESSION = 4  # a file may unpack to this many times the largest upload


@dataclass(frozen=True)
class Settings:
    """`keep_seconds` is how long loaded data waits for a visitor who has closed the page.

    `scratch` is a private folder that the server deletes when it stops.
    """

    address: str = "127.0.0.1"
    port: int = 5006
    prefix: str = ""
    origins: tuple[str, ...] = ()
    workers: int = 1
    job_processes: int = 0
    is_public: bool = False
    lessons: Path | None = None
    upload_bytes: float = 4e9
    limits: Limits = LOCAL
    memory_bytes: float | None = None
    visitors: int = 1000
    jobs: int = 4
    idle_seconds: float = math.inf
    keep_seconds: float = 600
    scratch: str | None = None

    @property
    def processes(self) -> int:
        return self.workers + self.job_processes

    @property
    def job_rows(self) -> range:
        """The job processes' numbers, which follow the workers'."""
        return range(self.workers, self.processes)

    def job_socket(self, row: int) -> str:
        return f"{self.scratch}/{row}"


PUBLIC = Settings(
    # Elsewhere, forking is either missing or unsafe with the system's own libraries.
    workers=min(len(os.sched_getaffinity(0)), _MOST_USUAL_WORKERS)
    if sys.platform == "linux"
    else 1,
    job_processes=_USUAL_JOB_PROCESSES if sys.platform == "linux" else 0,
    upload_bytes=50e6,
    limits=Limits(bytes=200_000_000, values=10_000_000, columns=2_000, streamed_values=10**8),
    memory_bytes=2e9,
    visitors=400,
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
    workers: int | None = None,
    job_processes: int | None = None,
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
    workers = workers or usual.workers
    if job_processes is None:  # with several workers, these keep an upload through a reload
        job_processes = _USUAL_JOB_PROCESSES if workers > 1 else usual.job_processes
    if sys.platform == "win32" and workers + job_processes > 1:
        raise InputError("On Windows the server is one process: leave out the options for more.")
    if workers > 1 and not job_processes:
        raise InputError("Several workers need a job process, which keeps uploads for them all.")
    upload_bytes = max_upload_mb * 1e6 if max_upload_mb else usual.upload_bytes
    limits = replace(usual.limits, values=max_values or usual.limits.values)
    if max_upload_mb:
        limits = replace(limits, bytes=max(limits.bytes, int(_COMPRESSION * upload_bytes)))
    return replace(
        usual,
        address=address,
        port=port,
        prefix=f"/{prefix.strip('/')}".rstrip("/"),
        origins=allow_origin,
        workers=workers,
        job_processes=job_processes,
        is_public=public,
        lessons=lessons,
        upload_bytes=upload_bytes,
        limits=limits,
        memory_bytes=max_memory_mb * 1e6 if max_memory_mb else usual.memory_bytes,
        visitors=max_visitors or usual.visitors,
        jobs=max_jobs or usual.jobs,
        idle_seconds=idle_minutes * 60 if idle_minutes else usual.idle_seconds,
    )
