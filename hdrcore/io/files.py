"""From file names to runs: each file's format is told by its content."""

import glob
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..progress import tracked
from ..samples import Samples
from .columns import Columns
from .limits import LOCAL, Limits
from .meaning import interpret
from .reading import AUTOMATIC, Reading, join_chains

Name = str | os.PathLike[str]
# Samplers leave these beside their chains, and people drop the whole folder.
_NOT_DRAWS = re.compile(
    r"\.(paramnames|ranges|stats|ya?ml|covmat|checkpoint|progress|inputparams|ini|likelihoods"
    r"|resume|bestfit|param|trees|dill_pickle|locked)$|stats\.dat$"
)


def opening_bytes(path: Path, limits: Limits) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError("This is a folder or a device. Name the files to open.")
        limits.check(path, bytes=path.stat().st_size)
        with path.open("rb") as stream:
            return stream.read(8)
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from error


def _columns(path: Path, limits: Limits) -> Columns:
    opening = opening_bytes(path, limits)
    if opening.startswith((b"\x89HDF", b"CDF\x01", b"CDF\x02")):
        from . import hdf5

        return (hdf5.read_hdf5 if opening[1:4] == b"HDF" else hdf5.read_classic_netcdf)(
            path, limits
        )
    if opening.startswith((b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")):
        raise InputError("This is a pickle, which is never loaded because it can run code.")
    if opening.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls workbook. Save it as .xlsx or CSV.")
    from . import binary, text

    readers = {
        b"\x93NUMPY": binary.read_npy,
        b"PK\x03": binary.read_zip,
        b"PAR1\x15": binary.read_parquet,
    }
    for magic, reader in readers.items():
        if opening.startswith(magic):
            return reader(path, limits)
    return text.read_text(path, limits, is_gzip=opening.startswith(b"\x1f\x8b"))


def _read_file(path: Path, given: Sequence[Path], limits: Limits) -> Reading:
    from . import getdist, stan

    try:
        columns = _columns(path, limits)
        if not len(columns):
            raise InputError("No rows of numbers were found.")
        if len(columns) == 1 and not columns.has_header:  # a list of numbers along one line
            columns.numbers, columns.texts = {"x1": np.concatenate([*columns.numbers.values()])}, {}
        if stan.is_stan(columns):
            return stan.read_stan(columns, path.name)
        chain = getdist.read_chain(columns, path, given) if columns.format == "Table" else None
        return chain or interpret(columns, path.name)
    except InputError as error:
        if path.name in str(error):
            raise
        raise InputError(f"{path.name}: {error}") from error


def _expanded(name: Name) -> list[Path]:
    """A GetDist root, such as chains/base, stands for its numbered files."""
    path = Path(name).expanduser()
    if path.exists() or not path.name:
        return [path]
    pattern = glob.escape(path.name)
    found = [*path.parent.glob(f"{pattern}[._][0-9]*.txt")] or [*path.parent.glob(f"{pattern}.txt")]
    return sorted(found) or [path]


def _read_files(names: Sequence[Name], limits: Limits) -> list[Reading]:
    if len(names) == 1 and isinstance(names[0], list | tuple):
        names = names[0]
    given = list(dict.fromkeys(path for name in names for path in _expanded(name)))
    paths = [path for path in given if not _NOT_DRAWS.search(path.name.lower())]
    if not paths:
        raise InputError(
            "No file of draws was given. Side files such as .paramnames need their chain."
        )
    limits.check(paths[0], bytes=sum(path.stat().st_size for path in paths if path.is_file()))
    if len(paths) == 1:
        return [_read_file(paths[0], given, limits)]
    readings, values = [], 0
    # Two at a time, so that one is parsed while the other is being joined up.
    with ThreadPoolExecutor(2) as pool:
        ahead = [pool.submit(_read_file, path, given, limits) for path in paths[:2]]
        for index, path in tracked(list(enumerate(paths))):
            readings.append(ahead.pop(0).result())
            values += len(readings[-1].chains) * len(readings[-1].variables)
            limits.check(path, values=values)
            ahead += [
                pool.submit(_read_file, later, given, limits)
                for later in paths[index + 2 : index + 3]
            ]
    return readings


def _title(parts: Sequence[Reading]) -> str:
    if len(parts) == 1:
        return parts[0].title
    shared = os.path.commonprefix([part.title for part in parts])
    return re.sub(r"[._\- ]+\d*$", "", shared) or parts[0].title


def read_runs(names: Sequence[Name], limits: Limits = LOCAL) -> list[Reading]:
    """Files with the same variables, whose names differ only in numbers, are chains of one run."""
    runs: dict[object, list[Reading]] = {}
    for reading in _read_files(names, limits):
        # CmdStan's interfaces end a name with a time stamp and random letters.
        root = re.sub(r"[-_]?\d.*" if reading.format == "CmdStan" else r"\d+", "", reading.title)
        runs.setdefault((root, *reading.variables), []).append(reading)
    return [join_chains(parts, _title(parts)) for parts in runs.values()]


def read_samples(
    *paths: Name, burn_in: float | None = None, weights: str | None = AUTOMATIC
) -> Samples:
    """Read one run. Several files become its chains; docs/files.md lists the formats.

    By default an unconverged start of a Markov chain is found and dropped. `burn_in` overrides
    that with a fraction or a count for each chain; 0 keeps all but marked warm-up. `weights`
    names the weight column, or is None for no weights.
    """
    parts = _read_files(paths, LOCAL)
    return join_chains(parts, _title(parts)).samples(burn_in, weights)
