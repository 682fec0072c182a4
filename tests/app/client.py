"""Talks to a Session as the browser does, and keeps the picture that it would show."""

import base64
import html
import json
import queue

from hdr_explorer.session import Session
from hdr_explorer.settings import Settings


class Client:
    def __init__(self, path="", query="", visitor="", settings=None, shared=()):
        self.picture, self.problems, self.query = {}, [], ""
        self.callbacks = queue.Queue()
        self.connect(settings or Settings(), shared)
        self.request(open=path, query=query, visitor=visitor)
        self.token = self.session.workspace.library.token

    def connect(self, settings, shared):
        self.session = Session(self._take, self.callbacks.put, settings, shared)

    def deliver(self, message):
        self.session.receive(message)

    def _take(self, message):
        self.last = json.loads(message)
        if "page" in self.last:
            self.picture = {}
        self.problems += self.last["problems"]
        self.query = self.last.get("query", self.query)
        for section, entries in self.last.items():
            if isinstance(entries, dict):
                self.picture.setdefault(section, {}).update(entries)

    def request(self, wait=True, **request):
        self.problems = []
        self.deliver(json.dumps(request))
        return self.wait() if wait else self

    def wait(self):
        while self.last["job"] and self.last["job"]["running"]:
            self.callbacks.get(timeout=60)()
        return self

    def set(self, **values):
        return self.request(set=values)

    def upload(self, **files):
        self.request(upload=0)
        for name, content in files.items():
            self.request(
                piece={"name": name, "offset": 0, "data": base64.b64encode(content).decode()}
            )
            if self.problems:
                return self
        return self.request(act="read")

    def text(self, slot):
        return html.unescape(self.picture["texts"][slot])
