"""A comparison in words: the fraction, KL both ways, and one sentence."""

import math

from hdrcore.comparison import Comparison

from ..controls.templates import fragment
from ..wording import percent, significant

_KL_WORDS = (
    (0.05, "nearly the same"),
    (0.5, "a little different"),
    (2.0, "clearly different"),
    (math.inf, "very different"),
)


def sentence(comparison: Comparison, coverage: float) -> str:
    agreement, level = comparison.agreement, percent(coverage)
    if agreement == "undefined":
        return "Overlap is undefined: one of the regions has no size."
    if agreement == "nested":
        wider, inner = "AB" if comparison.region_a.size > comparison.region_b.size else "BA"
        regions = (
            f"Overlap is 1 only because {wider}’s {level} region is "
            f"{significant(comparison.size_ratio, 2)} times as wide as {inner}’s and swallows it"
        )
    elif agreement == "none":
        regions = f"No agreement: the two {level} regions do not meet"
    else:
        regions = (
            f"{agreement.capitalize()} agreement: {percent(comparison.overlap)} of the smaller "
            f"{level} region lies inside the other"
        )
    larger = max(comparison.kl, comparison.kl_reverse)
    if larger == math.inf:
        return f"{regions}; KL is infinite because one rules out values that the other allows."
    words = next(words for limit, words in _KL_WORDS if larger < limit)
    surprising = (
        larger < 0.5 if agreement in ("none", "low") else agreement == "high" and larger > 2
    )
    return f"{regions}, {'yet' if surprising else 'and'} KL finds the distributions {words}."


def overlap_formula(comparison: Comparison, cell: float | None = None) -> str:
    """Sizes are counted in cells of width `cell`, if there is one."""
    regions = comparison.intersection, comparison.region_a, comparison.region_b
    sizes = [
        f"{region.size / cell:.0f}" if cell else significant(region.size, 4) for region in regions
    ]
    return fragment("fraction", comparison, *sizes, bool(cell))
