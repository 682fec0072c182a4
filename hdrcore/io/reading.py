"""A run as it was read, from which Samples are made under a choice of weights and burn-in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import cautions
from ..burn_in import MOST_WATCHED, find_burn_in, plain_transient
from ..cautions import Caution
from ..checks import Floats, Ints
from ..draws import Bounds
from ..errors import InputError
from ..samples import Order, Samples
from ..weights import check_weights, effective_count

AUTOMATIC = "(automatic)"


@dataclass(frozen=True, eq=False)
class Reading:
    """`aside` holds the numbers that are not variables: weights and the sampler's own columns."""

    title: str
    format: str
    order: Order
    variables: dict[str, Floats]
    chains: Ints
    aside: dict[str, Floats] = field(default_factory=dict)
    texts: dict[str, Any] = field(default_factory=dict)
    weight_column: str | None = None
    log_density: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    bounds: dict[str, Bounds] = field(default_factory=dict)
    periods: dict[str, float] = field(default_factory=dict)
    cautions: tuple[Caution, ...] = ()
    files: tuple[str, ...] = ()
    table: Floats | None = None  # whose rows `variables` are, if they share one array

    def _weights(self, name: str | None) -> Floats:
        if name is None:
            return np.ones(len(self.chains))
        column = (self.variables | self.aside).get(name)
        if column is None:
            raise InputError(f"{self.title} has no column {name!r} to take weights from.")
        is_log = name.lower().lstrip(".").startswith(("log", "ln"))
        try:
            checked = check_weights(
                None if is_log else column, column if is_log else None, len(column)
            )
        except InputError as error:
            raise InputError(f"{self.title}, column {name!r}: {error}") from error
        return column if not is_log else np.ones(len(column)) if checked is None else checked

    def _burn_in(self, burn_in: float | None, starts: Ints, lengths: Ints) -> Ints:
        if burn_in is None:
            if self.order != "markov":
                return 0 * lengths
            first = [self.aside[self.log_density]] if self.log_density else []
            watched = [*first, *self.variables.values()][:MOST_WATCHED]
            spans = [slice(*ends) for ends in zip(starts, starts + lengths, strict=True)]
            return np.array(find_burn_in([[column[span] for column in watched] for span in spans]))
        if isinstance(burn_in, str) or not 0 <= burn_in < np.inf or (burn_in > 1 and burn_in % 1):
            raise InputError(
                f"burn_in must be a fraction under 1 or a whole count, not {burn_in!r}."
            )
        if burn_in >= lengths.min():
            raise InputError(
                f"A burn-in of {burn_in:g} leaves nothing of a chain of {lengths.min():,} rows."
            )
        return (lengths * burn_in if burn_in < 1 else 0 * lengths + burn_in).astype(np.intp)

    def samples(self, burn_in: float | None = None, weights: str | None = AUTOMATIC) -> Samples:
        weight_column = self.weight_column if weights == AUTOMATIC else weights
        values, found = self._weights(weight_column), list(self.cautions)
        variables = {name: v for name, v in self.variables.items() if name != weight_column}
        if self.weight_column and weight_column != self.weight_column and self.order == "plain":
            variables[self.weight_column] = self.aside[self.weight_column]
        if not variables:
            raise InputError(
                f"{self.title} has no variable left once {weight_column!r} is the weight."
            )
        starts = np.append(0, np.flatnonzero(np.diff(self.chains)) + 1)
        lengths = np.diff(np.append(starts, len(self.chains)))
        cuts = self._burn_in(burn_in, starts, lengths)
        keep = ~np.isnan(values)
        found += cautions.dropped_rows(int((~keep).sum()), "a missing weight")
        for start, cut in zip(starts, cuts, strict=True):
            keep[start : start + cut] = False
        if not values[keep].any():
            raise InputError(f"{self.title} has no row with any weight.")
        if cuts.any():
            found.append(_dropped_start(cuts, lengths, burn_in is None))
        elif burn_in is None and self.order == "plain" and not self.texts:
            found += _possible_burn_in([one[: lengths[0]] for one in variables.values()])
        rows = slice(None) if keep.all() else keep
        if weight_column:
            found += cautions.few_draws(effective_count(values[rows] / values[rows].max()))
        table = self.table
        if table is None or list(variables) != list(self.variables) or not keep.all():
            table = np.empty((len(variables), int(keep.sum())))
            for target, column in zip(table, variables.values(), strict=True):
                target[:] = column[rows]
        return Samples(
            list(variables),
            table.T,
            values[rows],
            self.chains[rows],
            self.title,
            self.format,
            self.order,
            weight_column,
            int(cuts.sum()),
            self.labels,
            {
                name: _stretched(ends, variables[name])
                for name, ends in self.bounds.items()
                if name in variables
            },
            self.periods,
            {name: column[rows] for name, column in self.texts.items()},
            tuple(found),
        )


def _stretched(bounds: Bounds, column: Floats) -> Bounds:
    """A bound from a side file holds only where the draws keep to it."""
    low, high = bounds
    return low if not (column < low).any() else -np.inf, high if not (
        column > high
    ).any() else np.inf


def _dropped_start(cuts: Ints, lengths: Ints, was_found: bool) -> Caution:
    each = f" ({', '.join(map(str, cuts))} by chain)" if 1 < len(cuts) <= 8 else ""
    message = f"{cuts.sum():,} of {lengths.sum():,} rows{each} were dropped as burn-in."
    if was_found and (cuts >= lengths // 2).any():
        message += " A chain was still drifting halfway through, and may not have converged."
    return Caution("burn_in", message, int(cuts.sum()))


def _possible_burn_in(columns: list[Floats]) -> list[Caution]:
    """Nothing says that a plain table is a chain, so its rows are not ours to drop."""
    rows = plain_transient(columns[:MOST_WATCHED])
    message = (
        f"The first {rows:,} rows drift in from far off, and were kept. "
        f"If this is a Markov chain, set its burn-in to {rows}."
    )
    return [Caution("burn_in", message, rows)] * bool(rows)


def _joined(parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    shared = [name for name in parts[0] if all(name in part for part in parts)]
    return {name: np.concatenate([part[name] for part in parts]) for name in shared}


def join_chains(parts: Sequence[Reading], title: str) -> Reading:
    first = parts[0]
    if len(parts) == 1:
        return replace(first, title=title, files=(first.title,))
    for part in parts:
        if differing := {*first.variables, first.weight_column} ^ {
            *part.variables,
            part.weight_column,
        }:
            raise InputError(
                f"{first.title} and {part.title} are not chains of one run: only one of them has "
                f"{min(name for name in differing if name)!r}. Read them separately."
            )
    offsets = np.cumsum([0, *(part.chains[-1] + 1 for part in parts)])
    table = np.empty((len(first.variables), sum(len(part.chains) for part in parts)))
    for name, row in zip(first.variables, table, strict=True):
        np.concatenate([part.variables[name] for part in parts], out=row)
    aside = _joined([part.aside for part in parts])
    notes = (
        replace(caution, message=f"{part.title}: {caution}")
        if not all(caution in p.cautions for p in parts)
        else caution
        for part in parts
        for caution in part.cautions
    )
    return replace(
        first,
        title=title,
        variables=dict(zip(first.variables, table, strict=True)),
        table=table,
        files=tuple(part.title for part in parts),
        aside=aside,
        log_density=first.log_density if first.log_density in aside else None,
        texts=_joined([part.texts for part in parts]),
        chains=np.concatenate(
            [part.chains + offset for part, offset in zip(parts, offsets, strict=False)]
        ),
        cautions=tuple(dict.fromkeys(notes)),
    )
