"""A visitor's two sessions must together answer as one whole session does."""

import json

from hdr_explorer.session import PAGES, Role, Session
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.app.client import Client
from tests.app.test_data import TABLE


class SplitClient(Client):
    def connect(self, settings, shared):
        self.session, self.other = (
            Session(self._take, self.callbacks.put, settings, shared, role)
            for role in (Role.FORMULAS, Role.JOBS)
        )

    def deliver(self, message):
        handover = self.session.receive(message)
        for _ in range(2):
            if handover:
                self.session, self.other = self.other, self.session
                handover = self.session.take_over(handover)
        assert handover is None


HIDDEN = [{"set": {"a_peaks": 2, "a2_mean": 77}}, {"set": {"a_peaks": 1}}]
REQUESTS = [
    *({"open": path} for path in PAGES if path not in ("joint", "modes")),
    *({"open": "learn", "query": f"lesson={name}"} for name in ("3-overlap", "5-from-samples")),
    *HIDDEN,
    *({"set": {"coverage": value}} for value in (61, 500)),
    *({"act": action, "argument": "1"} for action in ("turn", "reset", "cancel")),
    {"act": "borrow", "argument": "overlap"},
    {"act": "export", "argument": "csv"},
    {"open": "", "act": "export"},
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(REQUESTS), min_size=3, max_size=8))
@example([*HIDDEN, {"open": "samples"}, {"open": ""}, {"set": {"a_peaks": 2}}])
def test_any_requests_give_the_same_pictures(requests):
    whole, split = Client(), SplitClient()
    for request in requests:
        for client in (whole, split):
            client.request(**request)
        assert (split.query, split.problems) == (whole.query, whole.problems), json.dumps(request)
        assert split.picture["texts"].items() <= whole.picture["texts"].items()


def test_a_tab_that_was_open_before_an_upload_finds_it():
    early, loading = SplitClient(), SplitClient("samples").upload(mine=TABLE)
    early.request(open="samples", token=loading.token)
    assert "mine" in early.text("files")
