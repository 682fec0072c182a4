import json
from pathlib import Path

import param
import pytest
from hdr_explorer.session import PAGES
from hdr_explorer.state.link import from_query, to_query
from hypothesis import given
from hypothesis import strategies as st

from tests.app.client import Client

PRESETS = [(path, name) for path, page in PAGES.items() for name in page.state_class.presets]


@pytest.mark.parametrize(("path", "preset"), PRESETS)
def test_every_preset_draws_and_survives_a_link(path, preset):
    client = Client(path).set(preset=preset)
    assert client.problems == []
    twin = Client(path, client.query)
    assert twin.problems == []
    assert twin.picture["texts"].items() <= client.picture["texts"].items()
    assert twin.picture["values"]["preset"] == preset


def settings(state_class):
    def values(field):
        if getattr(field, "bounds", None):
            low, high = field.get_soft_bounds()
            numbers = st.integers if isinstance(field, param.Integer) else st.floats
            return numbers(low, high) | st.sampled_from(field.bounds)
        return st.sampled_from(list(field.objects)) if hasattr(field, "objects") else st.nothing()

    return st.one_of(
        st.tuples(st.just(name), values(field))
        for name, field in state_class.declared().items()
        if name != "burn_in"
    )


@pytest.mark.parametrize("path", ["", "regions", "samples"])
@given(data=st.data())
def test_any_settings_within_bounds_draw(path, data):
    state_class = PAGES[path].state_class
    client = Client(path).set(preset=data.draw(st.sampled_from(list(state_class.presets))))
    for name, value in data.draw(st.lists(settings(state_class), min_size=3, max_size=12)):
        client.set(**{name: min(value, 3000) if name == "count" else value})
        assert not any("went wrong" in problem for problem in client.problems)
    copy = state_class()
    assert from_query(copy, client.query) == []
    assert to_query(copy) == client.query


@pytest.mark.parametrize(
    ("path", "preset", "words"),
    [
        ("", "One inside the other", "only because B’s 95% region is 7.0 times as wide"),
        ("", "Opposite tilts", "do not meet, yet KL finds the distributions nearly the same"),
        ("regions", "Peaked", "2 cells"),
        ("regions", "Flat", "95 cells"),
        ("regions", "Trimodal", "3 pieces"),
        ("regions", "Close peaks", "1 piece,"),
        ("regions", "Counts", "6 values. It holds 91.7%"),
    ],
)
def test_sentences(path, preset, words):
    assert words in Client(path).set(preset=preset).text("sentence")


def test_a_distribution_inside_a_wall_is_undefined():
    client = Client("", "walls=1&wall1_from=0&wall1_to=45&a1_mean=20&a1_width=1")
    assert "undefined" in client.text("sentence")


@pytest.mark.parametrize("message", ["", "[]", '{"set": 3}', '{"act": "x"}', '{"open": []}'])
def test_malformed_requests_are_answered_and_change_nothing(message):
    client = Client().set(coverage=80)
    before = client.query
    client.session.receive(message)
    assert client.problems
    assert client.set().query == before


def test_only_changes_are_sent():
    client = Client()
    assert "a_curve" not in client.set(separation=3).last["sources"]
    assert len(json.dumps(client.last)) < 12_000


def test_a_grid_on_a_circle_counts_quantiles_from_opposite_the_peak():
    client = Client("regions", "family=vonmises&vonmises_centre=3&space=grid")
    assert "valley" not in client.text("conventions")


@pytest.mark.parametrize("path", PAGES)
def test_the_browser_can_tell_every_model_by_name(path):
    models = {model for plot in PAGES[path].figures().values() for model in plot.references()}
    names = [model.name for model in models if model.name]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("link", Path(__file__).with_name("links_v1.txt").read_text().split())
def test_links_of_the_first_release_open_whole(link):
    path, _, query = link[1:].partition("?")
    client = Client(path, query)
    assert client.problems == []
    assert set(query.split("&")) <= set(client.query.split("&"))
