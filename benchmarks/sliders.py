"""Input to paint in Chromium, for each kind of slider, against Panel used the usual way."""

import asyncio
from collections.abc import Iterator

from playwright.async_api import Browser, async_playwright

from . import latency, servers
from .measure import Row

BUSY = "?a_peaks=5&b_peaks=5&levels=50,90,99"
# The page, a slider's accessible name, and how far to drag it in pixels.
SLIDERS = [
    ("?b1_width=12", "Separation", 250),
    ("", "Coverage", 270),
    ("", "A peak 1 mean", 120),
    ("", "B peak 1 width", 120),
    ("?a_peaks=2", "A peak 2 weight", 120),
    ("?space=grid", "Cells", 120),
    ("?space=grid", "Cell noise", 120),
    ("?walls=1", "Wall 1 to", 120),
    (BUSY, "A peak 2 width", 120),
    (BUSY + "&walls=2", "A peak 2 width", 120),
    (BUSY + "&space=grid&cells=400", "A peak 2 width", 120),
    ("regions", "Coverage", 270),
    ("samples", "Coverage", 270),
    ("time", "Frame", 300),
]


async def _slider(browser: Browser, url: str, name: str, travel: int) -> dict:
    page = await browser.new_page(viewport={"width": 1400, "height": 900})
    await page.goto(url)
    slider = page.get_by_role("slider", name=name, exact=True)
    await slider.wait_for()
    await page.wait_for_timeout(500)
    box = await slider.bounding_box()
    await page.close()
    # From the left end, so that the mouse moves at every frame.
    grab = round(box["x"] + 12), round(box["y"] + box["height"] / 2)
    return await latency.measure(
        browser, url, grab=grab, travel=travel, quiet=100, steps=20, drags=2
    )


async def _measure(ours: str, usual: str) -> list[Row]:
    rows = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=servers.chromium(), args=latency.CHROMIUM_ARGS
        )
        peer = await latency.measure(browser, usual, quiet=500, steps=15, drags=2)
        for path, name, travel in SLIDERS:
            seen = await _slider(browser, ours + path, name, travel)
            what, front = f"{name}, /{path}", not path[:1].isalpha()
            if not seen["final_correct"]:
                raise AssertionError(f"{what}: a drag ended on a stale picture")
            latencies = seen["step_ms"][0], peer["step_ms"][0]
            rates = seen["drag_fps"], peer["drag_fps"]
            rows += [
                Row(f"Input to paint: {what}", "ms", *latencies, "/usual", 6 if front else None),
                Row(f"Updates: {what}", "/s", *rates, "/usual", 5 if front else None, True),
            ]
    return rows


def rows() -> Iterator[Row]:
    with servers.explorer() as ours, servers.baseline() as peer:
        yield from asyncio.run(_measure(ours.url, peer.url + "usual"))
