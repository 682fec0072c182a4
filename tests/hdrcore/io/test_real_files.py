import numpy as np
import pytest

import hdrcore as h


def read(real, pattern, **options):
    return h.read_samples(*sorted(real.glob(pattern)), **options)


def sd(samples, name):
    return np.cov(samples[name], aweights=samples.weights) ** 0.5


@pytest.mark.parametrize(
    ("pattern", "shape", "name", "mean"),
    [
        ("stan/cmdstanpy*", (400, 34), "mu", 4.702139),
        ("stan/logistic*", (400, 2), "beta.1", 1.345767),
        ("getdist/Planck*.txt", (6677, 12), "omegam", 0.3064494),
        ("getdist/DES*", (12099, 12), "sigma8", 0.8812668),
        ("nested/gaussian.*", (3282, 5), "p0", -0.001032876),
        ("arviz/*", (2000, 10), "tau", 4.321166),
        ("tables/faithful.csv", (272, 2), "eruptions", 3.487783),
    ],
)
@pytest.mark.parametrize("burn_in", [0, None])
def test_converged_runs_are_read_whole(real, pattern, shape, name, mean, burn_in):
    samples = read(real, pattern, burn_in=burn_in)
    assert samples.values.shape == shape
    assert np.average(samples[name], weights=samples.weights) == pytest.approx(mean, rel=1e-6)


@pytest.mark.parametrize(
    ("pattern", "rows", "name", "whole", "trimmed"),
    [("getdist/cb.*", 3266, "x0", 1.30, 0.97), ("beast/*", 1001, "posterior", 656, 14.6)],
)
def test_burn_in(real, pattern, rows, name, whole, trimmed):
    kept, cut = read(real, pattern, burn_in=0), read(real, pattern)
    assert len(kept) == rows == len(cut) + cut.burn_in
    assert (sd(kept, name), sd(cut, name)) == pytest.approx((whole, trimmed), rel=0.025)
    assert f"{cut.burn_in} of {rows:,} rows" in repr(cut)


def test_cosmology(real):
    planck, des = h.read_samples(real / "getdist/Planck18TTTEEE"), read(real, "getdist/DES_1.txt")
    assert h.summarize(planck, names=["omegam"])["omegam"].text == "0.3064 ± 0.0098"
    (piece,) = h.summarize(des, names=["omegam"])["omegam"].pieces
    assert (piece.low, piece.high) == pytest.approx((0.248 - 0.034, 0.248 + 0.023), abs=0.002)
    assert (des.bounds["H0"], des.labels["sigma8"]) == ((20, 100), r"\sigma_8")
    assert h.summarize(read(real, "getdist/cb.*"))["minuslogprior"].text.endswith("(constant)")


def test_nested_sampling(real):
    multinest = read(real, "nested/1-.txt")
    assert len(multinest.names) == 7
    assert "effective size is 1," in repr(h.summarize(multinest))
    with pytest.raises(h.InputError, match="no weight column"):
        read(real, "nested/pc_dead-birth.txt")


def test_dead_points_are_known_by_content(real, tmp_path):
    (tmp_path / "x").write_bytes((real / "nested/pc_dead-birth.txt").read_bytes())
    with pytest.raises(h.InputError, match="no weight column"):
        h.read_samples(tmp_path / "x")


def test_arviz(real):
    samples = read(real, "arviz/*")
    assert "theta[Choate]" in samples.names
    assert h.estimate(samples["tau"]).cdf(0) == 0


@pytest.mark.parametrize(
    ("table", "names", "rows"),
    [
        ("galaxies", ["dat"], 82),
        ("geyser", ["waiting", "duration"], 299),
        ("stamps", ["stamps"], 485),
        ("enzyme", ["enzyme"], 245),
        ("acidity", ["acidity"], 155),
        ("lane2", ["flow", "speed"], 1318),
        ("wind", ["wind"], 310),
        ("pigeons", ["bearing"], 108),
    ],
)
def test_tables(real, table, names, rows):
    samples = read(real, f"tables/{table}.csv")
    assert (samples.names, len(samples)) == (names, rows)


def test_what_the_tables_show(real):
    assert len(h.summarize(read(real, "tables/faithful.csv"))["eruptions"].pieces) == 2
    wind = h.summarize(read(real, "tables/wind.csv")["wind"], period=2 * np.pi).region
    assert len(wind.intervals) == 1
    assert wind.contains([0.1, 6.2]).all()
    assert sum(map(len, read(real, "tables/pigeons.csv").split("treatment").values())) == 108
