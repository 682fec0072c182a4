"""A process that keeps visitors' data and does their slow work, away from the sockets.

A worker talks to it in lines, over one Unix socket for each visitor. A line is a request or a
reply, unless it starts with the mark of a handover.
"""

import asyncio
import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ..data.capacity import LEDGER
from ..data.loaded import Loaded
from ..jobs import Jobs
from ..protocol import Handover
from ..session import Role, Session
from ..settings import Settings

LONGEST_LINE = 2**31  # an export is one reply
_MESSAGE, _HANDOVER = "m", "h"
_PROCESS_NICENESS, _FURTHER_JOB_NICENESS = 1, 9


def give_way() -> None:
    """Rank this process below the workers, and its jobs below every event loop."""
    os.nice(_PROCESS_NICENESS)
    if sys.platform == "linux":  # elsewhere, a thread has no niceness of its own
        Jobs.prepare_thread = partial(os.nice, _FURTHER_JOB_NICENESS)


def write(writer: asyncio.StreamWriter, item: str | Handover) -> None:
    if isinstance(item, Handover):
        line = _HANDOVER + json.dumps(vars(item))
    else:
        line = _MESSAGE + item.replace("\n", " ")  # in JSON, it is only white space
    if not writer.is_closing():
        writer.write(f"{line}\n".encode())


async def read(reader: asyncio.StreamReader) -> str | Handover | None:
    """None once the other side has gone."""
    try:
        line = (await reader.readuntil()).decode()
    except (asyncio.IncompleteReadError, ConnectionError):
        return None
    return Handover(**json.loads(line[1:])) if line[0] == _HANDOVER else line[1:-1]


async def attend(
    settings: Settings,
    shared: Sequence[Loaded],
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
) -> None:
    """Be one visitor's session, for as long as their page is open."""
    schedule = asyncio.get_running_loop().call_soon_threadsafe
    session = Session(lambda reply: write(writer, reply), schedule, settings, shared, Role.JOBS)
    LEDGER.visitors[LEDGER.row] += 1
    try:
        with suppress(ConnectionError, asyncio.CancelledError):
            while (item := await read(reader)) is not None:
                back = session.receive(item) if isinstance(item, str) else session.take_over(item)
                if back:
                    write(writer, back)
                await writer.drain()
    finally:
        LEDGER.visitors[LEDGER.row] -= 1
        session.close()
        writer.close()
