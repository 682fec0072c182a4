"""Statistical doubts, returned as data because nobody in a browser sees a Python warning."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "dropped",
    "few_draws",
    "constant",
    "layout",
    "point_mass",
    "unstable_gap",
    "flat",
    "burn_in",
    "warm_up",
    "widened",
    "r_hat",
]


@dataclass(frozen=True)
class Caution:
    """`kind` is for programs and `message` for people. `value` is the number concerned."""

    kind: Kind
    message: str
    value: float | None = None

    def __str__(self) -> str:
        return self.message


def dropped_rows(count: int, why: str = "a missing or infinite value") -> list[Caution]:
    rows = f"{count:,} rows were" if count > 1 else "1 row was"
    return [Caution("dropped", f"{rows} dropped for {why}.", count)] if count else []


def few_draws(effective_size: float, enough: int = 100) -> list[Caution]:
    if effective_size >= enough:
        return []
    message = f"The effective size is {effective_size:.0f}, too few draws to trust the shape."
    return [Caution("few_draws", message, effective_size)]


def disagreeing_chains(r_hat: float) -> list[Caution]:
    return [Caution("r_hat", f"The chains disagree: R-hat is {r_hat:.2f}.", r_hat)] * (r_hat > 1.05)
