import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import hdrcore as h

X = np.linspace(0, 100, 100)
CELL = X[1]


def normal(mean, sd):
    return stats.norm.pdf(X, mean, sd)


@pytest.mark.parametrize(
    ("values", "coverage", "cells"),
    [
        (normal(50, 5), 0.5, 7),
        (normal(50, 5), 0.75, 12),
        (normal(50, 5), 0.9, 17),
        (normal(50, 5), 0.95, 20),
        (normal(50, 5), 0.99, 26),
        (normal(50, 0.5), 0.95, 2),
        (1 + np.random.default_rng(1).normal(0, 0.01, 100), 0.95, 95),
    ],
)
def test_cells_in_the_region(values, coverage, cells):
    mask = h.highest_density_region([values], coverage=coverage)[0]
    region = h.hdr(h.Density.from_grid(X, values), coverage)
    assert mask.sum() == cells
    assert region.size == pytest.approx(cells * CELL)
    assert (region.contains(X) == mask).all()


def test_overlap_and_kl():
    a, b = normal(40, 5), normal(55, 5)
    result = h.compare(h.Density.from_grid(X, a), h.Density.from_grid(X, b))
    assert_allclose([result.overlap, result.kl], [0.25, 4.5])
    assert_allclose([h.hpd_overlap([a], [b]), h.kl_divergence([a], [b])], [[0.25], [4.5]])


def test_overlap_falls_with_separation():
    moved = normal(40 + np.linspace(0, 40, 15)[:, None], 5)
    expected = [1, 0.85, 0.7, 0.55, 0.45, 0.3, 0.15] + [0] * 8
    assert_allclose(h.hpd_overlap(np.tile(normal(40, 5), (15, 1)), moved), expected)


def test_a_peak_at_the_edge():
    x = np.linspace(0, 1, 101)
    region = h.hdr(h.Density.from_grid(x, 2 * (1 - x)), 0.99)
    assert_allclose(region.intervals, [[0, 0.9]], atol=0.0051)
    assert region.contains(0)


def test_unequal_cells_rank_by_density_and_measure_by_length():
    region = h.hdr(h.Density.from_grid([0, 1, 2, 12], [4, 3, 0.1, 1]), 0.35)
    assert_allclose(region.intervals, [[-0.5, 1.5]])
    assert region.mass == pytest.approx(7 / 17.55)


def test_a_wall_in_one_is_out_of_both():
    a, b = normal(48, 5), normal(52, 5)
    a[50:54] = np.nan
    result = h.compare(h.Density.from_grid(X, a), h.Density.from_grid(X, b))
    assert not result.region_b.contains(X[50:54]).any()
    assert result.overlap == pytest.approx(h.hpd_overlap([a], [b])[0])
    assert result.kl_reverse == pytest.approx(h.kl_divergence([b], [a])[0])


def test_no_mass_is_undefined():
    result = h.compare(h.Density.from_grid(X, 0 * X), h.Density.from_grid(X, normal(50, 5)))
    assert result.region_a.size == 0
    assert result.agreement == "undefined"
    assert np.isnan([result.overlap, result.kl]).all()
    assert h.hpd_overlap([0 * X], [normal(50, 5)]) == 0
