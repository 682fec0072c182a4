"""An open page, whose requests go to whichever of its two sessions should answer them."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence

from ..data.capacity import LEDGER
from ..data.loaded import Loaded
from ..protocol import Handover
from ..session import Role, Session
from ..settings import Settings
from . import job_process


def _process_for(token: str, settings: Settings) -> int:
    """The one that has the visitor's data, or else the one with the fewest visitors."""
    rows = settings.job_rows
    emptiest = min(rows, key=lambda row: (LEDGER.visitors[row], random.random()))
    return next((row for row in rows if token.startswith(f"{row}.")), emptiest)


class Visit:
    """`flush` waits for the browser to take what was sent, and `end` closes the page's socket."""

    def __init__(
        self,
        send: Callable[[str], None],
        flush: Callable[[], Awaitable[None]],
        end: Callable[[], None],
        settings: Settings,
        shared: Sequence[Loaded],
    ) -> None:
        self._send, self._flush, self._end, self._settings = send, flush, end, settings
        schedule = asyncio.get_running_loop().call_soon_threadsafe
        role = Role.FORMULAS if settings.job_processes else Role.WHOLE
        self._session = Session(send, schedule, settings, shared, role)
        self._writer: asyncio.StreamWriter | None = None
        self._listening: asyncio.Task[None] | None = None
        self._is_away = self._is_closed = False

    async def receive(self, request: str) -> None:
        item = request if self._is_away else self._session.receive(request)
        if item is not None:
            await self._pass_on(item)
        await self._flush()

    async def _pass_on(self, item: str | Handover) -> None:
        self._is_away = True
        try:
            if self._writer is None and isinstance(item, Handover):
                path = self._settings.job_socket(_process_for(item.token, self._settings))
                reader, self._writer = await asyncio.open_unix_connection(
                    path, limit=job_process.LONGEST_LINE
                )
                self._listening = asyncio.create_task(self._listen(reader))
            if self._is_closed:
                self.close()
            elif self._writer:
                job_process.write(self._writer, item)
                await self._writer.drain()
        except OSError:
            self._end()

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        try:
            while (item := await job_process.read(reader)) is not None:
                if isinstance(item, str):
                    self._send(item)
                    await self._flush()
                    continue
                again = self._session.take_over(item)
                self._is_away = again is not None
                if again:
                    await self._pass_on(again)
        finally:
            # The job process is gone. The page reloads, unless it can carry on without one.
            if self._writer:
                self._writer.close()
            self._writer = None
            if self._is_away and not self._is_closed:
                self._end()

    def close(self) -> None:
        self._is_closed = True
        self._session.close()
        if self._listening:
            self._listening.cancel()
        if self._writer:
            self._writer.close()
