import dask.array as da
import h5py
import numpy as np
import pytest
import scipy.io
import statespacecheck
import xarray as xr
from dask.distributed import Client, LocalCluster, get_task_stream
from numpy.testing import assert_allclose, assert_array_equal

import hdrcore as h
from hdrcore import examples
from hdrcore.recordings.frames import STATUSES, assess

TRACK, ARENA = examples.recording("track"), examples.recording("arena")


def overlaps(*sources, **choice):
    return h.trace(h.read_recording(*sources, **choice)).frames["overlap"]


def save_new_matlab(path, arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file[name] = np.atleast_2d(array).T
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file")


def as_dataset(arrays):
    space = ["x", "y"][: arrays["predictive"].ndim - 1]
    stacks = {name: (["time", *space], arrays[name]) for name in ("predictive", "log_likelihood")}
    return xr.Dataset(stacks, {name: arrays[name] for name in ["time", *space]})


WRITERS = {
    "npz": lambda path, arrays: np.savez(path.open("wb"), **arrays),
    "compressed": lambda path, arrays: np.savez_compressed(path.open("wb"), **arrays),
    "fortran": lambda path, arrays: np.savez(
        path.open("wb"), **{k: np.asfortranarray(v) for k, v in arrays.items()}
    ),
    "matlab": lambda path, arrays: scipy.io.savemat(path, arrays, appendmat=False),
    "matlab 7.3": save_new_matlab,
    "netcdf 3": lambda path, arrays: as_dataset(arrays).to_netcdf(path, engine="scipy"),
    "netcdf 4": lambda path, arrays: (
        as_dataset(arrays).transpose().to_netcdf(path, engine="h5netcdf")
    ),
}


@pytest.mark.parametrize("arrays", [TRACK, ARENA], ids=["track", "arena"])
@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_agrees_with_statespacecheck(tmp_path, kind, arrays):
    WRITERS[kind](tmp_path / "file", arrays)
    frames = h.trace(h.read_recording(tmp_path / "file")).frames
    stacks = arrays["predictive"], np.exp(arrays["log_likelihood"])
    assert_allclose(frames["overlap"], statespacecheck.hpd_overlap(*stacks))
    assert_allclose(frames["kl"], statespacecheck.kl_divergence(*stacks), atol=1e-9)


def test_two_plain_files_go_by_their_order(tmp_path):
    np.save(tmp_path / "z.npy", TRACK["predictive"])
    np.save(tmp_path / "a.npy", TRACK["log_likelihood"])
    recording = h.read_recording(tmp_path / "z.npy", tmp_path / "a.npy")
    assert [(stack.name, stack.is_log) for stack in recording.stacks] == [("z", False), ("a", True)]


def test_the_linear_track(real):
    overlap = overlaps(real / "decoding/linear_track.npz")
    assert (round(overlap.mean(), 4), (overlap < 0.3).sum(), (overlap == 0).sum()) == (
        0.9048,
        145,
        107,
    )


def test_non_local_detector(real):
    path = real / "decoding/non_local_detector.nc"
    recording = h.read_recording(path)
    posterior = xr.load_dataset(path).acausal_posterior.values
    assert [stack.name for stack in recording.stacks] == ["acausal_posterior"]
    frames = h.trace(recording).frames
    assert_allclose(frames["no_position"], posterior[:, :2].sum(axis=1), atol=1e-5)
    masks = h.highest_density_region(posterior[:, 2:52] + posterior[:, 52:])
    assert_allclose(frames["sizes"][:, 0], 2 * masks.sum(axis=1))


def test_states_keep_their_walls_and_a_posterior_is_never_a_silent_prediction(tmp_path):
    stack, dims = (
        np.stack([ARENA["predictive"], ARENA["predictive"][::-1]], axis=1),
        ("time", "state", "x_position", "y_position"),
    )
    data = xr.Dataset(
        {"likelihood": (dims, stack), "causal_posterior": (dims, stack[:, ::-1])},
        {"state": ["a", "b"]},
    )
    data.to_netcdf(tmp_path / "r.nc")
    alone = h.read_recording(tmp_path / "r.nc")
    assert [stack.name for stack in alone.stacks] == ["likelihood"]
    assert_array_equal(alone.read(0, 9)[0][0], stack[:9].sum(axis=1).reshape(9, -1))
    assert (overlaps(tmp_path / "r.nc", prediction="causal_posterior") == 1).all()
    assert_allclose(
        overlaps(tmp_path / "r.nc", prediction="causal_posterior", state="b"),
        h.hpd_overlap(stack[:, 0], stack[:, 1]),
    )


def test_statuses_gaps_and_episodes():
    left, right, flat, empty = [1, 0, 0], [0, 1e-9, 1], [2, 2, 2], [0, 0, 0]
    likelihood = [right, right, empty, right, flat, [1, 1e-9, 1e-9], right, right]
    arrays = {"prior": [left] * 8, "likelihood": likelihood, "time": [0, 1, 2, 3, 4, 5, 6, 60]}
    trace = h.trace(h.read_recording(arrays | {"true_position": [0, 0, 0, 2, 2, np.nan, 0, 0]}))
    assert [STATUSES[code] for code in trace.frames["status"][1:6]] == [
        "infinite_kl",
        "undefined",
        "infinite_kl",
        "uninformative",
        "ok",
    ]
    assert trace.episodes()[["start", "end"]].tolist() == [(0, 2), (3, 4), (6, 7), (60, 61)]
    assert len(trace.episodes(shortest=2)) == 1
    assert trace.overview()["holds_true_position"] == pytest.approx(4 / 6)


def test_zoomed_out_the_worst_frame_still_shows():
    likelihood = np.tile([1.0, 0.0], (100_000, 1))
    likelihood[77_777] = [0, 1]
    trace = h.trace(
        h.read_recording({"prior": np.tile([1.0, 0.0], (100_000, 1)), "likelihood": likelihood})
    )
    assert 77_777 in trace.worst_frames(np.linspace(0, 100_000, 50))[0]


def test_unequal_cells_agree_with_compare():
    r = np.random.default_rng(0)
    x, (a, b) = np.cumsum(r.uniform(0.2, 3, 40)), r.random((2, 20, 40)) ** 6
    frames = h.trace(h.read_recording({"prior": a, "likelihood": b, "position": x})).frames
    pairs = [
        h.compare(h.Density.from_grid(x, p), h.Density.from_grid(x, q))
        for p, q in zip(a, b, strict=True)
    ]
    assert_allclose(frames[["overlap", "kl"]].tolist(), [(pair.overlap, pair.kl) for pair in pairs])
    masses = a * np.diff(pairs[0].a.edges)
    assert_allclose(
        overlaps(
            {"prior": masses / masses.sum(axis=1, keepdims=True), "likelihood": b, "position": x}
        ),
        frames["overlap"],
    )


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"time": [1, 2]}, "no stack"),
        ({"prior": np.ones((3, 4)), "likelihood": np.ones((3, 5))}, "one shape"),
        ({"prior": np.ones((3, 4)), "time": [0, 2, 1]}, "do not at frame 2"),
        ({"prior": [[1, 1, 1, -1]] + [[1] * 4] * 2}, "negative"),
    ],
)
def test_refusals(arrays, cause):
    with pytest.raises(h.InputError, match=cause):
        overlaps(arrays)


def test_dask_arrays_stay_lazy_and_run_on_a_cluster():
    stacks = ARENA["predictive"], np.exp(ARENA["log_likelihood"])
    lazy = (
        xr.DataArray(da.from_array(stacks[0], (100, -1, -1))),
        da.from_array(stacks[1], (170, 20, 20)),
    )
    results = [
        h.hpd_overlap(*lazy),
        h.kl_divergence(*lazy),
        h.highest_density_region(lazy[1]),
        assess(*lazy),
    ]
    assert all(isinstance(result, da.Array) for result in results)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with LocalCluster(**options) as cluster, Client(cluster), get_task_stream() as tasks:
        overlap, kl, masks, frames = da.compute(*results)
    assert tasks.data
    assert_array_equal([overlap, frames["overlap"]], [h.hpd_overlap(*stacks)] * 2)
    assert_array_equal(kl, h.kl_divergence(*stacks))
    assert_array_equal(masks, h.highest_density_region(stacks[1]))
