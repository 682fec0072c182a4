import platform
import weakref

import numpy as np
import pytest
from hdr_explorer import jobs
from hdr_explorer.data.capacity import LEDGER, give_back_memory
from hdr_explorer.data.library import Library
from hdr_explorer.settings import Settings

from tests.app.client import Client

_ROWS = np.random.default_rng(0).normal(size=300)
TABLE = (
    "x,w,kind\n" + "".join(f"{x},{1 + (x > 0)},{'ab'[i % 2]}\n" for i, x in enumerate(_ROWS))
).encode()


def test_a_drop_on_the_front_page_opens_the_samples_page():
    assert "x in table" in Client().upload(table=TABLE).text("sentence")


def test_a_failed_upload_keeps_the_earlier_data():
    client = Client("samples").upload(table=TABLE).upload(notes=b"hello")
    assert "notes: No rows of numbers" in client.problems[0]
    assert "x in table" in client.set(coverage=80).text("sentence")


def test_corrections():
    client = Client("samples").upload(table=TABLE)
    assert "weighted by w" in client.set(weights="w").text("facts")
    assert "200 rows" in client.set(burn_in=100).text("facts")
    assert "must take in the draws" in client.set(low=0).problems[0]
    assert client.set(period=3).picture["values"]["period"] == 3
    assert "x in table: a" in client.set(split="kind").text("sentence")
    assert client.picture["shown"]["pair"]


def test_data_is_private_and_a_link_asks_for_it_by_name():
    owner = Client("samples").upload(table=TABLE)
    stranger = Client("samples", owner.query, visitor="guess")
    assert "needs table" in stranger.text("missing")
    assert "sentence" not in stranger.picture["texts"]
    assert Client("samples", owner.query, visitor=owner.token).text("headline") == owner.text(
        "headline"
    )


def test_data_is_freed_when_its_visitor_has_left():
    client = Client("samples", settings=Settings(keep_seconds=0)).upload(table=TABLE)
    samples = weakref.ref(client.session.workspace.library.runs["table"].samples)
    client.request(open="learn").session.close()
    Library.free_abandoned()
    assert samples() is None


def test_bytes_are_counted_as_they_arrive_and_names_cannot_leave_the_folder(tmp_path):
    assert (
        "limit" in Client("samples", settings=Settings(upload_bytes=99)).upload(a=TABLE).problems[0]
    )
    assert Client("samples").upload(**{str(tmp_path / "escaped"): TABLE}).problems == []
    assert not list(tmp_path.iterdir())


def test_a_file_whose_first_variable_fails_stays_open():
    rows = "".join(f"1,{value}\n" for value in np.random.default_rng(0).normal(size=500))
    client = Client("modes").upload(**{"t.csv": f"fixed,free\n{rows}".encode()})
    client.set(column="free")
    assert not client.problems
    assert "column=free" in client.query and "file=t" in client.query


def test_an_outdated_failure_leaves_newer_settings_alone():
    client = Client("samples")
    client.request(wait=False, set={"axis": "logs"})
    client.set(axis="linear", count=500)
    assert not client.problems
    assert "count=500" in client.query


def test_only_the_tab_that_loaded_a_file_turns_to_it():
    first = Client("samples")
    second = Client("samples", visitor=first.token)
    first.upload(**{"a.csv": b"x\n1\n2\n4\n"})
    second.set(coverage=60)
    assert second.picture["values"]["file"] == ""
    assert "a.csv" in second.text("files")


def test_a_job_stops_when_memory_has_run_out(monkeypatch):
    monkeypatch.setattr(jobs, "_SECONDS_BETWEEN_NEWS", -1)
    client = Client("samples", settings=Settings(memory_bytes=1e12))
    monkeypatch.setattr(LEDGER, "promised_bytes", 1e12)
    assert "no room" in client.set(count=5000).problems[0]
    assert client.picture["values"]["count"] == 2000


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators give back unasked")
def test_freed_memory_stops_counting_against_the_limit():
    blocks = [np.ones(8_000) for _ in range(3_000)]
    blocks = blocks[::100]  # those that are left pin the heap
    before = LEDGER.total_bytes()
    give_back_memory()
    assert before - LEDGER.total_bytes() > 100e6
