"""Slow work, done off the event loop. A page asks for a result and draws what it has so far."""

import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from hdrcore import InputError
from hdrcore.progress import watching

T = TypeVar("T")
Schedule = Callable[[Callable[[], None]], Any]

_POOL = ThreadPoolExecutor(4, "job", initializer=lambda: Jobs.prepare_thread())
_SECONDS_BETWEEN_NEWS = 0.15
_NOTHING = object()


class _Cancelled(BaseException):
    """Not an Exception, so that code which survives a bad column does not survive this."""


@dataclass
class _Job:
    key: Hashable
    label: str
    share: float | None = None
    is_cancelled: bool = False
    last_news: float = field(default_factory=time.monotonic)


@dataclass
class _Slot:
    key: Hashable = _NOTHING
    result: Any = None
    refused: Hashable = _NOTHING  # failed or cancelled, so not to be started again unasked
    run: _Job | None = None


class Jobs:
    """One visitor's work. Each named slot runs one job at a time and keeps its last result.

    `schedule` must run a callback on the event loop, from any thread. `on_news` is then called
    with the error of a job that failed, or with None for progress or success. `check_room` raises
    to stop a job that is under way when memory has run out.
    """

    _living: ClassVar[weakref.WeakSet["Jobs"]] = weakref.WeakSet()
    prepare_thread: ClassVar[Callable[[], object]] = lambda: None

    def __init__(
        self,
        schedule: Schedule,
        on_news: Callable[[Exception | None], None],
        most_at_once: int,
        check_room: Callable[[], None],
    ) -> None:
        self._living.add(self)
        self._schedule, self._on_news, self._check_room = schedule, on_news, check_room
        self._most_at_once, self._running = most_at_once, 0
        self._slots: dict[str, _Slot] = {}
        self._task = _Slot()
        self._awaited: dict[str, Hashable] = {}

    def latest(self, name: str, key: Hashable, work: Callable[[], T], label: str) -> T | None:
        """The result for `key` if it is ready, and until then the one before it."""
        slot = self._slots.setdefault(name, _Slot())
        if slot.key != key:
            self._awaited[name] = key
            if slot.run is None and slot.refused != key and self._running < self._most_at_once:
                self._start(slot, _Job(key, label), work)
        if slot.run and slot.run.key != key and slot.run.share is not None:
            slot.run.is_cancelled = True  # a short job may as well finish and be shown
        return slot.result

    def current(self, name: str, key: Hashable, work: Callable[[], T], label: str) -> T | None:
        """The result for `key`, or None until it is ready."""
        result = self.latest(name, key, work, label)
        return None if name in self._awaited else result

    def once(self, label: str, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """Do a task that no picture asks for, and pass its result to `then` on the event loop."""
        self.check_free()
        if self._running > self._most_at_once:
            raise InputError("Other work of yours is still under way. Try again in a moment.")
        self._task = _Slot()
        self._start(self._task, _Job(None, label), work, then)

    @property
    def has_task(self) -> bool:
        return self._task.run is not None and not self._task.run.is_cancelled

    def check_free(self) -> None:
        if (run := self._task.run) and not run.is_cancelled:
            raise InputError(f"{run.label} is still under way. Wait for it, or cancel it.")

    def _start(
        self,
        slot: _Slot,
        run: _Job,
        work: Callable[[], Any],
        then: Callable[[Any], None] | None = None,
    ) -> None:
        def watch(share: float) -> None:
            if run.is_cancelled:
                raise _Cancelled
            if time.monotonic() - run.last_news > _SECONDS_BETWEEN_NEWS:
                self._check_room()
                run.share, run.last_news = share, time.monotonic()
                self._schedule(lambda: self._on_news(None))

        def do() -> Any:
            watch(0)
            with watching(watch):
                return work()

        def finish(future: Future[Any]) -> None:
            slot.run, error = None, future.exception()
            self._running -= 1
            is_outdated = then is None and run.key not in self._awaited.values()
            if run.is_cancelled or (error and is_outdated):
                error = None
            elif error is None and then:
                try:
                    then(future.result())
                except Exception as failure:
                    error = failure
            elif error is None:
                slot.key, slot.result, slot.refused = run.key, future.result(), _NOTHING
            else:
                slot.refused = run.key
            self._on_news(error if isinstance(error, Exception) else None)

        slot.run = run
        self._running += 1
        _POOL.submit(do).add_done_callback(lambda future: self._schedule(lambda: finish(future)))

    def begin_picture(self) -> None:
        self._awaited.clear()

    @property
    def is_complete(self) -> bool:
        """Whether the last picture had all that it asked for."""
        return not self._awaited

    def status(self) -> dict[str, Any] | None:
        """What the last picture is waiting for."""
        slots = [
            self._slots[name]
            for name, key in self._awaited.items()
            if self._slots[name].refused != key
        ]
        if self.has_task:
            slots.insert(0, self._task)
        for run in filter(None, (slot.run for slot in slots)):
            return {"label": run.label, "share": run.share, "running": True}
        if slots and self._running:
            return {"label": "Waiting", "share": None, "running": True}
        return {"label": "Stopped", "share": 0, "running": False} if self._awaited else None

    def cancel(self) -> None:
        for name, slot in [*self._slots.items(), ("", self._task)]:
            slot.refused = self._awaited.get(name, slot.refused)
            if slot.run:
                slot.run.is_cancelled = True

    @classmethod
    def cancel_all(cls) -> None:
        """Python waits for the pool's threads before it exits."""
        for jobs in list(cls._living):
            jobs.cancel()

    def resume(self) -> None:
        for slot in self._slots.values():
            slot.refused = _NOTHING

    def stop_pictures(self) -> None:
        for slot in self._slots.values():
            if slot.run:
                slot.run.is_cancelled = True

    def discard_results(self) -> None:
        for slot in self._slots.values():
            slot.key, slot.result = _NOTHING, None

    def forget(self) -> None:
        self.cancel()
        self._slots.clear()
        self._awaited.clear()
