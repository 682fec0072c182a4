import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks import latency, servers
from tests import wheel
from tests.browser.visitor import Visitor

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with wheel.serving(wheel.unpack(tmp_path_factory.mktemp("wheel"))) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=servers.chromium(), args=latency.CHROMIUM_ARGS
        )


@pytest.fixture
def visit(browser, server):
    """Open a page as a new visitor. Script errors and requests to other hosts fail the test."""
    visitors = []

    def open_page(path="", *, phone=False, size=(1366, 700), url=server.url, **options):
        width, height = (360, 740) if phone else size
        context = browser.new_context(
            viewport={"width": width, "height": height}, has_touch=phone, is_mobile=phone, **options
        )
        visitors.append(Visitor(context.new_page(), url))
        return visitors[-1].open(path)

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
