"""Timing, memory, and the row that every benchmark reports."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`target` is the advantage wanted over `peer`, which may be a plain limit."""

    what: str
    unit: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    target: float | None = None
    higher_is_better: bool = False

    @property
    def advantage(self) -> float | None:
        if self.peer is None:
            return None
        top, bottom = (self.ours, self.peer) if self.higher_is_better else (self.peer, self.ours)
        return top / bottom if bottom else float("inf")

    @property
    def missed(self) -> bool:
        return self.target is not None and bool((self.advantage or 0) < self.target)

    def __str__(self) -> str:
        peer = "" if self.peer is None else f"{self.peer:.4g} {self.peer_name}"
        ratio = "" if self.advantage is None else f"{self.advantage:.2f}x"
        target = "" if self.target is None else f"{self.target:g}x{' MISSED' * self.missed}"
        return f"| {self.what} | {self.unit} | {self.ours:.4g} | {peer} | {ratio} | {target} |"


def limit(what: str, unit: str, ours: float, most: float) -> Row:
    return Row(what, unit, ours, most, "(limit)", 1)


def milliseconds(work: Callable[[], object], budget: float = 0.6) -> float:
    """The median of as many runs as fit in `budget` seconds, after one to warm up."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < budget or len(times) < 4 and sum(times) < 10 * budget):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * sorted(times[1:])[(len(times) - 1) // 2]


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
