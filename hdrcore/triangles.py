"""Every one- and two-variable marginal of a set of draws."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np

from .checks import ONE_SIGMA, TWO_SIGMA, check_coverage
from .comparison import Comparison
from .densities.line import Density1D
from .errors import InputError
from .estimation import check_method, estimate, estimate_variable
from .estimators.automatic import Automatic
from .estimators.method import Method
from .io.objects import as_samples
from .joint.comparison import Comparison2D
from .joint.estimation import fit_pair
from .joint.surface import Surface
from .joint.variable import Variable
from .progress import tracked
from .samples import Samples
from .summaries import Summaries
from .summary import Summary
from .weights import check_weights

MOST_VARIABLES = 60
Key = str | tuple[str, str]


@dataclass(eq=False)
class Marginals:
    """Fits each marginal when it is first asked for, and keeps it. `failures` says why not."""

    samples: Samples
    method: Method
    densities: dict[Key, Any] = field(default_factory=dict)
    failures: dict[Key, str] = field(default_factory=dict)
    _variables: dict[str, Variable | None] = field(default_factory=dict)

    def _variable(self, name: str) -> Variable | None:
        """None if it has gaps, since then its usable rows depend on its partner."""
        if name not in self._variables:
            values, line = self.samples[name], self.get(name)
            if line is None:
                raise InputError(self.failures[name])
            weights, known = (
                self.samples.options(name)["weights"],
                isinstance(self.method, Automatic),
            )
            self._variables[name] = (
                Variable.of(values, weights, line.origin.column, line if known else None)
                if np.isfinite(values).all()
                and (weights is None or weights.min() > 1e-15 * weights.max())
                else None
            )
        return self._variables[name]

    def _fit_plane(self, names: tuple[str, str]) -> Surface:
        first, second = map(self._variable, names)
        if first and second and len(first.values) == len(second.values):
            return fit_pair((first, second), self.method)
        options = [self.samples.options(name) for name in names]
        both: dict[str, Any] = {key: [one[key] for one in options] for key in ("bounds", "period")}
        pairs = np.column_stack([self.samples[name] for name in names])
        return estimate(pairs, method=self.method, **options[0] | both)

    def get(self, key: Key) -> Any:
        if key not in self.densities and key not in self.failures:
            try:
                self.densities[key] = (
                    estimate_variable(self.samples, key, method=self.method)
                    if isinstance(key, str)
                    else self._fit_plane(key)
                )
            except InputError as error:
                self.failures[key] = str(error)
        return self.densities.get(key)

    def so_far(self, names: Sequence[str]) -> "Triangle":
        keys = panel_keys(names)
        densities = {key: self.densities[key] for key in keys if key in self.densities}
        failures = {key: self.failures[key] for key in keys if key in self.failures}
        return Triangle(self.samples, list(names), densities, failures)


def panel_keys(names: Sequence[str]) -> list[Key]:
    """The diagonal, and then each (x, y) pair with x the earlier name."""
    return [*names, *combinations(names, 2)]


@dataclass(frozen=True, eq=False, repr=False)
class Triangle:
    """`densities` and `regions` are keyed by a name, or by an (x, y) pair of names.

    Each entry of `regions` has one Region a coverage. A panel that could not be made is in
    `failures` instead, with the reason.
    """

    samples: Samples
    names: list[str]
    densities: dict[Key, Any]
    failures: dict[Key, str]
    coverages: tuple[float, ...] = ()
    regions: dict[Key, list[Any]] = field(default_factory=dict)

    def at(self, *coverages: float) -> "Triangle":
        """The same marginals at other coverages, with no new fit."""
        checked = tuple(map(check_coverage, coverages))
        regions = {
            key: [density.highest_region(coverage) for coverage in checked]
            for key, density in tracked(self.densities.items())
        }
        return replace(self, coverages=checked, regions=regions)

    def overlaps(self, other: "Triangle") -> dict[Key, float]:
        """Of each panel that both have, at the first coverage."""
        found = {}
        for key in (key for key in self.regions if key in other.regions):
            regions = self.regions[key][0], other.regions[key][0]
            pair = (
                Comparison(self.densities[key], other.densities[key], *regions)
                if isinstance(key, str)
                else Comparison2D(*regions)
            )
            found[key] = pair.overlap
        return found

    def summaries(self, coverage: float) -> Summaries:
        lines: dict[str, Density1D] = {
            name: self.densities[name] for name in self.names if name in self.densities
        }
        failures = {name: self.failures[name] for name in self.names if name in self.failures}
        return Summaries(
            self.samples, {name: Summary(line, coverage) for name, line in lines.items()}, failures
        )

    def __repr__(self) -> str:
        return repr(self.summaries(self.coverages[0]))

    def _repr_html_(self) -> str:
        return self.summaries(self.coverages[0])._repr_html_()


def triangle(
    draws: Any,
    coverages: Sequence[float] = (ONE_SIGMA, TWO_SIGMA),
    *,
    names: Sequence[str] | None = None,
    weights: Any = None,
    log_weights: Any = None,
    method: Method | None = None,
) -> Triangle:
    """Estimate every marginal of Samples, a table or an (n, variables) array, and its regions.

    `names` picks and orders variables; an array's are x1, x2 and so on.

    >>> result = triangle(np.random.default_rng(0).normal(size=(50_000, 3)))
    >>> round(result.regions["x1", "x3"][0].size, 0)
    7.0
    """
    samples, checked = as_samples(draws), [*map(check_coverage, np.atleast_1d(coverages))]
    given = check_weights(weights, log_weights, len(samples))
    if given is not None:
        samples = replace(samples, weights=np.nan_to_num(given), weight_column="weights")
    chosen = list(dict.fromkeys([names] if isinstance(names, str) else names or samples.names))
    if len(chosen) > MOST_VARIABLES:
        raise InputError(f"A triangle takes at most {MOST_VARIABLES} variables, not {len(chosen)}.")
    samples.require(chosen)
    marginals = Marginals(samples, check_method(method))
    for key in tracked(panel_keys(chosen)):
        marginals.get(key)
    result = marginals.so_far(chosen)
    if not result.densities:
        raise InputError(next(iter(result.failures.values())))
    return result.at(*checked)
