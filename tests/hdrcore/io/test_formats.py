import contextlib
import io
import zipfile

import arviz
import emcee
import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

import hdrcore as h
from hdrcore.burn_in import find_burn_in

DRAWS = np.random.default_rng(0).normal(size=(4, 200, 2))
FRAME = pd.DataFrame(DRAWS[0], columns=["a", "b"])
WRITERS = {
    "xlsx": lambda stream: FRAME.to_excel(stream, startrow=2, startcol=1, engine="openpyxl"),
    "parquet": lambda stream: FRAME.set_axis(np.arange(200) ** 2).to_parquet(stream),
    "npz": lambda stream: np.savez(stream, a=FRAME.a, b=FRAME.b, seed=3),
    "named npz": lambda stream: np.savez_compressed(stream, draws=DRAWS[0], names=["a", "b"]),
    "npy": lambda stream: np.save(stream, FRAME.to_records(index=False)),
    "netcdf": lambda stream: stream.write(FRAME.to_xarray().to_netcdf(engine="h5netcdf")),
}


def written(kind):
    stream = io.BytesIO()
    WRITERS[kind](stream)
    return stream.getvalue()


@pytest.mark.parametrize("kind", WRITERS)
def test_binary_tables_are_known_by_content(tmp_path, kind):
    (tmp_path / "data").write_bytes(written(kind))
    samples = h.read_samples(tmp_path / "data")
    assert samples.names == ["a", "b"]
    assert_allclose(samples.values, DRAWS[0])


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "netcdf"])
@given(place=st.floats(0, 0.999), byte=st.integers(0, 255), cut=st.booleans())
@pytest.mark.filterwarnings("ignore")
def test_damaged_files(tmp_path_factory, kind, place, byte, cut):
    content = bytearray(written(kind))
    index = int(place**3 * len(content))
    content[index : None if cut else index + 1] = [byte]
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content)
    with contextlib.suppress(h.InputError):
        assert len(h.read_samples(path))


@pytest.mark.parametrize("array", [DRAWS, DRAWS.swapaxes(0, 1), DRAWS[..., 0]])
def test_chains_by_draws(tmp_path, array):
    np.save(tmp_path / "x.npy", array)
    samples = h.read_samples(tmp_path / "x.npy")
    assert_array_equal(samples.by_chain("x1"), DRAWS[..., 0])
    assert "4 chains of 200 draws" in repr(samples)


def test_pickles_and_false_sizes_are_refused(tmp_path):
    np.save(tmp_path / "x.npy", np.array([{}], dtype=object))
    with pytest.raises(h.InputError, match="pickled"):
        h.read_samples(tmp_path / "x.npy")
    with zipfile.ZipFile(tmp_path / "x.npz", "w") as archive, archive.open("x.npy", "w") as stream:
        np.lib.format.write_array_header_1_0(
            stream, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
        )
    book = openpyxl.Workbook()
    book.active["XFD1"] = 1
    for row in range(2, 3000):
        book.active[f"A{row}"] = 1
    book.save(tmp_path / "x.xlsx")
    for name in ("x.npz", "x.xlsx"):
        with pytest.raises(h.InputError, match="too large"):
            h.read_samples(tmp_path / name)


def test_emcee_keeps_completed_steps(tmp_path):
    backend = emcee.backends.HDFBackend(tmp_path / "run.h5")
    sampler = emcee.EnsembleSampler(
        10, 2, lambda x: -(x**2).sum(axis=1) / 2, vectorize=True, backend=backend
    )
    sampler.random_state = np.random.RandomState(0).get_state()
    sampler.run_mcmc(20 + 1e-3 * DRAWS[0, :10], 400)
    backend.grow(100, None)
    assert_array_equal(
        h.read_samples(tmp_path / "run.h5", burn_in=0).by_chain("x2"), backend.get_chain()[..., 1].T
    )
    assert h.read_samples(tmp_path / "run.h5")["x1"].std() == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("how", ["link", "storage", "virtual"])
def test_hdf5_cannot_name_another_file(tmp_path, how):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        if how == "link":
            file["posterior/x"] = h5py.ExternalLink("other.h5", "/x")
        elif how == "storage":
            file.create_dataset("posterior/x", (4,), "u1", external=[("other.bin", 0, 4)])
        else:
            layout = h5py.VirtualLayout((4,), "f8")
            layout[:] = h5py.VirtualSource("other.h5", "x", (4,))
            file.create_virtual_dataset("x", layout)
    with pytest.raises(h.InputError, match="link to another file"):
        h.read_samples(tmp_path / "x.h5")


@pytest.mark.parametrize(
    ("comments", "rows"),
    [
        ("# method = sample\n# num_warmup = 5\n# save_warmup = true\n# thin = 2\n", 7),
        ("# num_warmup = 5\n# save_warmup = false (Default)\n", 10),
        ("# method = variational\n", 9),
    ],
)
def test_cmdstan(tmp_path, comments, rows):
    (tmp_path / "x.csv").write_text(
        comments + "lp__,weight,x\n" + "".join(f"0,1,{i}\n" for i in range(10))
    )
    samples = h.read_samples(tmp_path / "x.csv")
    assert (samples.names, samples["x"][0]) == (["weight", "x"], 10 - rows)


def test_montepython_mrbayes_and_equal_weights(tmp_path):
    rows = [f"{1 + i % 3}  {a * a:.6g}\t{a:.6e}\t{b:.6e}\t\n" for i, (a, b) in enumerate(DRAWS[0])]
    rows.insert(50, "# After 50 accepted steps: update proposal with max(R-1) = 0.5\n")
    (tmp_path / "2026-01-02_200__1.txt").write_text("".join(rows))
    (tmp_path / "2026-01-01_100_.paramnames").write_text("a \t \\alpha \nb \t b \n")
    chain = h.read_samples(tmp_path / "2026-01-02_200__1.txt")
    assert (chain.names, chain.weights[:3].tolist()) == (["a", "b"], [1, 2, 3])

    lines = [f"{100 * i}\t{a}\t{b}\n" for i, (a, b) in enumerate(DRAWS[0])]
    (tmp_path / "x.p").write_text("[ID: 9409050143]\nGen\tLnL\tr(A<->C)\n" + "".join(lines))
    assert (
        h.read_samples(tmp_path / "x.p", burn_in=0.25)
        .describe()
        .startswith("MrBayes: 150 rows of 2")
    )

    np.savetxt(tmp_path / "1-post_equal_weights.dat", DRAWS[0])
    assert h.read_samples(tmp_path / "1-post_equal_weights.dat").names == ["x1"]


def test_files_of_different_runs_are_not_joined(tmp_path):
    FRAME.to_csv(tmp_path / "1.csv")
    FRAME.rename(columns={"b": "c"}).to_csv(tmp_path / "2.csv")
    with pytest.raises(h.InputError, match="not chains of one run"):
        h.read_samples(tmp_path / "1.csv", tmp_path / "2.csv")


@pytest.mark.parametrize("memory", [0, 0.9, 0.99])
def test_burn_in_is_found_only_where_there_is_one(memory):
    r = np.random.default_rng(0)
    noise = signal.lfilter([(1 - memory**2) ** 0.5], [1, -memory], r.normal(size=(100, 5, 6000)))[
        ..., 2000:
    ]
    assert sum(find_burn_in([chain]) != [0] for chain in noise) <= 4
    for chain in noise[:20] + 12 * np.exp(-np.arange(4000) / 80):
        assert 150 < find_burn_in([chain])[0] < 1300


def test_plain_data_is_never_trimmed(tmp_path):
    np.savetxt(tmp_path / "x.txt", DRAWS[0] + 50 * 0.8 ** np.arange(200)[:, None])
    assert len(h.read_samples(tmp_path / "x.txt")) == 200


def test_diagnostics_are_those_of_arviz():
    data = xr.Dataset({"x": (("chain", "draw"), DRAWS[..., 0].cumsum(axis=1))})
    checks = h.summarize(data).samples.diagnostics("x")
    assert_allclose([checks.ess, checks.r_hat], [arviz.ess(data).x, arviz.rhat(data).x], rtol=1e-3)


def test_pandas_and_xarray_objects():
    expected = h.summarize(DRAWS[..., 0].ravel()).text
    array = xr.DataArray(DRAWS[..., 0].T, dims=("draw", "chain"))
    frame = pd.DataFrame({"<i>": pd.array([*DRAWS[..., 0].ravel(), None], dtype="Float64"), "b": 1})
    assert h.summarize(array).text == h.summarize(frame["<i>"]).text == expected
    assert h.summarize(arviz.from_dict({"x": DRAWS}))["x[0]"].text == expected
    assert f"<td>&lt;i&gt;</td><td>{expected}</td>" in h.summarize(frame)._repr_html_()


def test_a_plain_table_is_cautioned_only_for_a_clear_transient(tmp_path):
    def kinds(values):
        np.save(tmp_path / "x.npy", values)
        return [caution.kind for caution in h.read_samples(tmp_path / "x.npy").cautions]

    r = np.random.default_rng(0)
    assert kinds(r.normal(size=5000) + 60 * np.exp(-np.arange(5000) / 100)) == ["burn_in"]
    assert not kinds(np.sort(r.normal(size=5000)))
    assert not any(kinds(r.standard_cauchy((2000, 3))) for _ in range(50))
