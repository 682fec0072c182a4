import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import hdrcore as h
from benchmarks.shapes import CLASSIC, FURTHER, normals
from hdrcore.estimators.stick_breaking import VARIANCE_SCALE, VARIANCE_SHAPE
from hdrcore.modality.tree import ModeTree
from tests.hdrcore.test_estimates import metropolis

THREE = normals(3, (0.35, -1.6, 1.3), (0.4, 4.6, 1.5), (0.25, 14, 2))


@pytest.mark.parametrize("name", [*CLASSIC, *FURTHER])
def test_counts(name):
    shape = (CLASSIC | FURTHER)[name]
    assert h.find_modes(shape.draw(50_000, 99)).count == shape.modes


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-20, 0), (1, 1e9)])
def test_what_is_said_of_each_mode(scale, offset):
    found = h.find_modes(THREE.draw(4000, 0) * scale + offset)
    assert_allclose(found.masses, [0.35, 0.4, 0.25], atol=0.02)
    assert (
        np.abs(found.locations - offset - np.array([-1.6, 4.6, 14]) * scale) < 4 * found.errors
    ).all()
    assert (found.errors < 0.2 * scale).all()
    assert (found.evidence > 0.999).all()
    assert all(mode.prominence > 0.7 for mode in found.modes)


@pytest.mark.parametrize(
    "make",
    [
        lambda r: np.round(r.normal(size=2000) * 2) / 2,
        lambda r: np.round(r.beta(4, 1, 10000), 3),
        lambda r: r.poisson(30, 3000),
        lambda r: r.standard_cauchy(20000),
        lambda r: r.lognormal(0, 3, 5000),
        lambda r: metropolis(r, 5000, 13),
        lambda r: np.append(r.normal(size=1000), 1e9),
        lambda r: r.normal(size=8),
        lambda r: np.full(9, 2.0),
    ],
)
def test_none_is_invented(make):
    assert [h.find_modes(make(np.random.default_rng(seed))).count for seed in range(8)] == [1] * 8


def test_p_values_are_calibrated_on_a_flat_density():
    def least(seed):
        found = h.find_modes(np.random.default_rng(seed).random(1000))
        return min(
            (mode.p_value for mode in (*found.modes, *found.weak) if mode.p_value), default=1
        )

    chances = np.array([least(seed) for seed in range(5000, 5200)])
    assert (chances < 0.035).mean() <= 0.06
    assert 0.2 < (chances < 0.3).mean() < 0.4


def test_circles_small_clusters_and_many():
    r = np.random.default_rng(0)
    assert h.find_modes(r.vonmises(np.pi, 2, 3000), period=2 * np.pi).count == 1
    both = h.find_modes(r.vonmises([0, np.pi], 4, (1500, 2)).ravel(), period=2 * np.pi)
    assert_allclose(np.sort(np.cos(both.locations)), [-1, 1], atol=0.01)
    assert h.find_modes(np.append(r.normal(size=10_000), r.normal(30, 1, 25))).count == 2
    assert h.find_modes(r.normal(8 * np.arange(15), size=(150, 15)).ravel()).count == 15


def test_a_piece_with_no_mode_is_always_explained():
    explained = 0
    for seed in range(25):
        density = h.estimate(THREE.draw(45, seed))
        found, summary = h.find_modes(density), h.summarize(density)
        if any("no confirmed mode" in line for line in found.explain(summary.region)):
            assert found.weak
            assert "unstable_gap" in [caution.kind for caution in summary.cautions]
            explained += 1
    assert explained


@pytest.mark.parametrize(
    ("table", "expected"),
    [("galaxies", {1: 3046, 2: 2500, 3: 936}), ("stamps", {1: 0.006726, 7: 0.001484})],
)
def test_critical_bandwidths(real, table, expected):
    tree = ModeTree(
        h.estimate(h.read_samples(real / f"tables/{table}.csv").values).origin.column.draws
    )
    assert_allclose([*map(tree.critical_bandwidth, expected)], [*expected.values()], rtol=6e-4)


def test_real_tables(real):
    assert h.find_modes(h.read_samples(real / "tables/faithful.csv")["eruptions"]).count == 2
    assert 2 <= h.find_modes(h.read_samples(real / "tables/stamps.csv").values).count <= 7


def plain_gibbs(x, points, components=15, sweeps=3000):
    """The same model, one draw at a time, from a cold start."""
    r, densities = np.random.default_rng(1), []
    labels, stds = r.integers(components, size=len(x)), np.ones(components)
    centre, prior = (x.min() + x.max()) / 2, (2 / np.ptp(x)) ** 2
    for _ in range(sweeps):
        groups = [x[labels == k] for k in range(components)]
        sizes = np.array([len(group) for group in groups])
        precision = prior + sizes / stds**2
        means = r.normal(
            (prior * centre + [g.sum() for g in groups] / stds**2) / precision, precision**-0.5
        )
        squares = np.array([((g - mean) ** 2).sum() for g, mean in zip(groups, means, strict=True)])
        stds = np.sqrt((VARIANCE_SCALE + squares / 2) / r.gamma(VARIANCE_SHAPE + sizes / 2))
        breaks = np.append(r.beta(1 + sizes, 1 + len(x) - sizes.cumsum())[:-1], 1)
        weights = breaks * np.append(1, np.cumprod(1 - breaks[:-1]))
        chances = (weights * stats.norm.pdf(x[:, None], means, stds)).cumsum(axis=1)
        labels = (chances < r.random((len(x), 1)) * chances[:, -1:]).sum(axis=1)
        densities.append(stats.norm.pdf(points[:, None], means, stds) @ weights)
    return np.array(densities[sweeps // 3 :])


def test_the_band_is_that_of_a_plain_gibbs_sampler():
    x = THREE.draw(400, 0)
    x, points = x / np.diff(np.quantile(x, [0.16, 0.84])) * 2, np.linspace(-0.4, 2.2, 30)
    fit, reference = h.estimate(x, method=h.DirichletProcess(15)), plain_gibbs(x, points)
    expected = np.quantile(reference, [0.025, 0.975], axis=0)
    widths = np.diff(expected, axis=0)
    assert (np.abs(fit.band(points) - expected) / widths).mean() < 0.1
    assert (np.abs(fit.pdf(points) - reference.mean(axis=0)) / widths).max() < 0.15


def test_the_mixture_fit():
    draws = THREE.draw(3000, 0)
    fit, again = (h.estimate(draws, method=h.DirichletProcess()) for _ in range(2))
    assert_array_equal(fit.heights, again.heights)
    assert fit.converged
    assert fit.mode_probabilities[3] > 0.9
    assert_allclose(
        fit.components[:, :3], [[0.4, 0.35, 0.25], [4.6, -1.6, 14], [1.5, 1.3, 2]], atol=0.3
    )
    x = np.random.default_rng(0).uniform(-8, 8, 20_000)
    weighted = h.estimate(x, log_weights=-(x**2) / 2, method=h.DirichletProcess())
    assert_allclose(h.hdr(weighted).intervals, [[-1.96, 1.96]], atol=0.08)


@pytest.mark.parametrize("seed", range(4))
def test_components_are_not_modes(seed):
    fit = h.estimate(np.random.default_rng(seed).lognormal(0, 1, 1000), method=h.DirichletProcess())
    assert (fit.components[0] > 0.03).sum() >= 3
    assert fit.mode_probabilities[1] > 0.5
    assert h.find_modes(fit).count == 1
