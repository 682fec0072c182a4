"""Two densities side by side: the overlap of their HDRs, and KL divergence."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np

from . import spans
from .checks import Floats, check_coverage
from .densities.distribution import Continuous
from .densities.grid import Grid
from .densities.line import Density1D
from .densities.normal_mixture import NormalMixture
from .errors import InputError
from .highest_density import check_density, hdr
from .joint.comparison import Comparison2D
from .joint.surface import Surface
from .quadrature import integrate
from .region import Region1D
from .stacks.functions import kl_divergence

LOW_OVERLAP, HIGH_OVERLAP = 0.3, 0.7
_MUCH_WIDER = 2

Agreement = Literal["undefined", "nested", "high", "moderate", "low", "none"]


def _kl(p: Density1D, q: Density1D) -> float:
    if p.is_empty or q.is_empty:
        return np.nan
    # Counts know their far tails better than their table does, so they go the long way.
    if (
        isinstance(p, Grid)
        and isinstance(q, Grid)
        and not p.step
        and np.array_equal(p.edges, q.edges)
    ):
        widths = p.widths / p.widths.max()
        return float(kl_divergence([p.values * widths], [q.values * widths])[0])

    def surprise(x: Floats) -> Floats:
        log_p = p.logpdf(x)
        return np.where(np.isfinite(log_p), np.exp(log_p) * (log_p - q.logpdf(x)), 0)

    own, other = p.profile.x, q.profile.x
    if p.period:
        other = (other - own[0]) % p.period + own[0]
    elif (
        isinstance(p, Continuous | NormalMixture)
        and not q.support[0] <= p.support[0] < p.support[1] <= q.support[1]
    ):
        return np.inf  # even where the uncovered tail is too thin to tabulate
    knots = np.union1d(own, other.clip(own[0], own[-1]))
    return max(integrate(surprise, knots, (0, 0) if p.step else p.support), 0.0)


@dataclass(frozen=True, eq=False)
class Comparison:
    """`a` and `b` are the densities as compared, with the walls of either taken out of both.

    The masses of `intersection` and `only_a` are under `a`; those of `only_b` under `b`.
    """

    a: Density1D
    b: Density1D
    region_a: Region1D
    region_b: Region1D

    def _footprints(self, under: Density1D) -> tuple[Floats, Floats]:
        return self.region_a.laid_out(under.support[0]), self.region_b.laid_out(under.support[0])

    @cached_property
    def intersection(self) -> Region1D:
        return self.a.region_over(spans.intersection(*self._footprints(self.a)))

    @cached_property
    def only_a(self) -> Region1D:
        return self.a.region_over(spans.difference(*self._footprints(self.a)))

    @cached_property
    def only_b(self) -> Region1D:
        return self.b.region_over(spans.difference(*self._footprints(self.b)[::-1]))

    @cached_property
    def overlap(self) -> float:
        """Size of the intersection over that of the smaller region; NaN if either is empty."""
        smaller = min(self.region_a.size, self.region_b.size)
        return min(self.intersection.size / smaller, 1.0) if smaller else np.nan

    @cached_property
    def kl(self) -> float:
        """KL(a ‖ b) in nats: infinite if b rules out some of a, NaN if either is empty."""
        return _kl(self.a, self.b)

    @cached_property
    def kl_reverse(self) -> float:
        """KL(b ‖ a)."""
        return _kl(self.b, self.a)

    @property
    def size_ratio(self) -> float:
        """The larger region's size over the smaller's."""
        smaller, larger = sorted((self.region_a.size, self.region_b.size))
        return larger / smaller if smaller else np.nan

    @property
    def agreement(self) -> Agreement:
        """The overlap in a word. "nested" is a full overlap that a much wider region explains."""
        if np.isnan(self.overlap):
            return "undefined"
        if self.overlap > 0.9995 and self.size_ratio >= _MUCH_WIDER - 1e-6:
            return "nested"
        if self.overlap > HIGH_OVERLAP + 1e-9:
            return "high"
        if self.overlap >= LOW_OVERLAP - 1e-9:
            return "moderate"
        return "low" if self.overlap else "none"


@overload
def compare(a: Density1D, b: Density1D, coverage: float = ...) -> Comparison: ...
@overload
def compare(a: Surface, b: Surface, coverage: float = ...) -> Comparison2D: ...
def compare(a: Any, b: Any, coverage: float = 0.95) -> Comparison | Comparison2D:
    """Compare the HDRs of two densities, by length or area. A wall in either is left out of both.

    >>> from hdrcore import mixture
    >>> result = compare(mixture([40], [5]), mixture([55], [5]))
    >>> round(result.overlap, 4), round(result.kl, 4)
    (0.2347, 4.5)
    """
    check_density(a, "a")
    check_density(b, "b")
    if isinstance(a, Surface) != isinstance(b, Surface):
        raise InputError("A density of one variable cannot be compared with a density of two.")
    if isinstance(a, Surface):
        return Comparison2D(*(one.highest_region(check_coverage(coverage)) for one in (a, b)))
    if abs((a.period or 0) - (b.period or 0)) > 1e-9 * (a.period or 0):
        raise InputError(f"a and b must share a period, not {a.period} and {b.period}.")
    if len(a.walls) or len(b.walls):
        a, b = a.without(b.walls), b.without(a.walls)
    return Comparison(a, b, hdr(a, coverage), hdr(b, coverage))
