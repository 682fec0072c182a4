"""What every density on a line or a circle can do."""

from abc import abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import spans
from ..checks import Floats
from ..density import Density
from ..region import Region1D
from .profile import TIE, Profile

if TYPE_CHECKING:
    from ..estimators.method import Origin


class Density1D(Density):
    """On a circle, `support` is the one turn over which `cdf` runs from 0 to 1."""

    support: tuple[float, float] = (-np.inf, np.inf)
    walls: Floats = spans.NOTHING
    period: float | None = None
    step: float = 0.0
    is_empty: bool = False
    origin: "Origin | None" = None  # set on an estimate

    @property
    @abstractmethod
    def profile(self) -> Profile:
        """A table fine enough to show every peak and valley."""

    @abstractmethod
    def cdf(self, points: ArrayLike) -> Floats: ...

    @abstractmethod
    def quantile(self, probabilities: ArrayLike) -> Floats:
        """The lowest point at which `cdf` reaches each probability."""

    @abstractmethod
    def moments(self) -> tuple[float, float]:
        """Mean and standard deviation; not finite where they do not exist."""

    @abstractmethod
    def highest_region(self, coverage: float) -> Region1D: ...

    @abstractmethod
    def region_above(self, threshold: float) -> Region1D:
        """All points whose density is positive and at least `threshold`."""

    @abstractmethod
    def without(self, walls: Floats) -> "Density1D":
        """This density with no mass in the (low, high) rows of `walls`, normalised again."""

    @abstractmethod
    def outline(self, low: float, high: float) -> tuple[Floats, Floats]:
        """Points that draw the curve between `low` and `high`."""

    def draw(self, count: int, generator: np.random.Generator) -> Floats:
        return self.quantile(generator.random(count))

    def points_under(self, count: int, generator: np.random.Generator) -> tuple[Floats, Floats]:
        """Draws, each at a random height under the curve. More draws keep the earlier ones."""
        shares, heights = generator.random((0 if self.is_empty else count, 2)).T
        x = self.quantile(shares) if len(shares) else shares
        return x, heights * np.minimum(self.pdf(x), 1e30)

    def mass_in(self, region: Region1D) -> float:
        """The mass that this density has in a region of another."""
        return self.region_over(region.laid_out(self.support[0])).mass

    def logpdf(self, points: ArrayLike) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(points))

    @cached_property
    def mode(self) -> float:
        """The highest point: the first of equal peaks, and the middle of a flat top."""
        table = self.profile
        top = table.crossings(table.height.max() * TIE)[0][:2]
        if np.diff(self.cdf(top))[0] > 1e-4:
            return float(top.mean())
        return float(table.x[np.where(table.x <= top[1], table.height, 0).argmax()])

    def region_over(self, footprint: Floats, threshold: float = np.nan) -> Region1D:
        """Weigh any spans within the support, joining arcs that meet across a circle's cut."""
        below = self.cdf(footprint)
        masses = below[:, 1] - below[:, 0]
        if self.period and len(footprint) > 1:
            gap = footprint[0, 0] + self.period - footprint[-1, 1]
            if gap <= 1e-12 * self.period:
                arc = [footprint[-1, 0], footprint[0, 1] + self.period]
                footprint = np.vstack((footprint[1:-1], arc))
                masses = np.append(masses[1:-1], masses[0] + masses[-1])
        intervals = footprint + np.array([0.5, -0.5]) * self.step
        return Region1D(masses, threshold, intervals, self.step, self.period)
