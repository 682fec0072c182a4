"""ArviZ's netCDF files and emcee's HDF5 files."""

import math
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..errors import InputError
from .columns import CHAIN, Columns, chain_numbers
from .limits import Limits, reading_as
from .objects import from_dataset

_MOST_OBJECTS = 200_000


def check_self_contained(file: h5py.File, path: Path, limits: Limits) -> None:
    """HDF5 has three ways to name another file, and each would let a file read its host's."""
    links: list[tuple[str, Any]] = []
    file.visititems_links(lambda *link: links.append(link) or len(links) > _MOST_OBJECTS or None)  # type: ignore[func-returns-value]
    if len(links) > _MOST_OBJECTS:
        raise InputError(f"The file has more than {_MOST_OBJECTS:,} objects.")
    for name, link in links:
        item = file[name] if isinstance(link, h5py.HardLink) else None
        is_data = isinstance(item, h5py.Dataset)
        if isinstance(link, h5py.ExternalLink) or (is_data and (item.is_virtual or item.external)):  # type: ignore[union-attr]
            raise InputError(f"{name!r} is a link to another file. Save a self-contained copy.")
        if item is not None and is_data and item.chunks:
            limits.check(path, bytes=math.prod(item.chunks) * item.dtype.itemsize)


def check_size(datasets: list[Any], path: Path, limits: Limits) -> None:
    limits.check(
        path,
        values=sum(math.prod(item.shape or ()) for item in datasets),
        bytes=sum(math.prod(item.shape or ()) * item.dtype.itemsize for item in datasets),
    )


def _emcee(group: h5py.Group, path: Path, limits: Limits) -> Columns:
    """The datasets are grown ahead of the sampler, so their last steps may be blank."""
    steps, (_, walkers, variables) = int(group.attrs["iteration"]), group["chain"].shape
    if steps < 1:
        raise InputError("The emcee run has no completed steps.")
    limits.check(path, values=steps * walkers * (variables + 2), columns=variables)
    chain = np.asarray(group["chain"].astype(float)[:steps])
    numbers = {f"x{index + 1}": chain[..., index].T.ravel() for index in range(variables)}
    numbers[CHAIN] = chain_numbers(walkers, len(chain))
    if "log_prob" in group and group["log_prob"].shape[1:] == (walkers,):
        numbers["log_prob__"] = group["log_prob"].astype(float)[: len(chain)].T.ravel()
    return Columns("emcee", numbers, is_markov=True)


def read_hdf5(path: Path, limits: Limits) -> Columns:
    import xarray as xr

    # Through a stream HDF5 takes no lock, so a run can be opened while its sampler is writing.
    with reading_as(path, "HDF5 or netCDF"), path.open("rb") as stream:
        with h5py.File(stream) as file:
            check_self_contained(file, path, limits)
            for item in file.values():
                if isinstance(item, h5py.Group) and "chain" in item and "iteration" in item.attrs:
                    return _emcee(item, path, limits)
            group = "posterior" if "posterior" in file else "/"
            datasets = [item for item in file[group].values() if isinstance(item, h5py.Dataset)]
            if not datasets:
                raise InputError(
                    f"There is no posterior group or emcee chain, only: {', '.join(file)}."
                )
            check_size(datasets, path, limits)
        with xr.open_dataset(
            stream, engine="h5netcdf", group=group, phony_dims="sort", decode_times=False
        ) as data:
            return from_dataset(data, limits.columns)


def read_classic_netcdf(path: Path, limits: Limits) -> Columns:
    import xarray as xr

    with (
        reading_as(path, "netCDF"),
        xr.open_dataset(path, engine="scipy", decode_times=False) as data,
    ):
        check_size(list(data.variables.values()), path, limits)
        return from_dataset(data, limits.columns)
