import io

import pandas as pd
from playwright.sync_api import expect


def test_stepping_playing_zooming_and_the_arena(visit):
    visitor = visit("time", size=(1440, 900))
    expect(visitor.text("frame")).to_contain_text("at 14.86: overlap 0.000")
    visitor.page.keyboard.press("n")
    expect(visitor.text("frame")).to_contain_text("at 23")
    assert float(visitor.box("View from").input_value()) > 20
    visitor.press("All")
    before = visitor.plot("first").screenshot()
    visitor.drag(visitor.plot("overlap"), 100, start=0.22)
    assert (
        2
        < float(visitor.box("View to").input_value())
        - float(visitor.box("View from").input_value())
        < 4
    )
    assert visitor.plot("first").screenshot() != before
    visitor.type("Frame", 290)
    visitor.page.get_by_role("button", name="Play").click()
    expect(visitor.text("frame")).to_contain_text("Uninformative")
    visitor.page.get_by_role("button", name="Play").click()
    visitor.choose("Example", "Simulated arena")
    expect(visitor.plot("second_map")).to_be_visible()


def test_find_and_export_the_worst_episode(visit, real):
    visitor = visit()
    visitor.go("Samples")
    visitor.upload(real / "decoding/linear_track.npz")
    expect(visitor.text("sentence")).to_contain_text("Mean overlap is 0.905")
    visitor.press("Mean")
    worst = pd.read_csv(io.BytesIO(visitor.export("CSV", "Table"))).iloc[0]
    expect(visitor.text("frame")).to_contain_text(f"Frame {worst.frame:,.0f} ")
    visitor.press(f"{worst.start:.8g}")
    assert worst.start - 3 < float(visitor.box("View from").input_value()) < worst.start
    figure = visitor.export("SVG", "Figure, two columns").decode()
    assert f"episode from {worst.start:.8g}" in figure and f"Frame {worst.frame:,.0f} " in figure
    frames = pd.read_csv(io.BytesIO(visitor.export("CSV", "Every frame")))
    during = frames.query(f"{worst.start} <= time < {worst.end}")
    assert (during.overlap == 0).all() and during.kl.idxmax() == worst.frame
    visitor.upload(real / "decoding/non_local_detector.nc")
    expect(visitor.text("sentence")).to_contain_text("of the mass has no position")
    expect(visitor.plot("overlap")).to_be_hidden()
