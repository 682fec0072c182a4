"""What the host allows."""

from dataclasses import dataclass

from hdrcore.io.limits import LOCAL, Limits


@dataclass(frozen=True)
class Settings:
    """`keep_seconds` is how long loaded data waits for a visitor who has closed the page."""

    upload_bytes: int = 4_000_000_000
    limits: Limits = LOCAL
    keep_seconds: float = 600
