"""The tables of the pages that have no run of draws to summarise."""

from collections.abc import Iterable, Sequence

from hdrcore.comparison import Comparison
from hdrcore.conventions import CONVENTIONS
from hdrcore.densities.line import Density1D
from hdrcore.report.tables import Math, Table
from hdrcore.summaries import piece_records
from hdrcore.summary import Summary
from hdrcore.triangles import Triangle

from ..wording import percent


def comparison_table(comparison: Comparison, coverage: float) -> Table:
    quantities = {
        "coverage": ("Coverage", coverage),
        "size_a": ("Size of A's region", comparison.region_a.size),
        "size_b": ("Size of B's region", comparison.region_b.size),
        "size_both": ("Size of their intersection", comparison.intersection.size),
        "overlap": ("Overlap", comparison.overlap),
        "kl": ("KL of A from B, nats", comparison.kl),
        "kl_reverse": ("KL of B from A, nats", comparison.kl_reverse),
    }
    record = {key: value for key, (_, value) in quantities.items()}
    return Table(["Quantity", "Value"], [list(row) for row in quantities.values()], [], [record])


def conventions_table(densities: dict[str, Density1D], coverages: Iterable[float]) -> Table:
    rows, records, notes = [], [], []
    for coverage in coverages:
        for name, density in densities.items():
            for convention in CONVENTIONS:
                summary = Summary(density, coverage, convention)
                result, region = Math(summary.text, summary.latex), summary.region
                rows.append(
                    [name, percent(coverage), summary.report.label, result, percent(region.mass)]
                )
                records += piece_records(summary, variable=name)
                notes += [f"{name}: {caution}" for caution in summary.cautions]
    headings = ["Variable", "Coverage", "Convention", "Result", "Mass"]
    return Table(headings, rows, list(dict.fromkeys(notes)), records)


def contour_table(triangles: Sequence[Triangle]) -> Table:
    """Ring 0 of a piece is its outline, and the rest are its holes."""
    records = [
        {
            **{
                "run": triangle.samples.title,
                "x_name": key[0],
                "y_name": key[1],
                "coverage": coverage,
            },
            **{"piece": piece, "ring": ring, "x": x, "y": y},
        }
        for triangle in triangles
        for key, regions in triangle.regions.items()
        if not isinstance(key, str)
        for coverage, region in zip(triangle.coverages, regions, strict=True)
        for piece, rings in enumerate(region.pieces)
        for ring, points in enumerate(rings)
        for x, y in points.tolist()
    ]
    return Table([], [], [], records)
