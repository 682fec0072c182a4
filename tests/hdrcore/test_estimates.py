"""The inputs that other tools get wrong. Each is run on several seeds, as a kind."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats

import hdrcore as h
from benchmarks.shapes import CLASSIC, FURTHER, SIGMAS
from hdrcore.estimation import estimate_logs

METHODS = [None, h.Kernel(), h.Histogram(), h.Histogram(30, smoothing=1)]


@pytest.fixture(params=range(4))
def r(request):
    return np.random.default_rng(request.param)


def ends(draws, coverage=0.95, **options):
    return h.hdr(h.estimate(draws, **options), coverage).intervals


def kinds(result):
    return {caution.kind: caution.value for caution in result.cautions}


def peaks(density):
    heights = np.pad(density.profile.height, 1)
    return len(signal.find_peaks(heights, prominence=0.005 * heights.max())[0])


def metropolis(r, size, jump):
    chain, here = np.empty(size), 0.0
    for index, (step, luck) in enumerate(zip(r.normal(0, jump, size), r.random(size), strict=True)):
        here += step * (np.log(luck) < (here**2 - (here + step) ** 2) / 2)
        chain[index] = here
    return chain


@pytest.mark.parametrize(("wall", "sign"), [(0, 1), (5, -1), (-3.25, 1)])
def test_undeclared_bound(r, wall, sign):
    summary = h.summarize(wall + sign * r.exponential(size=4000), 0.95)
    ((near, far),) = np.sort(sign * (summary.region.intervals - wall))
    assert near == pytest.approx(0, abs=0.002)
    assert far == pytest.approx(2.996, abs=0.2)
    assert summary.mode == pytest.approx(wall, abs=0.002)
    assert summary.text[0] == ("<" if sign > 0 else ">")


def test_nothing_below_zero(r):
    for draws in (r.exponential(size=4000), r.gamma(2, size=50), r.lognormal(size=300)):
        assert h.estimate(draws).cdf(0) == 0


def test_bound_and_rounding(r):
    found = ends(np.round(r.beta(4, 1, 10000), 3))
    assert_allclose(found, [[0.473, 1]], atol=0.015)
    assert found[0, 1] == 1


def test_heavy_tail(r):
    density = h.estimate(r.standard_cauchy(20000))
    assert_allclose(h.hdr(density, 0.5).intervals, [[-1, 1]], atol=0.07)
    assert peaks(density) == 1


def test_many_decades(r):
    summary = h.summarize(r.lognormal(0, 3, 20000), 0.9)
    assert_allclose(summary.region.intervals, [[0, 46.7]], atol=1e-3, rtol=0.1)
    assert summary.region.contains(summary.mode)


@pytest.mark.parametrize("distance", [100, 1e7])
def test_far_modes_placed_end_to_end(r, distance):
    found = ends(np.append(r.normal(0, 1, 2000), r.normal(distance, 1, 2000)))
    assert_allclose(found - [[0], [distance]], [[-1.96, 1.96]] * 2, atol=0.15)


@pytest.mark.parametrize(("apart", "each"), [(8, 300), (10, 100), (30, 2000)])
def test_many_modes(r, apart, each):
    summary = h.summarize(
        (apart * np.arange(15)[:, None] + r.normal(size=(15, each))).ravel(), 0.95
    )
    assert_allclose(summary.region.masses, np.full(15, 0.95 / 15), atol=0.004)
    assert not summary.cautions


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("scale", "offset"), [(1e-20, 0), (1e20, 0), (1, 1e9)])
@pytest.mark.parametrize("shape", ["two peaks", "exponential", "cauchy", "lognormal(1.5)"])
def test_units(method, scale, offset, shape):
    draws = CLASSIC[shape].draw(3000, 0)
    moved = ends(draws * scale + offset, 0.68, method=method)
    assert_allclose((moved - offset) / scale, ends(draws, 0.68, method=method), atol=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_constant(method):
    summary = h.summarize(np.full(1000, 3.0), method=method)
    assert summary.region.intervals.tolist() == [[3, 3]]
    assert "constant" in kinds(summary)
    assert summary.text == "3 (constant)"


@pytest.mark.parametrize("method", METHODS[:2])
def test_missing_values_and_an_outlier(r, method):
    draws = np.append(r.normal(size=4000), [np.nan, np.nan, np.inf, 1e9])
    summary = h.summarize(draws, 0.95, method=method)
    assert_allclose(summary.region.intervals, [[-1.96, 1.96]], atol=0.17)
    assert kinds(summary) == {"dropped": 3}


@pytest.mark.parametrize("unit", [1, 1.0, 1e-20])
def test_counts(r, unit):
    draws = r.poisson(3, 4000) * unit
    region = h.hdr(h.estimate(draws), 0.9)
    assert np.round(region.intervals / unit).tolist() in ([[1, 6]], [[0, 5]])
    assert region.contains(draws).mean() >= 0.9


def test_wide_counts_are_smoothed_and_an_excess_of_zeros_is_not(r):
    wide = ends(r.poisson(400, 1000))
    assert_allclose(wide, [[361, 439]], atol=4)
    assert (wide % 1 == 0).all()
    assert ends(r.poisson(20, 3000) * (r.random(3000) > 0.3), 0.9)[0].tolist() == [0, 0]


def test_rounded(r):
    density = h.estimate(np.round(r.normal(size=2000) * 2) / 2)
    assert peaks(density) == 1
    assert_allclose(h.hdr(density).intervals, [[-1.96, 1.96]], atol=0.15)


def test_rounded_to_significant_digits(r):
    density = h.estimate([float(f"{value:.2g}") for value in r.lognormal(size=5000)])
    assert density.effective_size == 5000
    assert_allclose(h.hdr(density).intervals, [[0.026, 5.19]], atol=0.3)


def test_a_point_mass_beside_a_slab(r):
    summary = h.summarize(r.normal(5, 1, 4000) * (r.random(4000) > 0.3), 0.9)
    assert_allclose(summary.region.masses, [0.3, 0.6], atol=0.03)
    assert kinds(summary) == {"point_mass": 0}


def test_few_draws():
    summary = h.summarize([1, 1, 1, 2, 2, 3, 9])
    assert summary.region.contains(1)
    assert "few_draws" in kinds(summary)


def test_log_weights(r):
    x = r.uniform(-10, 10, 20000)
    summary = h.summarize(x, 0.95, log_weights=-(x**2) / 2 - 5000)
    assert_allclose(summary.region.intervals, [[-1.96, 1.96]], atol=0.08)
    assert summary.effective_size == pytest.approx(3545, rel=0.06)


def test_heavy_zero_and_collapsed_weights(r):
    assert h.summarize([1, 2, 3, 4], weights=[1000, 1, 1, 1], convention="quantiles").best == 1
    assert_array_equal(
        ends([1, 2, 3, 4, 5], weights=[0, 1, 2, 1, 0]), ends([2, 3, 4], weights=[1, 2, 1])
    )
    for rest in (1e-30, 1e-9):
        draws = r.normal(size=5000)
        summary = h.summarize(draws, weights=np.append(1, np.full(4999, rest)))
        assert "effective size is 1," in str(summary)
        assert summary.best == pytest.approx(draws[0], abs=0.05)


def test_repeated_draws(r):
    chain = metropolis(r, 20000, 13)
    assert (np.diff(chain) == 0).mean() > 0.88
    for draws in (chain, r.permutation(chain)):
        density = h.estimate(draws)
        assert 500 < density.effective_size < 1800
        assert peaks(density) == 1


def test_autocorrelation_counts_and_sorting_does_not(r):
    walkers = signal.lfilter([1], [1, -0.9], r.normal(size=(2000, 16)), axis=0)
    for series in (walkers.T.ravel(), walkers.ravel()):
        assert h.estimate(series).effective_size == pytest.approx(32000 / 19, rel=0.35)
    assert h.estimate(np.sort(r.normal(size=900))).effective_size == 900


@pytest.mark.parametrize("method", METHODS[:2])
def test_angles(r, method):
    ((low, high),) = ends(r.vonmises(np.pi, 10, 4000), period=2 * np.pi, method=method)
    assert (high - low) / 2 == pytest.approx(0.639, abs=0.04)
    assert np.cos((low + high) / 2) < -0.999


def test_angles_all_round_the_circle(r):
    degrees = np.degrees(np.append(r.vonmises(0, 3, 2000), r.vonmises(np.pi, 3, 2000))) % 360
    for draws in (degrees, np.round(degrees, -1)):
        region = h.hdr(h.estimate(draws, period=360), 0.6)
        assert_allclose(region.masses, [0.3, 0.3], atol=0.04)
        assert region.contains([0, 90, 180, 270, 360]).tolist() == [True, False, True, False, True]


def test_chains_by_draws(r):
    summary = h.summarize(r.normal(size=(4, 1000)))
    assert "4 chains of 1,000 draws" in str(summary)
    assert summary.effective_size == 4000


@pytest.mark.parametrize("name", [*CLASSIC, *FURTHER])
def test_little_is_misplaced(name):
    shape = (CLASSIC | FURTHER)[name]
    density = h.estimate(shape.draw(20000, 99))
    for coverage, truth in zip(SIGMAS, shape.truth, strict=True):
        assert (h.hdr(density, coverage).contains(shape.points) != truth).mean() < 0.03


def test_kernel_and_histogram_match_their_naive_twins(r):
    draws, weights, x = r.normal(size=500), r.random(500), np.linspace(-3, 3, 50)
    naive = stats.norm.pdf(x[:, None], draws, 0.3) @ weights / weights.sum()
    assert_allclose(
        h.estimate(draws, weights=weights, method=h.Kernel(0.3)).pdf(x), naive, atol=3e-3
    )
    heights, edges = np.histogram(draws, 17, weights=weights, density=True)
    histogram = h.estimate(draws, weights=weights, method=h.Histogram(17))
    assert_allclose(histogram.pdf((edges[1:] + edges[:-1]) / 2), heights, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
@given(
    arrays(float, st.integers(1, 300), elements=st.floats(-1e6, 1e6, width=32) | st.integers(0, 9)),
    st.booleans(),
    st.sampled_from([None, None, 7.0]),
)
def test_any_numbers_give_the_same_region_twice(method, draws, weighted, period):
    weights = np.random.default_rng(0).random(len(draws)) ** 9 if weighted else None
    first, second = (
        h.summarize(draws, 0.9, weights=weights, period=period, method=method) for _ in range(2)
    )
    assert first.region.mass > 0.899
    assert first.text == second.text
    assert_array_equal(first.region.intervals, second.region.intervals)


@pytest.mark.parametrize(
    ("draws", "options", "cause"),
    [
        ([], {}, "empty"),
        ([np.nan], {}, "missing"),
        (["a"], {}, "numbers"),
        ([1, 2], {"weights": [1, -1]}, "negative"),
        ([1, 2], {"weights": [0, 0]}, "no draw any weight"),
        ([1, 2], {"weights": [1]}, "one entry a draw"),
        ([1, 2], {"coverage": 95}, "pass 0.95"),
        ([1, 2], {"bounds": (1.5, None)}, "outside the bounds"),
        ([1, 2], {"period": -1}, "positive"),
        ([1, 2], {"method": "kde"}, "Kernel"),
        ([1, 2], {"convention": "eti"}, "quantiles"),
    ],
)
def test_bad_input(draws, options, cause):
    with pytest.raises(h.InputError, match=cause):
        h.summarize(draws, **options)


def test_a_steep_rise_is_not_taken_for_a_pole():
    for seed in range(60):
        draws = 1.5 + np.random.default_rng(seed).gamma(2.5, 0.5, 2000)
        assert h.estimate(draws).mode == pytest.approx(2.25, abs=0.2)


@pytest.mark.parametrize("tilt", [1, 1.5])
def test_a_heavy_draw_in_a_tail_is_no_peak(r, tilt):
    for x in r.normal(size=(3, 5000)):
        summary = h.summarize(x, log_weights=tilt * x)
        assert summary.mode == pytest.approx(tilt, abs=0.45)
        assert len(summary.pieces) == 1


@pytest.mark.parametrize(
    "truth", [stats.nbinom(0.3, 0.001), stats.zipf(2), stats.gamma(0.05), stats.beta(0.1, 0.1)]
)
def test_sharp_poles_and_long_tailed_counts_hold_their_mass(r, truth):
    region = h.hdr(h.estimate(truth.rvs(5000, random_state=r)), 0.9)
    assert len(region.intervals) <= 2
    assert region.contains(truth.rvs(50_000, random_state=r)).mean() == pytest.approx(
        0.9, abs=0.025
    )


def test_levels_and_frequency_tables(r):
    doses = r.choice([0.1, 0.25, 1, 3], 500, p=[0.4, 0.02, 0.3, 0.28])
    assert h.summarize(doses, 0.9).text == "{0.1} ∪ {1} ∪ {3}"
    assert ends(np.arange(30), 0.9, weights=stats.poisson(3).pmf(np.arange(30))).tolist() == [
        [1, 6]
    ]
    assert ends(np.append(r.poisson(3, 4000), 999_999), 0.9).tolist() in ([[1, 6]], [[0, 5]])


def test_chains_that_disagree(r):
    assert "r_hat" in kinds(h.summarize(r.normal([[0], [0], [3]], size=(3, 500))))


def test_a_fit_in_logs_keeps_the_declared_bounds():
    draws = 10 ** np.random.default_rng(0).uniform(1, 3, 300)
    assert estimate_logs(draws, bounds=(10, 1000)).support == pytest.approx((1, 3))
    assert estimate_logs(draws, bounds=(0, 1000)).support[1] == pytest.approx(3)
