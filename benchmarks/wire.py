"""A visitor without a browser: Bokeh's protocol over a real websocket."""

import asyncio
import json
import re
import urllib.request
from typing import Any

from websockets.asyncio.client import ClientConnection, connect


class Wire:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.document = self.model = ""
        self.values: dict[str, Any] = {}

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
        event = json.loads(await self.until("esm_event"))["events"][0]
        reply = json.loads(dict(event["msg_data"]["values"]["entries"])["data"])
        self.values |= reply.get("values", {})
        return reply

    async def ask(self, request: Any) -> dict[str, Any]:
        """Send one request to the dashboard, and wait for its answer."""
        self.model = self.model or self.id_of("ReactiveESM")
        text = request if isinstance(request, str) else json.dumps(request)
        await self.emit("data_event", {"model": {"id": self.model}, "data": text})
        while not (reply := await self.reply())["answers"]:
            pass
        return reply


async def visit(url: str, page: str = "") -> Wire:
    wire = await Wire.join(url)
    await wire.ask({"open": page, "visitor": ""})
    return wire
