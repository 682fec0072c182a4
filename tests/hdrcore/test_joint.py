import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import stats

import hdrcore as h
from benchmarks.shapes import SIGMAS
from benchmarks.shapes_2d import CLASSIC, FURTHER
from hdrcore.joint import estimation
from hdrcore.joint.comparison import widening_cautions

METHODS = [None, h.Kernel(), h.Histogram(60, smoothing=1)]
NORMAL = np.random.default_rng(0).normal(size=(50_000, 2))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("coverage", "radius"), [(SIGMAS[0], 1.515), (SIGMAS[1], 2.486)])
def test_a_standard_normal(method, coverage, radius):
    density = h.estimate(NORMAL, method=method)
    region = h.hdr(density, coverage)
    (ring,) = region.contours
    assert (ring[0] == ring[-1]).all()
    assert_allclose(np.hypot(*ring.T), radius, rtol=0.06)
    assert_allclose(np.hypot(*density.ellipse(coverage).T), radius, rtol=0.02)
    assert region.size == pytest.approx(np.pi * radius**2, rel=0.05)
    assert region.mass == pytest.approx(coverage, abs=0.005)
    assert_allclose(region.mode, 0, atol=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_a_wall_closes_the_region(seed):
    region = h.hdr(h.estimate(np.random.default_rng(seed).exponential(size=(5000, 2))), 0.95)
    (ring,) = region.contours
    assert ring.min() >= 0
    assert region.size == pytest.approx(4.744**2 / 2, rel=0.07)
    assert region.contains([[0.001, 0.001], [2, 2], [-0.01, 1], [3, 3]]).tolist() == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("name", [*CLASSIC, *FURTHER])
def test_regions_hold_their_mass_in_the_right_place(name):
    shape = (CLASSIC | FURTHER)[name]
    region = h.hdr(h.estimate(shape.draw(20_000, 99)), SIGMAS[0])
    inside = region.contains(shape.points)
    assert inside.mean() == pytest.approx(SIGMAS[0], abs=0.02)
    assert (inside != shape.truth[0]).mean() < 0.035
    drawn = shapely.MultiPolygon([(outline, holes) for outline, *holes in region.pieces])
    assert (shapely.contains_xy(drawn, shape.points[:5000]) != inside[:5000]).mean() < 0.02


def test_holes_and_islands():
    (piece,) = h.hdr(h.estimate(CLASSIC["ring"].draw(20_000, 0)), 0.9).pieces
    assert len(piece) == 2
    islands = h.hdr(h.estimate(CLASSIC["islands"].draw(20_000, 0)), 0.95)
    assert_allclose(islands.masses, [0.753, 0.197], atol=0.012)
    assert islands.areas[0] > 10 * islands.areas[1] > 0


def test_a_valley_on_one_axis_leaves_no_crumbs():
    draws = np.column_stack(
        (NORMAL[:, 0], NORMAL[:, 1] + 0.4 * NORMAL[:, 0] + 7 * (np.arange(50_000) % 3 == 0))
    )
    assert len(h.hdr(h.estimate(draws), 0.95).contours) <= 2


@pytest.mark.parametrize("method", METHODS)
def test_weights_units_and_circles(method):
    r = np.random.default_rng(0)
    flat = r.uniform(-6, 6, (100_000, 2))
    weighted = h.estimate(
        flat * [1e-20, 1] + [0, 1e9], log_weights=-(flat**2).sum(axis=1) / 2, method=method
    )
    assert h.hdr(weighted, SIGMAS[0]).size == pytest.approx(7.21e-20, rel=0.12, abs=0)
    angles = np.column_stack((r.vonmises(np.pi, 1, 20_000), r.normal(size=20_000)))
    region = h.hdr(h.estimate(angles, period=(2 * np.pi, None), method=method), 0.9)
    assert region.contains(angles).mean() == pytest.approx(0.9, abs=0.02)
    assert region.contains([[3.1, 1.8], [-3.1, 1.8], [0, 1.8]]).tolist() == [True, True, False]


def test_overlap_by_area():
    result = h.compare(h.estimate(NORMAL), h.estimate(NORMAL + [2, 0]), SIGMAS[1])
    half = np.arccos(1 / 2.486)
    assert result.overlap == pytest.approx((2 * half - np.sin(2 * half)) / np.pi, abs=0.01)
    assert result.intersection.size == pytest.approx(
        result.overlap * result.region_a.size, rel=0.01
    )
    with pytest.raises(h.InputError, match="one variable"):
        h.compare(h.estimate(NORMAL), h.mixture([0], [1]))
    assert h.compare(h.estimate(NORMAL), h.estimate(NORMAL + [0.5, 0])).kl == pytest.approx(
        0.125, abs=0.01
    )


def test_too_much_smoothing_is_cautioned():
    def cautioned(method):
        return bool(
            widening_cautions(h.hdr(h.estimate(NORMAL, method=method), 0.68), 0.68, NORMAL, None)
        )

    assert [cautioned(None), cautioned(h.Histogram(25, smoothing=2))] == [False, True]


def test_a_triangle_survives_bad_columns_and_never_refits(monkeypatch):
    gappy = np.where(np.arange(50_000) % 10, stats.norm.cdf(NORMAL[:, 0]), np.nan)
    result = h.triangle(
        np.column_stack((NORMAL, np.full(50_000, 3.0), np.full(50_000, np.nan), gappy))
    )
    assert "constant" in result.failures["x1", "x3"]
    assert "missing" in result.failures["x4"]
    assert {("x1", "x2"), ("x2", "x5"), "x3"} <= result.regions.keys()
    monkeypatch.setattr(estimation, "fit_patches", None)
    assert result.at(0.5).regions["x1", "x2"][0].size == pytest.approx(
        2 * np.pi * np.log(2), rel=0.02
    )


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=40)
@given(
    arrays(
        float,
        st.tuples(st.integers(3, 200), st.just(2)),
        elements=st.floats(-99, 99, width=16),
        fill=st.nothing(),
    )
)
def test_any_pairs_give_a_region(method, draws):
    if np.ptp(draws, axis=0).all():
        assert h.hdr(h.estimate(draws, method=method), 0.9).mass > 0.85
