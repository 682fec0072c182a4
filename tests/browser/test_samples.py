from hdr_explorer.plots import style
from playwright.sync_api import expect


def test_the_example_its_table_and_errors(visit):
    visitor = visit("samples")
    expect(visitor.text("sentence")).to_contain_text("2,000 simulated draws has 2 pieces")
    visitor.drag(visitor.slider("Coverage"), 85, start=0.68)
    expect(visitor.text("sentence")).to_contain_text("1 piece,")
    visitor.page.get_by_label("Monte Carlo errors").check()
    expect(visitor.text("table").locator("small").first).to_contain_text("± 0.")


def test_a_noisy_histogram_is_cautioned(visit):
    visitor = visit("samples")
    visitor.choose("Preset", "Too many bins")
    expect(visitor.text("cautions")).to_contain_text("may be noise")
    visitor.type("Smoothing", 8)
    expect(visitor.text("cautions")).to_be_empty()


def test_a_log_axis_changes_the_picture_and_no_number(visit):
    visitor = visit("samples?family=lognormal")
    table, picture = visitor.text("table").inner_text(), visitor.plot("density").screenshot()
    visitor.press("Log")
    assert visitor.text("table").inner_text() == table
    assert visitor.plot("density").screenshot() != picture


def test_two_sets_from_the_front_page(visit):
    visitor = visit("samples?count=100000")
    visitor.press("Overlap page")
    assert abs(float(visitor.page.locator(".result").inner_text()) - 0.235) < 0.01
    assert visitor.painted("masks", 0.5, style.BOTH) > 20
