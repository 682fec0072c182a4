import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import hdrcore as h
from benchmarks.shapes import CLASSIC

wrap = h.Density.from_distribution


@pytest.mark.parametrize(
    ("density", "text", "latex"),
    [
        (
            h.mixture([2.1e-9], [3e-11]),
            "(2.100 ± 0.030) × 10⁻⁹",
            r"(2.100 \pm 0.030) \times 10^{-9}",
        ),
        (h.mixture([1126259462.42], [0.003]), "1126259462.4200 ± 0.0030", None),
        (h.mixture([20800], [4500]), "20800 ± 4500", None),
        (h.mixture([-1e-4], [0.0998]), "0.00 ± 0.10", None),
        (wrap(stats.gamma(3)), "2.0 +1.9 -1.1", "2.0^{+1.9}_{-1.1}"),
        (wrap(stats.expon()), "< 1.15", "< 1.15"),
        (wrap(stats.poisson(3)), "[1, 4]", None),
        (h.mixture([-2, 2], [1, 1], [0.6, 0.4]), "[-3.18, -0.80] ∪ [1.23, 2.76]", None),
    ],
)
def test_notation(density, text, latex):
    summary = h.summarize(density)
    assert summary.text == text
    assert summary.latex == (latex or text.replace("±", r"\pm").replace("∪", r"\cup"))


def test_draws_far_from_zero_keep_their_digits():
    draws = np.random.default_rng(0).normal(1126259462.42, 0.003, 200_000)
    assert h.summarize(draws).text == "1126259462.4200 ± 0.0030"


def test_pieces():
    summary = h.summarize(CLASSIC["two peaks"].draw(100_000, 0))
    first, second = summary.pieces
    assert_allclose(
        [summary.mode, first.minus, first.plus, first.mass, second.centre, second.half_width],
        [-2, 1.177, 1.199, 0.460, 1.993, 0.765],
        atol=0.025,
    )
    assert second.minus == pytest.approx(summary.mode - second.low)
    assert first.threshold == pytest.approx(summary.density.pdf(first.low))
    assert not summary.cautions


def test_quantiles_and_moments_are_those_of_the_draws():
    draws = np.random.default_rng(0).gamma(2, size=5001)
    quantiles, mean = (h.summarize(draws, convention=name) for name in ("quantiles", "mean"))
    assert quantiles.best == np.median(draws)
    assert_allclose(quantiles.region.intervals, [np.quantile(draws, [0.158655, 0.841345])], 2e-3)
    assert_allclose([mean.best, mean.pieces[0].half_width], [draws.mean(), draws.std(ddof=1)])


@pytest.mark.parametrize("size", [1500, 20000])
@pytest.mark.parametrize("convention", ["hdr", "quantiles"])
def test_errors_match_the_scatter_between_samples(convention, size):
    summaries = [
        h.summarize(CLASSIC["gamma(3)"].draw(size, seed), convention=convention)
        for seed in range(40)
    ]
    scatter = np.std([summary.region.intervals for summary in summaries], axis=0)
    ratios = np.mean([summary.errors() for summary in summaries[:3]], axis=0) / scatter
    assert ((ratios > 0.6) & (ratios < 1.9)).all()


def test_a_gap_made_by_noise_is_cautioned():
    draws = np.random.default_rng(0).normal(size=400)
    summary = h.summarize(draws, method=h.Kernel(0.04))
    assert len(summary.pieces) > 1
    assert "unstable_gap" in [caution.kind for caution in summary.cautions]


def test_a_flat_top_is_cautioned():
    summary = h.summarize(np.random.default_rng(0).random(3000))
    assert [caution.kind for caution in summary.cautions] == ["flat"]
    assert summary.text == "[0.00, 1.00]"
