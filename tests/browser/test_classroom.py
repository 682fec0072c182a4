import pytest
from axe_playwright_python.sync_playwright import Axe
from hdr_explorer.learn import lessons_in
from hdr_explorer.plots import style
from hdr_explorer.session import PAGES
from playwright.sync_api import expect

from benchmarks import servers

MAIN_CONTROLS = {"": "Separation", "time": "Frame", "learn": "Threshold"}
# What a student would type, for the exercises whose solution is stored under another name.
TYPED = {
    "Exercise: exactly half": {"separation": 9.8},
    "Exercise: coverage matters": {"separation": 8},
}


def solve(visitor, step):
    if "threshold" in step.controls:
        while int(visitor.text("step_text").locator("output").inner_text()) < 740:
            visitor.type("Threshold", float(visitor.box("Threshold").input_value()) * 0.975)
        return
    for name, value in TYPED.get(step.title, step.solution).items():
        box = visitor.page.locator(f"aside [type=number][data-set={name}]")
        box.fill(str(value))
        box.press("Enter")
        visitor.settle()


@pytest.mark.parametrize("phone", [False, True], ids=["projector", "phone"])
@pytest.mark.parametrize("name", lessons_in(None))
def test_a_lesson_to_its_end(visit, name, phone):
    visitor = visit(f"learn?lesson={name}", phone=phone)
    if not phone:
        visitor.press("Projector mode")
    for step in lessons_in(None)[name].steps:
        expect(visitor.text("step_title")).to_have_text(step.title)
        if step.choices:
            visitor.press(step.choices[step.answer - 2])
            expect(visitor.text("feedback")).to_contain_text("Not quite.")
            expect(visitor.text("feedback")).to_be_in_viewport(ratio=0.95)
        if step.check:
            visitor.press("Check")
            expect(visitor.text("feedback")).to_contain_text("Not yet.")
            visitor.press("Hint")
            expect(visitor.text("feedback").locator(".hint")).to_have_count(1)
            solve(visitor, step)
            visitor.press("Check")
            expect(visitor.text("feedback")).to_contain_text("Right.")
        if not phone:
            visitor.page.keyboard.press("PageDown")
        elif visitor.page.get_by_role("button", name="Next").is_visible():
            visitor.press("Next")
        visitor.settle()


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_nothing_serious(visit, path, scheme):
    page = visit(path, color_scheme=scheme).page
    found = Axe().run(page).response["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    assert [(one["id"], one["nodes"][0]["html"][:150]) for one in serious] == []


@pytest.mark.parametrize("path", PAGES)
def test_every_page_on_a_phone(visit, path):
    visitor = visit(path, phone=True)
    expect(visitor.page.locator(".lead .plot").first).to_be_in_viewport(ratio=1)
    expect(visitor.slider(MAIN_CONTROLS.get(path, "Coverage"))).to_be_in_viewport(ratio=1)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360
    small = visitor.page.locator(
        "button, a, select, [type=range], .number, .switch, .handle"
    ).evaluate_all(
        """all => all.filter(one => one.offsetParent)
                     .filter(one => Math.min(one.offsetWidth, one.offsetHeight) < 44)
                     .map(one => one.outerHTML.slice(0, 90))"""
    )
    assert small == []
    box = visitor.page.locator(".lead .plot").first.bounding_box()
    touch = visitor.page.context.new_cdp_session(visitor.page)
    for kind, rise in [
        ("Start", 0),
        *(("Move", step) for step in range(10, 130, 10)),
        ("End", None),
    ]:
        points = [] if rise is None else [{"x": 85, "y": box["y"] + box["height"] * 0.6 - rise}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    visitor.page.wait_for_function(
        "scrollY > 0 || document.documentElement.scrollHeight <= innerHeight"
    )


def test_sharing_and_embedding(visit):
    visitor = visit("?coverage=80")
    visitor.press("Share")
    expect(visitor.text("share")).to_contain_text("--address 0.0.0.0")
    assert visitor.page.get_by_alt_text("QR code").evaluate(
        "image => image.decode().then(() => true)"
    )
    expect(visitor.page.get_by_label("Link", exact=True)).to_have_value(visitor.page.url)
    host = visit().page
    host.set_content(visitor.page.get_by_label("Embed").input_value())
    expect(host.frame_locator("iframe").locator("[data-text=sentence]")).to_contain_text(
        "80% region"
    )
    expect(host.frame_locator("iframe").get_by_role("navigation")).to_be_hidden()


def test_a_shared_step_starts_afresh_and_a_clicker_works_from_a_box(visit):
    visitor = visit("learn?lesson=3-overlap&step=2")
    visitor.press("Check")
    visitor.press("Share")
    link = visitor.page.get_by_label("Link", exact=True)
    expect(link).to_have_value(visitor.url + "learn?v=1&lesson=3-overlap&step=2")
    visitor.press("Close")
    visitor.type("Separation", 10)
    visitor.page.keyboard.press("PageDown")
    expect(visitor.text("place")).to_have_text("3 of 6")


def test_the_dark_theme_reaches_the_plots(visit):
    visitor = visit()
    light = visitor.painted("masks", 0.2, style.A)
    visitor.press("Dark theme")
    assert visitor.painted("masks", 0.2, style.A) == 0
    assert visitor.painted("masks", 0.2, "#5fb0f5") == light > 0


def test_the_page_comes_back_after_a_restart(visit):
    with servers.explorer() as server:
        visitor = visit("regions", url=server.url)
        visitor.type("Coverage", 61)
    expect(visitor.page.get_by_text("Reconnecting")).to_be_visible()
    with servers.explorer(port=server.port):
        expect(visitor.page.get_by_text("Reconnecting")).to_be_hidden()
        visitor.settle().press("100", "Drop draws")
        expect(visitor.text("sentence")).to_contain_text("The 61% region")
        visitor.page.close()
    visitor.faults.clear()  # the refused connections
