"""States written out as calls to hdrcore. Every value goes in through repr, so text stays text."""

from hdrcore.conventions import CONVENTIONS
from hdrcore.densities.normal_mixture import NormalMixture
from hdrcore.estimators.method import Method
from hdrcore.space import Space

from ..data.loaded import Run
from ..state.family import FamilyState, parameter_names
from ..state.source import Source

_IMPORTS = {
    "replace(": "from dataclasses import replace",
    "inf": "from math import inf",
    "np.": "import numpy as np",
    "h.": "import hdrcore as h",
    "family_density(": "from hdrcore.families import family_density",
    "estimate_logs(": "from hdrcore.estimation import estimate_logs",
    "Space(": "from hdrcore.space import Space",
    "examples.": "from hdrcore import examples",
}


def script(*lines: str) -> str:
    body = "\n".join(lines)
    imports = [line for used, line in _IMPORTS.items() if used in body]
    heading = '"""The numbers of an HDR Explorer page. Run it beside any files it names."""'
    return "\n".join([heading, "", *imports, "", body, ""])


def mixture_code(mixture: NormalMixture) -> str:
    means = mixture.means.round(9).tolist()
    return f"h.mixture({means}, {mixture.stds.tolist()}, {mixture.weights.tolist()})"


def family_code(state: FamilyState) -> str:
    formula = state.formula()
    if isinstance(formula, NormalMixture):
        return mixture_code(formula)
    values = tuple(getattr(state, name) for name in parameter_names(state.family))
    return f"family_density({state.family!r}, {values})"


def placed(code: str, space: Space) -> str:
    if not (space.cells or space.walls):
        return code
    settings = tuple(map(float, space.window)), space.cells, space.walls, space.roughness
    return f"Space{settings}.place({code})"


def method_code(method: Method | None) -> str:
    return "None" if method is None else f"h.{method!r}"


def run_lines(variable: str, run: Run) -> list[str]:
    samples, lines = run.samples, [f"{variable} = {run.code}"]
    bounds = {name: tuple(map(float, ends)) for name, ends in samples.bounds.items()}
    if bounds or samples.periods:
        lines.append(
            f"{variable} = replace({variable}, bounds={bounds}, periods={dict(samples.periods)})"
        )
    return lines


def summary_lines(coverages: list[float]) -> list[str]:
    """Print each convention's answer for `density`."""
    return [
        f"for coverage in {coverages}:",
        f"    for convention in {list(CONVENTIONS)}:",
        "        summary = h.summarize(density, coverage, convention=convention)",
        "        print(coverage, convention, summary.best, summary.region.intervals.tolist())",
    ]


def source_lines(source: Source, simulated: str) -> list[str]:
    """Python that sets `draws` and `options`. `simulated` is the code of a simulation's truth."""
    if source.run:
        column = source.key[1]
        return [
            *run_lines("samples", source.run),
            f"draws, options = samples[{column!r}], samples.options({column!r})",
        ]
    _, count, seed, shift = source.key
    return [
        f"draws = {simulated}.draw({count}, np.random.default_rng({seed})) + {shift}",
        f"options = {source.options}",
    ]
