import math

import pytest
from hdr_explorer.plots import style
from playwright.sync_api import expect
from scipy import stats


def test_pieces_are_labelled_and_bars_marked(visit):
    visitor = visit("regions")
    expect(visitor.plot("density")).to_contain_text("22.6 to 37.4 65.6%")
    expect(visitor.text("conventions")).to_contain_text("bridges a valley")
    visitor.choose("Family", "Exponential")
    expect(visitor.text("conventions")).to_contain_text("leaves the support")
    expect(visitor.slider("Rate")).to_be_visible()


def test_raising_the_waterline_lowers_coverage_and_sinks_a_piece(visit):
    visitor = visit("regions")
    shaded = visitor.painted("density", 0.88, style.A)
    visitor.drag(visitor.page.locator("[data-handle=threshold]"), 0, -70)
    expect(visitor.text("sentence")).to_contain_text("1 piece,")
    assert 0 < visitor.painted("density", 0.88, style.A) < 0.6 * shaded
    threshold = float(visitor.box("Threshold").input_value())
    reach = (2 * math.log(0.7 * stats.norm.pdf(0, 0, 4) / threshold)) ** 0.5
    mass = 0.7 * (2 * stats.norm.cdf(reach) - 1)
    assert float(visitor.box("Coverage").input_value()) == pytest.approx(100 * mass, abs=0.01)


def test_pages_keep_their_state(visit):
    visitor = visit("regions")
    visitor.choose("Preset", "Flat")
    visitor.go("Overlap")
    expect(visitor.page.locator(".result")).to_have_text("0.235")
    visitor.go("Regions")
    expect(visitor.text("sentence")).to_contain_text("95 cells")
