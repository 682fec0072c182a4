import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats

import hdrcore as h
from hdrcore.separation import Sweep
from hdrcore.space import Space

wrap = h.Density.from_distribution
A, B = h.mixture([40], [5]), h.mixture([55], [5])
LINE = Space((0, 100))


def test_two_normals():
    result = h.compare(A, B)
    assert_allclose([result.overlap, result.kl, result.kl_reverse], [0.234680, 4.5, 4.5], atol=1e-6)
    assert result.agreement == "low"
    assert result.only_a.size + result.intersection.size == pytest.approx(result.region_a.size)


def test_a_much_wider_region_is_called_nested():
    assert h.compare(A, h.mixture([40], [30])).agreement == "nested"
    assert h.compare(A, A).agreement == "high"


@given(st.floats(-50, 50), st.floats(-3, 3))
def test_kl_of_normals(mean, log_sd):
    sd = 10**log_sd
    expected = np.log(sd) + (1 + mean**2) / (2 * sd**2) - 0.5
    assert h.compare(h.mixture([0], [1]), h.mixture([mean], [sd])).kl == pytest.approx(
        expected, rel=1e-8, abs=1e-8
    )


def test_kl_across_the_kink_between_two_spikes():
    p, q = h.mixture([0], [10]), h.mixture([-3, 4.1], [0.1, 0.2])
    edges = np.linspace(-90, 90, 361)
    expected = sum(
        integrate.quad(lambda x: p.pdf(x) * (p.logpdf(x) - q.logpdf(x)), low, high)[0]
        for low, high in zip(edges, edges[1:], strict=False)
    )
    assert h.compare(p, q).kl == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("p", "q", "expected"),
    [
        (stats.expon(), stats.expon(scale=2), np.log(2) - 0.5),
        (stats.cauchy(), stats.cauchy(2), np.log(2)),
        (stats.beta(0.5, 0.5), stats.uniform(), np.log(4 / np.pi)),
        (stats.poisson(3), stats.poisson(90), 3 * np.log(3 / 90) + 87),
        (stats.cauchy(), stats.norm(), np.inf),
        (stats.norm(50), stats.expon(), np.inf),
        (stats.poisson(3), stats.binom(5, 0.5), np.inf),
    ],
)
def test_kl_closed_forms(p, q, expected):
    assert h.compare(wrap(p), wrap(q)).kl == pytest.approx(expected, abs=1e-6)


def test_overlap_across_a_circles_cut():
    near = h.compare(wrap(stats.vonmises(10, 3)), wrap(stats.vonmises(10, -3)))
    length = near.region_a.size
    assert near.overlap == pytest.approx((length - (2 * np.pi - 6)) / length)


def test_working_backwards():
    found = Sweep(A, B, 0.95, LINE).solve(0.5, -60, 60)
    assert_allclose([solution.low for solution in found], [-9.79982, 9.79982], atol=1e-5)


def test_a_range_of_separations_is_one_solution():
    (found,) = Sweep(A, h.mixture([0], [10]), 0.95, LINE).solve(1, -60, 60)
    assert_allclose([found.low, found.high], [-9.79982, 9.79982], atol=1e-5)


def test_a_grid_steps_past_most_overlaps():
    found = Sweep(A, B, 0.95, Space((0, 100), 100)).solve(0.52, -30, 30)
    assert [solution.exact for solution in found] == [False, False]


@pytest.mark.parametrize(
    "space",
    [LINE, Space((0, 100), 80, ((44, 48),), 0.01), Space((0, 100), 0, ((44, 48), (60, 70)))],
)
def test_the_curve_agrees_with_compare(space):
    b = h.mixture([50, 65], [3, 1], [2, 1])
    sweep = Sweep(A, b, 0.9, space)

    def one_at_a_time(separation):
        return h.compare(space.place(A), space.place(b.shifted(separation - 15)), 0.9).overlap

    separations = np.linspace(-30.1, 30.1, 41)
    assert_allclose(sweep.overlap(separations), [*map(one_at_a_time, separations)], atol=3e-3)
    target = one_at_a_time(8.1)
    found = sweep.solve(target, -30, 30)
    assert any(solution.low - 1e-5 < 8.1 < solution.high + 1e-5 for solution in found)
