"""Long loops say how far they are, to whoever is watching. A watcher cancels by raising."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report_progress(share: float) -> None:
    if watcher := _watcher.get():
        watcher(share)


def tracked(items: Collection[T]) -> Iterator[T]:
    """Report the share done before each item, and 1 after the last."""
    for done, item in enumerate(items):
        report_progress(done / len(items))
        yield item
    report_progress(1.0)
