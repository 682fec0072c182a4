"""Named, weighted draws of several variables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from . import dependence
from .cautions import Caution
from .checks import Floats, Ints
from .draws import UNBOUNDED, Bounds
from .errors import InputError
from .report.tables import Table
from .weights import effective_count

# What the order of the rows means: steps of a Markov chain, rising likelihood, or unknown.
Order = Literal["markov", "nested", "plain"]
MOST_GROUPS = 50


@dataclass(frozen=True)
class Diagnostics:
    """`r_hat` is NaN unless the draws come from two or more Markov chains."""

    ess: float
    r_hat: float = np.nan


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """`values` is shaped (draws, variables), with NaN for a missing value.

    Chains lie end to end, and `chains` gives each row's. `labels` are LaTeX, where a file has any.
    `groups` holds the text columns. `burn_in` is the number of rows dropped as burn-in.
    """

    names: list[str]
    values: Floats
    weights: Floats
    chains: Ints
    title: str = "draws"
    format: str = "array"
    order: Order = "plain"
    weight_column: str | None = None
    burn_in: int = 0
    labels: Mapping[str, str] = field(default_factory=dict)
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    periods: Mapping[str, float] = field(default_factory=dict)
    groups: Mapping[str, Any] = field(default_factory=dict)
    cautions: tuple[Caution, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    def require(self, names: Sequence[str]) -> None:
        for name in (name for name in names if name not in self.names):
            known = ", ".join(self.names[:12]) + (", …" if len(self.names) > 12 else "")
            raise InputError(f"{self.title} has no variable {name!r}. It has {known}.")

    def __getitem__(self, name: str) -> Floats:
        self.require([name])
        return self.values[:, self.names.index(name)]

    @cached_property
    def is_weighted(self) -> bool:
        return bool(np.ptp(self.weights) > 0)

    def options(self, name: str) -> dict[str, Any]:
        """What `estimate` should know about a variable."""
        return {
            "weights": self.weights if self.is_weighted else None,
            "bounds": self.bounds.get(name, UNBOUNDED),
            "period": self.periods.get(name),
            "independent": self.order == "nested",
        }

    def by_chain(self, name: str) -> list[Floats]:
        return np.split(self[name], np.flatnonzero(np.diff(self.chains)) + 1)

    @cached_property
    def _diagnosed(self) -> dict[str, Diagnostics]:
        return {}

    def diagnostics(self, name: str) -> Diagnostics:
        """Bulk ESS and rank-normalised split R-hat, on the last draws that all chains have."""
        if name not in self._diagnosed:
            self._diagnosed[name] = self._diagnose(name)
        return self._diagnosed[name]

    def _diagnose(self, name: str) -> Diagnostics:
        worth = effective_count(self.weights)
        chains = [chain[np.isfinite(chain)] for chain in self.by_chain(name)]
        length = min(map(len, chains))
        if self.order != "markov" or length < 8:
            return Diagnostics(worth)
        stacked = np.array([chain[-length:] for chain in chains])
        if np.ptp(stacked) == 0:
            return Diagnostics(np.nan)
        ess, r_hat = dependence.diagnose(stacked)
        return Diagnostics(ess / stacked.size * worth, r_hat)

    def select(self, names: Sequence[str]) -> "Samples":
        return replace(self, names=list(names), values=np.array([self[name] for name in names]).T)

    def rows(self, chosen: Any) -> "Samples":
        return replace(
            self,
            values=self.values.T[:, chosen].T,
            weights=self.weights[chosen],
            chains=self.chains[chosen],
            groups={name: column[chosen] for name, column in self.groups.items()},
        )

    def split(self, by: str) -> dict[str, "Samples"]:
        """One Samples for each value of a text column."""
        if by not in self.groups:
            known = ", ".join(self.groups) or "none"
            raise InputError(f"{self.title} has no text column {by!r}. Its text columns: {known}.")
        levels = list(dict.fromkeys(self.groups[by]))
        if len(levels) > MOST_GROUPS:
            raise InputError(f"{by!r} has {len(levels):,} values; the limit is {MOST_GROUPS}.")
        return {
            level: replace(self.rows(self.groups[by] == level), title=f"{self.title}: {level}")
            for level in levels
        }

    def describe(self) -> str:
        """How the draws were read, in one line."""
        chains = np.count_nonzero(np.diff(self.chains)) + 1
        parts = [f"{len(self):,} rows of {len(self.names):,} variable{'s' * (len(self.names) > 1)}"]
        if chains > 1 or self.order == "markov":
            parts.append(f"{chains} chain{'s' * int(chains > 1)}")
        parts.append(f"weighted by {self.weight_column}" if self.weight_column else "no weights")
        return f"{self.format}: {', '.join(parts)}."

    def _table(self) -> Table:
        notes = [f"{self.title}. {self.describe()}", *map(str, self.cautions)]
        rows = [
            [name, np.fmin.reduce(self[name]), np.fmax.reduce(self[name])]
            for name in self.names[:20]
        ]
        return Table(["Variable", "Lowest", "Highest"], rows, notes)

    def __repr__(self) -> str:
        return self._table().as_text()

    def _repr_html_(self) -> str:
        return self._table().as_html()
