import numpy as np
import pytest
import statespacecheck as peer
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

import hdrcore as h

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:(statespacecheck|scipy|numpy)")
AWKWARD = [0, 1, 1, 2, 0.1, np.nan, np.inf, -np.inf, 5e-324, 1e-310, 1e-300, 1e308]
COVERAGES = [1e-9, 0.25, 0.5, 0.95, 1 - 1e-12, np.nextafter(1, 0)]


def assert_same(a, b, coverage):
    assert_array_equal(
        h.highest_density_region(a, coverage=coverage),
        peer.highest_density_region(a, coverage=coverage),
        strict=True,
    )
    assert_array_equal(
        h.hpd_overlap(a, b, coverage=coverage), peer.hpd_overlap(a, b, coverage=coverage)
    )
    assert_allclose(h.kl_divergence(a, b), peer.kl_divergence(a, b), rtol=1e-9, atol=1e-12)


@given(st.data(), array_shapes(min_dims=2, max_dims=4), st.sampled_from(COVERAGES))
def test_awkward_values(data, shape, coverage):
    stacks = arrays(float, shape, elements=st.sampled_from(AWKWARD) | st.floats(0, 10))
    assert_same(data.draw(stacks), data.draw(stacks), coverage)


KINDS = {
    "smooth": lambda r, shape: r.random(shape) ** 8,
    "ties": lambda r, shape: r.integers(0, 4, shape),
    "tenths": lambda r, shape: r.integers(0, 30, shape) / 10,
    "float32": lambda r, shape: r.random(shape, dtype=np.float32),
    "underflow": lambda r, shape: np.exp(-760 * r.random(shape)),
    "subnormal": lambda r, shape: r.random(shape) * 1e-320,
    "overflow": lambda r, shape: r.random(shape) * 1e308,
    "walls": lambda r, shape: np.where(r.random(shape) < 0.2, np.nan, r.random(shape)),
    "sparse": lambda r, shape: r.random(shape) * (r.random(shape) < 0.01),
}


@pytest.mark.parametrize("coverage", COVERAGES)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(150, 97), (40, 16, 20), (1, 5000)])
def test_large_frames(kind, shape, coverage):
    r = np.random.default_rng(0)
    assert_same(KINDS[kind](r, shape), KINDS[kind](r, shape), coverage)


def test_many_blocks_and_strided_input():
    a, b = np.random.default_rng(0).random((2, 300, 4000))
    assert_same(a.T, b.T[::-1], 0.9)


def test_no_frames():
    assert_same(np.empty((0, 4)), np.empty((0, 4)), 0.9)


@pytest.mark.parametrize("name", ["highest_density_region", "hpd_overlap", "kl_divergence"])
@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ([1.0, 2.0], ValueError),
        ([[1.0, -2.0]], ValueError),
        (np.empty((3, 0)), ValueError),
        ([["a", "b"]], ValueError),
        ([[1.0], [1.0, 2.0]], ValueError),
        (np.ma.ones((1, 2)), ValueError),
        ([np.ma.ones(2)], ValueError),
        ([[1j, 2]], TypeError),
    ],
)
def test_error_types(name, bad, error):
    arguments = [bad] if name == "highest_density_region" else [bad, bad]
    for library in (h, peer):
        with pytest.raises(error):
            getattr(library, name)(*arguments)


@pytest.mark.parametrize("library", [h, peer])
def test_bad_coverage_and_shapes(library):
    for coverage in (0, 1, 95, np.nan):
        with pytest.raises(ValueError, match="coverage"):
            library.hpd_overlap([[1, 2]], [[1, 2]], coverage=coverage)
    with pytest.raises(ValueError, match="same shape"):
        library.kl_divergence([[1, 2]], [[1, 2, 3]])
