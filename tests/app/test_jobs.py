from hdrcore.estimators.automatic import Automatic
from tests.app.client import Client


def test_moving_coverage_never_refits(monkeypatch):
    client = Client("samples").set(preset="Beta")
    monkeypatch.setattr(Automatic, "fit_line", None)
    before = client.text("headline")
    client.request(wait=False, set={"coverage": 80, "bins": 20, "axis": "log"})
    assert client.last["job"] is None
    assert client.text("headline") != before


def test_the_newest_setting_wins():
    client = Client("samples")
    for count in (500, 600, 700):
        client.request(wait=False, set={"count": count})
    assert "700 simulated draws" in client.wait().text("sentence")


def test_cancelling_goes_back_to_the_last_whole_picture():
    client = Client("samples")
    before = client.query
    client.request(wait=False, set={"count": 1_000_000})
    assert client.last["job"]["running"]
    assert client.request(act="cancel").query == before
    assert client.last["job"] is None


def test_a_failed_job_is_named_and_undone():
    client = Client("samples")
    before = client.query
    assert "above zero" in client.set(axis="logs").problems[0]
    assert client.query == before
