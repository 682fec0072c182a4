"""The arrays in a decoder's files, opened without loading them."""

import math
import mmap
import struct
import tempfile
import threading
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .binary import npy_header
from .limits import Limits, reading_as

Index = tuple[slice, ...]


@dataclass(frozen=True, eq=False)
class Stored:
    """`take` reads a part. `dims` are the axes' names, where the format has any."""

    shape: tuple[int, ...]
    take: Callable[[Index], NDArray[Any]]
    dims: tuple[str, ...] = ()
    is_numeric: bool = True

    @classmethod
    def in_memory(cls, array: NDArray[Any], dims: tuple[str, ...] = ()) -> "Stored":
        return cls(array.shape, array.__getitem__, dims, array.dtype.kind in "biuf")

    def whole(self) -> NDArray[Any]:
        return self.take((slice(None),) * len(self.shape))


def _mapped(file: IO[bytes], offset: int, header: Any) -> Callable[[Index], NDArray[Any]]:
    shape, is_fortran, dtype = header
    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    array = np.ndarray(shape, dtype, mapping, offset, order="F" if is_fortran else "C")

    def take(index: Index) -> NDArray[Any]:
        part = np.array(array[index], order="C")
        if hasattr(mapping, "madvise"):
            mapping.madvise(mmap.MADV_DONTNEED)  # or every page read would stay resident
        return part

    return take


def _unpacked(member: IO[bytes], header: Any) -> Callable[[Index], NDArray[Any]]:
    """A compressed array, unpacked to a temporary file only as far as it has been asked for."""
    (shape, is_fortran, dtype), lock, done = header, threading.Lock(), 0
    size, file = math.prod(shape) * dtype.itemsize, tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    file.truncate(size + 1)
    mapped = _mapped(file, 0, header)

    def take(index: Index) -> NDArray[Any]:
        nonlocal done
        needed = (
            size if is_fortran or not shape else size // shape[0] * index[0].indices(shape[0])[1]
        )
        with lock:
            while done < needed:
                if not (content := member.read(min(2**22, size - done))):
                    raise EOFError("the array ends early")
                done += file.write(content)
        return mapped(index)

    return take


def _npz(path: Path, limits: Limits) -> dict[str, Stored]:
    limits.check_archive(path)
    archive, found = zipfile.ZipFile(path), {}
    with path.open("rb") as file:
        for entry in [entry for entry in archive.infolist() if entry.filename.endswith(".npy")][
            :500
        ]:
            member = archive.open(entry)
            header = npy_header(member, entry.filename)
            limits.check(path, bytes=math.prod(header[0]) * header[2].itemsize)
            if not math.prod(header[0]):
                continue
            if entry.compress_type == zipfile.ZIP_STORED:
                file.seek(entry.header_offset + 26)  # the lengths of the name and the extra field
                start = entry.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
                take = _mapped(file, start + member.tell(), header)
            else:
                take = _unpacked(member, header)
            found[entry.filename[:-4]] = Stored(header[0], take, (), header[2].kind in "biuf")
    return found


def _netcdf(path: Any, engine: str) -> dict[str, Stored]:
    import xarray as xr

    options = {"phony_dims": "sort"} if engine == "h5netcdf" else {}
    data = xr.open_dataset(
        path, engine=engine, cache=False, decode_times=False, decode_timedelta=False, **options
    )
    lock = threading.Lock()

    def stored(variable: Any) -> Stored:
        def take(index: Index) -> NDArray[Any]:
            with lock:
                part = np.array(variable[index].values)
                if engine == "scipy":
                    data.close()  # which unmaps the pages read; xarray opens it again on demand
            return part

        dims = () if any("phony" in dim for dim in variable.dims) else variable.dims
        return Stored(variable.shape, take, dims, variable.dtype.kind in "biuf")

    return {str(name): stored(variable) for name, variable in data.variables.items()}


def _hdf5(path: Path, is_matlab: bool, limits: Limits) -> dict[str, Stored]:
    import h5py

    from .hdf5 import check_self_contained, check_size

    stream = path.open("rb")  # stays open for as long as the recording does
    file = h5py.File(stream)
    check_self_contained(file, path, limits)
    datasets = {name: item for name, item in file.items() if isinstance(item, h5py.Dataset)}
    check_size(
        list(datasets.values()),
        path,
        replace(limits, values=limits.streamed_values, bytes=8 * limits.streamed_values),
    )
    limits.check(path, values=sum(item.size for item in datasets.values() if item.ndim < 2))
    if not is_matlab:
        file.close()
        return _netcdf(stream, "h5netcdf")

    def reversed_axes(item: Any) -> Stored:  # as MATLAB stores them
        return Stored(
            item.shape[::-1], lambda index: item[index[::-1]].T, (), item.dtype.kind in "biuf"
        )

    return {name: reversed_axes(item) for name, item in datasets.items()}


def _matlab(path: Path, limits: Limits) -> dict[str, Stored]:
    """Formats before 7.3 can only be loaded whole."""
    from scipy.io import loadmat, whosmat

    with path.open("rb") as file:
        plain = {
            name: shape
            for name, shape, kind in whosmat(file)
            if kind in ("double", "single") or "int" in kind
        }
        limits.check(path, values=sum(map(math.prod, plain.values())))
        loaded = loadmat(file, variable_names=list(plain))
    return {name: Stored.in_memory(loaded[name]) for name in plain}


def open_variables(path: Path, limits: Limits) -> dict[str, Stored]:
    if not path.is_file():
        raise InputError(f"{path.name} cannot be opened: there is no such file.")
    with reading_as(path, "a decoder's output"), path.open("rb") as file:
        opening = file.read(16)
        file.seek(0)
        if opening.startswith(b"\x93NUMPY"):
            header = npy_header(file, path.name)
            found = {
                path.stem: Stored(
                    header[0], _mapped(file, file.tell(), header), (), header[2].kind in "biuf"
                )
            }
        elif opening.startswith(b"PK"):
            found = _npz(path, replace(limits, bytes=8 * limits.streamed_values))
        elif opening.startswith((b"\x89HDF", b"MATLAB 7.3")):
            found = _hdf5(path, opening.startswith(b"MATLAB"), limits)
        elif opening.startswith(b"MATLAB"):
            found = _matlab(path, limits)
        elif opening.startswith(b"CDF"):
            found = _netcdf(path, "scipy")
        else:
            raise InputError(f"{path.name} is not a .npy, .npz, .mat or netCDF file.")
    total = sum(math.prod(variable.shape) for variable in found.values())
    replace(limits, values=limits.streamed_values).check(path, values=total)
    limits.check(
        path,
        values=8 * max((max(variable.shape, default=1) for variable in found.values()), default=0),
    )

    def guarded(variable: Stored) -> Stored:
        def take(index: Index) -> NDArray[Any]:
            with reading_as(path, "a decoder's output"):
                return variable.take(index)

        return replace(variable, take=take)

    return {name: guarded(variable) for name, variable in found.items()}
