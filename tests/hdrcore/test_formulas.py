import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats

import hdrcore as h
from hdrcore.conventions import report
from hdrcore.families import FAMILIES, family_density

ONE_SIGMA, TWO_SIGMA = stats.chi2.cdf([1, 4], df=1)
BETA = stats.beta(3.632234756199539, 6.527326933635796)
wrap = h.Density.from_distribution

components = st.lists(
    st.tuples(st.floats(-50, 50), st.floats(-3, 1.5).map(lambda p: 10**p), st.floats(0.01, 1)),
    min_size=1,
    max_size=5,
)
mixtures = components.map(lambda rows: h.mixture(*zip(*rows, strict=True)))


@pytest.mark.parametrize(
    ("density", "coverage", "intervals", "masses"),
    [
        (h.mixture([30, 70], [4, 4]), 0.95, [[22.160144, 37.839856], [62.160144, 77.839856]], None),
        (
            h.mixture([30, 70], [4, 4], [0.7, 0.3]),
            0.9,
            [[22.573074, 37.426926], [64.704182, 75.295818]],
            [0.655655, 0.244345],
        ),
        (h.mixture([45, 55], [4, 4]), 0.9, [[39.872020, 60.127980]], None),
        (
            h.mixture([-2, 2], [1, 1], [0.6, 0.4]),
            ONE_SIGMA,
            [[-3.176753, -0.800746], [1.228150, 2.757537]],
            [0.460103, 0.222587],
        ),
        (h.mixture([-2, 2], [1, 1], [0.6, 0.4]), TWO_SIGMA, [[-3.798812, 3.557176]], None),
        (wrap(BETA), ONE_SIGMA, [[0.187006, 0.482149]], None),
        (wrap(BETA), TWO_SIGMA, [[0.090913, 0.641490]], None),
        (wrap(stats.gamma(2.5, scale=0.5)), 0.95, [[0.074060, 2.797866]], None),
        (wrap(stats.lognorm(1)), 0.95, [[0.026092, 5.186948]], None),
        (wrap(stats.expon()), 0.95, [[0, -np.log(0.05)]], None),
        (wrap(stats.cauchy()), 0.999, [np.tan(np.pi * 0.4995) * np.array([-1, 1])], None),
        (wrap(stats.Normal()), 0.95, [[-1.959964, 1.959964]], None),
        (wrap(stats.gamma(0.2)), 0.9, [[0, stats.gamma(0.2).ppf(0.9)]], None),
        (wrap(stats.beta(0.5, 0.5)), 0.5, [[0, 0.1464466], [0.8535534, 1]], [0.25, 0.25]),
    ],
)
def test_known_regions(density, coverage, intervals, masses):
    region = h.hdr(density, coverage)
    assert_allclose(region.intervals, intervals, atol=1e-6, rtol=0)
    assert region.mass == pytest.approx(coverage, abs=1e-9)
    if masses:
        assert_allclose(region.masses, masses, atol=1e-6)


def test_the_log_scale_gives_another_region():
    assert_allclose(np.exp(h.hdr(h.mixture([0], [1])).intervals), [[0.141, 7.10]], rtol=1e-3)


@pytest.mark.parametrize(
    ("coverage", "tails"), [(ONE_SIGMA, [0.208878, 0.507368]), (TWO_SIGMA, [0.107083, 0.663345])]
)
def test_beta_conventions(coverage, tails):
    density = wrap(BETA)
    region = h.hdr(density, coverage)
    quantiles = report(density, "quantiles", region, coverage)
    assert_allclose(quantiles.region.intervals, [tails], atol=1e-6)
    assert_allclose(
        [density.mode, quantiles.best, *density.moments()],
        [0.322595, 0.347840, 0.357519, 0.143468],
        atol=1e-6,
    )


@given(mixtures, st.floats(0.01, 0.999))
def test_a_mixture_region_meets_the_definition(density, coverage):
    region = h.hdr(density, coverage)
    ends = region.intervals
    below = stats.norm.cdf(ends[..., None], density.means, density.stds) @ density.weights
    assert np.diff(below).sum() == pytest.approx(coverage, abs=1e-8)
    assert_allclose(density.pdf(ends), region.threshold, rtol=1e-6)
    x = (density.means + density.stds * np.linspace(-6, 6, 2001)[:, None]).ravel()
    clear = np.abs(density.pdf(x) / region.threshold - 1) > 1e-6
    assert (region.contains(x) == (density.pdf(x) > region.threshold))[clear].all()


@pytest.mark.parametrize(("scale", "offset"), [(1e-20, 0), (1e20, 0), (1, 1e9)])
def test_units_do_not_matter(scale, offset):
    plain = h.hdr(h.mixture([0, 5], [1, 0.5]), 0.8).intervals
    moved = h.hdr(h.mixture([offset, offset + 5 * scale], [scale, scale / 2]), 0.8).intervals
    assert_allclose((moved - offset) / scale, plain, atol=1e-6)


def test_a_spike_with_little_mass_is_its_own_piece():
    region = h.hdr(h.mixture([0, 300], [100, 1e-5], [1, 1e-4]), 0.5)
    assert len(region.intervals) == 2
    assert region.masses[1] == pytest.approx(1e-4, rel=1e-2)


@pytest.mark.parametrize("flat", [stats.uniform(), stats.beta(1, 1)])
def test_ties_are_all_inside(flat):
    region = h.hdr(wrap(flat), 0.3)
    assert_allclose(region.intervals, [[0, 1]])
    assert wrap(flat).mode == pytest.approx(0.5)


def test_jumps_in_a_formula():
    steps = stats.rv_histogram(([1, 5, 1, 3], [0, 1, 2, 3, 4]), density=True)()
    assert_allclose(h.hdr(wrap(steps), 0.7).intervals, [[1, 2], [3, 4]], atol=1e-6)


def test_counts():
    region = h.hdr(wrap(stats.poisson(3)), 0.9)
    assert region.intervals.tolist() == [[1, 6]]
    assert region.size == 6
    assert region.mass == pytest.approx(stats.poisson(3).pmf(range(1, 7)).sum())
    assert h.hdr(wrap(stats.poisson(3)), 0.1).intervals.tolist() == [[2, 3]]


@pytest.mark.parametrize("kappa", [0.5, 10, 500])
def test_an_arc_holds_its_coverage(kappa):
    region = h.hdr(wrap(stats.vonmises(kappa, loc=3)), 0.95)
    ((low, high),) = region.intervals
    assert (low + high) / 2 == pytest.approx(3)
    assert integrate.quad(stats.vonmises(kappa, 3).pdf, low, high)[0] == pytest.approx(0.95, 1e-6)
    assert region.contains([3 - 2 * np.pi, 3 + np.pi]).tolist() == [True, False]


def test_walls_renormalise():
    half = h.mixture([0], [1]).without(np.array([[-50.0, 0]]))
    region = h.hdr(half, 0.95)
    assert_allclose(region.intervals, [[0, 1.959964]], atol=1e-6)
    assert not region.contains(-1e-9)
    assert half.moments()[0] == pytest.approx(np.sqrt(2 / np.pi))


@given(mixtures, st.floats(0.05, 0.95))
def test_no_interval_beats_the_shortest(density, coverage):
    found = report(density, "shortest", h.hdr(density, coverage), coverage).region
    lower = np.linspace(1e-6, 1 - coverage - 1e-6, 400)
    lengths = density.quantile(lower + coverage) - density.quantile(lower)
    assert found.mass == pytest.approx(coverage, abs=1e-7)
    assert found.size <= lengths.min() * (1 + 1e-5)


def test_quantiles_invert_the_cdf():
    density = h.mixture([0, 9], [1, 0.01], [2, 1])
    for probability in (1e-6, 0.3, 0.7, 0.999):
        root = optimize.brentq(lambda x, p=probability: density.cdf(x) - p, -9, 20, xtol=1e-13)
        assert density.quantile(probability) == pytest.approx(root, abs=1e-7)


def test_bars_are_marked():
    def marks(density, convention):
        bar = report(density, convention, h.hdr(density), 0.95)
        return bar.leaves_support, bar.bridges_valley

    assert marks(wrap(stats.expon()), "mean") == (True, False)
    assert marks(wrap(stats.expon()), "quantiles") == (False, False)
    assert marks(h.mixture([30, 70], [4, 4]), "shortest") == (False, True)
    cauchy = wrap(stats.cauchy())
    assert report(cauchy, "mean", h.hdr(cauchy), 0.95).region.size == 0


@pytest.mark.parametrize("name", FAMILIES)
@given(data=st.data())
def test_every_family_over_its_domain(name, data):
    values = tuple(
        data.draw((st.integers if parameter.whole else st.floats)(*parameter.bounds))
        for parameter in FAMILIES[name].parameters
    )
    region = h.hdr(family_density(name, values), 0.9)
    assert 0.9 - 1e-6 <= region.mass <= 1 + 1e-9


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: h.hdr(h.mixture([0], [1]), 95), "pass 0.95"),
        (lambda: h.hdr([1, 2, 3]), "must be a Density"),
        (lambda: h.mixture([0, 1], [1]), "one entry a component"),
        (lambda: h.mixture([0], [0]), "positive"),
        (lambda: h.mixture([np.nan], [1]), "finite"),
        (lambda: h.mixture([0], [1], [-1]), "negative"),
        (lambda: wrap(stats.beta), "parameters set"),
        (lambda: wrap(stats.beta(-1, 1)), "domain"),
        (lambda: h.Density.from_grid([0, 2, 1], [1, 1, 1]), "sorted"),
        (lambda: h.Density.from_grid([0, 1], [1, -1]), "negative"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(h.InputError, match=cause):
        call()
