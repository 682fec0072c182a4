"""A best value and a region, ready to print."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import stability
from .cautions import Caution
from .checks import Floats
from .conventions import Convention, Report, report
from .densities.line import Density1D
from .region import Region1D
from .report import notation
from .report.tables import Table

_SYMMETRIC = 0.12  # the most that the two errors may differ, as a share of their mean
_AT_BOUND = 1e-3  # of the piece's length


@dataclass(frozen=True)
class Piece:
    """`minus` is the best value less `low`, and `plus` is `high` less the best value."""

    low: float
    high: float
    mass: float
    threshold: float
    minus: float
    plus: float
    centre: float
    half_width: float


@dataclass(frozen=True, eq=False)
class Summary:
    density: Density1D
    coverage: float
    convention: Convention = "hdr"

    def _report_on(self, density: Density1D) -> Report:
        return report(
            density, self.convention, density.highest_region(self.coverage), self.coverage
        )

    @cached_property
    def report(self) -> Report:
        return self._report_on(self.density)

    @property
    def best(self) -> float:
        """The mode, median or mean, as the convention has it."""
        return self.report.best

    @property
    def mode(self) -> float:
        return self.density.mode

    @property
    def region(self) -> Region1D:
        return self.report.region

    @property
    def effective_size(self) -> float | None:
        return self.density.effective_size

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        best, region, pieces = self.best, self.region, []
        for (low, high), mass in zip(
            region.intervals.tolist(), region.masses.tolist(), strict=True
        ):
            half = (high - low) / 2
            if region.period:
                best += region.period * round((low + half - best) / region.period)
            row = low, high, mass, region.threshold, best - low, high - best, low + half, half
            pieces.append(Piece(*row))
        return tuple(pieces)

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        """Computed on first use, since a doubtful gap takes resampling to judge."""
        found = list(self.density.cautions)
        if self.convention in ("hdr", "shortest"):
            found += stability.flat_cautions(self.density, self.region)
            found += stability.gap_cautions(self.density, self.region, self.coverage)
        return tuple(found)

    def errors(self) -> Floats:
        """The Monte Carlo error of each end, shaped like `region.intervals`, by resampling."""
        origin = self.density.origin
        if origin is None:
            return np.zeros_like(self.region.intervals)
        replicas = [self._report_on(replica).region for replica in origin.replicas]
        return stability.end_errors(self.region, replicas)

    def _written(self, latex: bool) -> str:
        region, pieces = self.region, self.pieces
        if not pieces:
            return r"\mathrm{undefined}" if latex else "undefined"
        if np.ptp(self.density.support) == 0:
            constant = f"{self.best:.12g}"
            return rf"\mathrm{{{constant}\ (constant)}}" if latex else f"{constant} (constant)"
        if len(pieces) > 1 or not region.size or (region.step and self.convention != "mean"):
            return notation.union(region.intervals, latex, exact=bool(region.step))
        (piece,) = pieces
        if self.convention in ("hdr", "shortest") and not region.period:
            (low, high), length = self.density.support, 2 * piece.half_width
            at_low, at_high = (
                gap <= _AT_BOUND * length for gap in (piece.low - low, high - piece.high)
            )
            if at_low and at_high:
                return notation.union(region.intervals, latex)
            if at_low or at_high:
                return notation.limit(
                    *(("<", piece.high) if at_low else (">", piece.low)), length, latex
                )
        if min(piece.plus, piece.minus) < 0:
            return notation.union(region.intervals, latex)
        if abs(piece.plus - piece.minus) <= _SYMMETRIC * piece.half_width:
            centre = piece.low + piece.minus if self.convention == "quantiles" else piece.centre
            return notation.symmetric(centre, piece.half_width, latex)
        return notation.asymmetric(piece.low + piece.minus, piece.plus, piece.minus, latex)

    @property
    def text(self) -> str:
        return self._written(latex=False)

    @property
    def latex(self) -> str:
        """For math mode, without the dollar signs."""
        return self._written(latex=True)

    def __repr__(self) -> str:
        heading = f"{self.text}  ({self.report.label}, {notation.percent(self.coverage)})"
        return "\n".join([heading, *(f"Caution: {caution}" for caution in self.cautions)])

    def _repr_html_(self) -> str:
        heading = f"{self.report.label}, {notation.percent(self.coverage)}"
        return Table([heading], [[self.text]], [*map(str, self.cautions)]).as_html()
