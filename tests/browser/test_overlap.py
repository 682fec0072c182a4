import numpy as np
import pytest
from hdr_explorer.plots import style
from playwright.sync_api import expect


def overlap(visitor):
    return visitor.page.locator(".result")


def expected_overlap(visitor):
    separation = float(visitor.box("Separation").input_value())
    return f"{max(0, 1 - abs(separation) / 19.59964):.3f}"


def test_it_opens_on_the_example_with_everything_in_view(visit):
    visitor = visit()
    assert "HDR Explorer" in visitor.page.title()
    expect(overlap(visitor)).to_have_text("0.235")
    expect(visitor.text("fraction")).to_contain_text("4.500")
    for element in (*map(visitor.plot, ["densities", "masks", "sweep"]), visitor.box("B peak 1 w")):
        expect(element).to_be_in_viewport(ratio=1)
    visitor.press("Grid")
    expect(overlap(visitor)).to_have_text("0.250")


def test_a_drag_ends_on_the_right_number_and_picture(visit):
    visitor = visit()
    visitor.drag(visitor.slider("Separation"), -25, start=0.62)
    expect(overlap(visitor)).to_have_text(expected_overlap(visitor))
    both, only_a = (
        visitor.painted("masks", 0.42, style.BOTH),
        visitor.painted("masks", 0.2, style.A),
    )
    assert both / (both + only_a) == pytest.approx(float(overlap(visitor).inner_text()), abs=0.02)
    assert both > only_a


def test_a_peak_follows_the_mouse_before_release(visit):
    visitor = visit()
    visitor.drag(visitor.page.locator("[data-handle=b1_mean]"), -90, release=False)
    assert 43 < float(visitor.box("B peak 1 mean").input_value()) < 47
    expect(overlap(visitor)).to_have_text(expected_overlap(visitor))


def test_clicking_the_curve_sets_the_separation(visit):
    visitor = visit()
    box = visitor.plot("sweep").bounding_box()
    visitor.plot("sweep").click(position={"x": 68 + (box["width"] - 84) * 0.45, "y": 40})
    visitor.settle()
    assert float(visitor.box("Separation").input_value()) == pytest.approx(-6, abs=0.3)


def test_working_backwards_and_overlays(visit):
    visitor = visit()
    visitor.type("Target overlap", 0.5)
    visitor.press("−9.800")
    expect(overlap(visitor)).to_have_text("0.500")
    before = visitor.plot("sweep").screenshot()
    visitor.press("50", "Overlay other coverages")
    expect(visitor.plot("sweep")).to_contain_text("50%")
    assert visitor.plot("sweep").screenshot() != before


def test_a_link_restores_the_state_and_back_undoes_a_gesture(visit):
    visitor = visit()
    visitor.choose("Preset", "Trimodal")
    before = overlap(visitor).inner_text()
    visitor.drag(visitor.slider("Coverage"), -100, start=0.9)
    twin = visit(visitor.page.url.removeprefix(visitor.url))
    assert overlap(twin).inner_text() == overlap(visitor).inner_text() != before
    assert twin.painted("masks", 0.2, style.A) == visitor.painted("masks", 0.2, style.A) > 0
    visitor.page.go_back()
    expect(overlap(visitor)).to_have_text(before)


def test_bad_values_are_named_and_the_rest_applies(visit):
    visitor = visit("?v=1&coverage=<b>500</b>&b1_mean=40")
    expect(visitor.problems).to_contain_text("Coverage must be a number from 1 to 99.99, not “<b>")
    expect(overlap(visitor)).to_have_text("1.000")
    visitor.type("A peak 1 width", -3)
    expect(visitor.problems).to_contain_text("A peak 1 width")
    expect(visitor.box("A peak 1 width")).to_have_value("5")


def test_on_a_phone_the_plot_and_its_slider_show_together(visit):
    visitor = visit(phone=True)
    for element in (visitor.plot("densities"), visitor.slider("Separation"), overlap(visitor)):
        expect(element).to_be_in_viewport(ratio=1)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360
    visitor.plot("sweep").tap()
    visitor.settle()
    assert np.abs(float(visitor.box("Separation").input_value())) < 15


def test_a_slow_answer_shows_that_the_page_is_waiting(visit):
    visitor = visit()
    visitor.page.evaluate("""() => {
        const send = hdrLine.send;
        hdrLine.send = (text) => (window.release = () => send(text));
    }""")
    visitor.slider("Coverage").press("ArrowLeft")
    waiting = visitor.page.get_by_role("progressbar", name="Waiting for the server")
    expect(waiting).to_be_visible()
    visitor.page.evaluate("release()")
    expect(waiting).to_be_hidden()
