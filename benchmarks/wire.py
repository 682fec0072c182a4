"""A visitor without a browser: Bokeh's protocol over a real websocket."""

import asyncio
import base64
import json
import re
import urllib.request
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

_PIECE_BYTES = 1 << 19


class Wire:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.document = self.token = ""
        self.job: dict[str, Any] | None = None
        self.values: dict[str, Any] = {}
        self.texts: dict[str, str] = {}
        self.problems: list[str] = []

    @classmethod
    async def join(cls, url: str, origin: str | None = None, token: str = "") -> "Wire":
        """Load the page and pull its document."""
        page = await asyncio.to_thread(lambda: urllib.request.urlopen(url).read().decode())
        token = token or re.findall(r'"token":\s*"([^"]+)"', page)[0]
        socket = await connect(
            f"ws{url[4:].rstrip('/')}/ws",
            subprotocols=["bokeh", token],
            origin=origin or "/".join(url.split("/")[:3]),
            max_size=None,
            open_timeout=120,
            ping_interval=None,
            proxy=None,
        )
        wire = cls(socket)
        await wire.until('"ACK"')
        await wire.send("PULL-DOC-REQ", {})
        wire.document = await wire.until('"roots"')
        await wire.emit("document_ready", {})
        return wire

    def id_of(self, kind: str) -> str:
        return re.findall(rf'"name":"[\w.]*{kind}","id":"([^"]+)"', self.document)[0]

    async def send(self, kind: str, content: dict[str, Any]) -> None:
        for part in ({"msgid": "1", "msgtype": kind}, {}, content):
            await self.socket.send(json.dumps(part))

    async def emit(self, name: str, values: dict[str, Any]) -> None:
        data = {
            "type": "event",
            "name": name,
            "values": {"type": "map", "entries": [*values.items()]},
        }
        event = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}
        await self.send("PATCH-DOC", {"events": [event]})

    async def until(self, mark: str) -> str:
        while True:
            part = await asyncio.wait_for(self.socket.recv(), 30)
            if isinstance(part, str) and mark in part:
                return part

    async def reply(self) -> dict[str, Any]:
        async with asyncio.timeout(60):
            while (frame := await self.socket.recv())[0] != "#":
                pass
        reply = json.loads(frame[1:])
        self.token, self.job = reply.get("visitor", self.token), reply["job"]
        self.values |= reply.get("values", {})
        self.texts |= reply.get("texts", {})
        self.problems += reply["problems"]
        return reply

    async def ask(self, request: Any) -> dict[str, Any]:
        """Send one request to the dashboard, and wait for its answer."""
        text = request if isinstance(request, str) else json.dumps(request)
        await self.socket.send(f"#{text}")
        while not (reply := await self.reply())["answers"]:
            pass
        return reply

    async def settle(self) -> None:
        while self.job and self.job["running"]:
            await self.reply()

    async def upload(self, name: str, content: bytes) -> None:
        await self.ask({"upload": len(content)})
        for offset in range(0, len(content), _PIECE_BYTES):
            data = base64.b64encode(content[offset : offset + _PIECE_BYTES]).decode()
            await self.ask({"piece": {"name": name, "offset": offset, "data": data}})
        await self.ask({"act": "read"})
        await self.settle()


async def visit(url: str, page: str = "", token: str = "") -> Wire:
    wire = await Wire.join(url)
    await wire.ask({"open": page, "visitor": token})
    await wire.settle()
    return wire
