import numpy as np
from playwright.sync_api import expect


def test_enlarge_check_smoothing_and_zoom(visit):
    visitor = visit("joint")
    box = visitor.plot("triangle").bounding_box()
    visitor.plot("triangle").click(position={"x": 130, "y": 0.33 * box["height"]})
    expect(visitor.text("sentence")).to_contain_text("1 piece and an area")
    sentence = visitor.text("sentence").inner_text()
    visitor.drag(visitor.plot("enlarged"), 90, 70)
    assert "zooms=%7B%22slope" in visitor.page.url
    expect(visitor.text("sentence")).to_have_text(sentence)
    visitor.press("Histogram")
    visitor.type("Smoothing", 3)
    expect(visitor.text("cautions")).to_contain_text("Smoothing widens")


def test_thirty_variables(visit, tmp_path):
    np.save(tmp_path / "many.npy", np.random.default_rng(0).normal(size=(2000, 30)))
    visitor = visit("joint")
    visitor.upload(tmp_path / "many.npy")
    visitor.press("All")
    expect(visitor.text("table").locator("tr")).to_have_count(31)
    visitor.press("Move x2 earlier")
    expect(visitor.text("table").locator("tr").nth(1)).to_contain_text("x2")


def test_planck_and_des_to_a_figure_and_a_table(visit, real):
    visitor = visit("joint")
    visitor.upload(*real.glob("getdist/Planck*"))
    visitor.upload(*real.glob("getdist/DES*"))
    visitor.choose("Add", "omegam")
    expect(visitor.text("table")).to_contain_text("0.3064 ± 0.0098")
    expect(visitor.text("sentence")).to_contain_text("not a tension")
    assert visitor.plot("triangle").locator("math").count() == 13
    assert visitor.text("table").evaluate("box => box.scrollWidth <= box.clientWidth")
    visitor.page.get_by_label("Name of run 1").fill("Planck & co")
    visitor.page.keyboard.press("Enter")
    visitor.settle().choose("Data", "DES_1.txt")
    assert visitor.export("PDF", "Figure, two columns").startswith(b"%PDF")
    table = visitor.export("LaTeX", "Table")
    assert rb"Variable & DES & Planck \& co & Overlap" in table
    assert rb"& $0.3064 \pm 0.0098$ &" in table
    assert rb"\footnotesize (a) Too flat" in table
