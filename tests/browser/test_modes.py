import re

from playwright.sync_api import expect


def test_the_answer_and_the_story(visit):
    visitor = visit("modes")
    expect(visitor.text("sentence")).to_have_text(
        re.compile(r"3 modes, at −1\.[56].* 4\.[56].* 1[34]\.")
    )
    expect(visitor.text("mixture")).to_contain_text("make 3 modes")
    assert int(visitor.text("bins500").inner_text().split()[2]) > 80
    before = visitor.plot("live").screenshot()
    visitor.type("Bins", 10)
    expect(visitor.text("live")).to_have_text(visitor.text("bins10").inner_text())
    assert visitor.plot("live").screenshot() != before
    visitor.type("Bandwidth", 9)
    expect(visitor.text("tree")).to_contain_text("1 mode at")
    visitor.type("Components", 1)
    expect(visitor.text("mixture")).to_contain_text("make 1 mode")


def test_a_loaded_column_follows_from_another_page(visit, real):
    visitor = visit("samples")
    visitor.upload(real / "tables/faithful.csv")
    visitor.go("Modes")
    expect(visitor.text("sentence")).to_contain_text("2 modes")
