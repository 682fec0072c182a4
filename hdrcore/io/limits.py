"""How much input is taken, checked before memory is set aside for it."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError


@dataclass(frozen=True)
class Limits:
    """`bytes` and `values` are counted after decompression."""

    bytes: int = 8_000_000_000
    values: int = 500_000_000
    columns: int = 100_000
    streamed_values: int = 10**11  # of a recording, which is never in memory at once

    def check(self, path: Path, **amounts: int) -> None:
        for unit, amount in amounts.items():
            if amount > getattr(self, unit):
                raise InputError(
                    f"{path.name} is too large: it has {amount:,} {unit} or more, "
                    f"and the limit is {getattr(self, unit):,}."
                )

    def check_archive(self, path: Path) -> None:
        with zipfile.ZipFile(path) as archive:
            self.check(path, bytes=sum(member.file_size for member in archive.infolist()))


LOCAL = Limits()


@contextmanager
def reading_as(path: Path, kind: str) -> Iterator[None]:
    """Libraries raise all sorts on a damaged file, and each means the same to the user."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        detail = " ".join(str(error).replace(str(path), path.name).split())[:160]
        raise InputError(
            f"{path.name} could not be read as {kind}; it may be damaged or cut short ({detail})."
        ) from error
