"""The public server under faults and bad input, on loopback."""

import asyncio
import base64
import io
import json
import os
import re
import shutil
import signal
import subprocess
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from bokeh.util.token import generate_jwt_token
from playwright.sync_api import expect
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks import servers, wire
from benchmarks.servers import PUBLIC
from tests.browser.visitor import Visitor


@pytest.fixture(scope="module")
def public():
    with servers.explorer(*PUBLIC, env={**os.environ, "HDR_MAX_UPLOAD_MB": "1"}) as server:
        yield server


def run(conversation):
    """In a thread, because Playwright keeps this one's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, conversation).result()


def piece(size, offset=0):
    data = base64.b64encode(b"1\n" * (size // 2)).decode()
    return {"piece": {"name": "a.csv", "offset": offset, "data": data}}


@pytest.fixture
def table(tmp_path):
    draws = np.random.default_rng(0).normal(7, 1, 3000)
    np.savetxt(tmp_path / "mine.csv", draws, header="height", comments="")
    return tmp_path / "mine.csv"


def test_bad_messages_are_refused_and_others_carry_on(public):
    async def talk():
        bad, other = await wire.visit(public.url), await wire.visit(public.url)
        for request in (
            *("{", "[]", "null", "[" * 100_000),
            *({"set": 3}, {"upload": "x"}, {"piece": {}}, {"set": {"nothing": 1}}),
            *({"set": {"coverage": value}} for value in (1e9, -1, "NaN", [1], None)),
        ):
            (problem,) = (await bad.ask(request))["problems"]
            assert "went wrong" not in problem, request
        assert (await bad.ask({"set": {"coverage": 60}}))["values"]["coverage"] == 60
        with pytest.raises((WebSocketException, ConnectionError)):
            await bad.ask("x" * 5_000_000)
        assert (await other.ask({"set": {"coverage": 70}}))["values"]["coverage"] == 70

    run(talk())


def test_bytes_are_counted_as_they_arrive(public):
    async def talk():
        one = await wire.visit(public.url, "samples")
        await one.ask({"upload": 10})
        assert not (await one.ask(piece(600_000)))["problems"]
        assert "limit of 1 MB" in (await one.ask(piece(600_000, 600_000)))["problems"][0]

    run(talk())


@pytest.mark.parametrize(
    "forged", [{"origin": "http://other.example"}, {"token": generate_jwt_token("mine")}]
)
def test_foreign_origins_and_unsigned_tokens_are_refused(public, forged):
    with pytest.raises(WebSocketException):
        run(wire.Wire.join(public.url, **forged))


def test_a_socket_without_a_signed_token_is_never_answered(public):
    async def talk():
        socket = await connect(
            f"ws://127.0.0.1:{public.port}/ws", subprotocols=["bokeh", generate_jwt_token("mine")]
        )
        await socket.send('#{"open": "", "visitor": ""}')
        await asyncio.wait_for(socket.recv(), 10)

    with pytest.raises(WebSocketException):
        run(talk())


def test_no_worker_points_to_another_host(public):
    async def talk():
        return await asyncio.gather(*(wire.Wire.join(public.url) for _ in range(16)))

    for one in run(talk()):
        styles = re.findall(r'"url":"([^"]+)"', one.document)
        assert styles and all(url.startswith("static/") for url in styles)


def test_an_upload_is_private_and_found_again_by_any_worker(public, table):
    async def talk():
        owner = await wire.visit(public.url)
        await owner.upload(table.name, table.read_bytes())
        assert "6.97" in owner.texts["headline"]
        for back in await asyncio.gather(
            *(wire.visit(public.url, "samples", owner.token) for _ in range(8))
        ):
            assert "6.97" in back.texts["headline"]
        guess = owner.token[:-4] + "AAAA"
        assert table.name not in (await wire.visit(public.url, "samples", guess)).texts["files"]

    run(talk())


def test_a_class_can_upload_at_once(public):
    content = "\n".join(map(str, np.random.default_rng(0).normal(size=40_000))).encode()

    async def talk():
        wires = [await wire.visit(public.url, "samples") for _ in range(24)]
        await asyncio.gather(*(one.upload("mine.csv", content) for one in wires))
        assert {(one.values["file"], *one.problems) for one in wires} == {("mine.csv",)}

    run(talk())


def test_a_tab_opened_earlier_shares_a_later_tabs_upload(visit, public, table):
    early = visit("", url=public.url)
    Visitor(early.page.context.new_page(), public.url).open("samples").upload(table)
    early.go("Samples")
    expect(early.text("headline")).to_contain_text("6.97")


def test_an_archive_that_swells_is_refused(public):
    archive = io.BytesIO()
    np.savez_compressed(archive, x=np.zeros(30_000_000))

    async def talk():
        one = await wire.visit(public.url, "samples")
        await one.upload("small.npz", archive.getvalue())
        assert "too large" in one.problems[-1]

    run(talk())


def test_settings_follow_a_visitor_between_processes(visit, public):
    visitor = visit("", url=public.url)
    visitor.type("Separation", 31)
    assert visitor.export("PDF", "Figure, two columns").startswith(b"%PDF")
    visitor.type("Coverage", 61)
    visitor.go("Samples")
    visitor.type("Coverage", 72)
    for title in ("Learn", "Modes", "Regions", "Overlap"):
        visitor.go(title)
    expect(visitor.box("Separation")).to_have_value("31")
    expect(visitor.box("Coverage")).to_have_value("61")
    visitor.go("Samples")
    expect(visitor.box("Coverage")).to_have_value("72")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_job_process_costs_only_its_own_visitors_uploads(visit, table, number):
    with servers.explorer(*PUBLIC, "--workers", "1", "--job-processes", "1") as server:
        owner, other = visit("samples", url=server.url), visit("", url=server.url)
        owner.upload(table)
        other.page.evaluate("window.undisturbed = true")
        with owner.page.expect_navigation(timeout=30_000):
            children = psutil.Process(server.process.pid).children()
            max(children, key=psutil.Process.nice).send_signal(number)
        expect(owner.settle().text("missing")).to_contain_text(table.name)
        other.type("Coverage", 61)
        expect(other.text("sentence")).to_contain_text("61%")
        assert other.page.evaluate("window.undisturbed")
        owner.upload(table)
        expect(owner.text("headline")).to_contain_text("6.97")
        for visitor in (owner, other):
            visitor.page.close()


def test_limits_on_visitors_memory_and_idle_time():
    limits = ("--max-visitors", "1", "--max-memory-mb", "10", "--idle-minutes", "0.03")

    async def talk(url):
        one = await wire.visit(url)
        with pytest.raises(urllib.error.HTTPError, match="503"):
            await wire.visit(url)
        assert json.load(urllib.request.urlopen(url + "health"))["visitors"] == 1
        assert "no room" in (await one.ask({"upload": 10}))["problems"][0]
        with pytest.raises(WebSocketException, match="idle"):
            await one.reply()
        await wire.visit(url)

    with servers.explorer(*PUBLIC, *limits) as server:
        run(talk(server.url))


def test_start_up_names_shared_files_and_sigterm_is_clean(table):
    with servers.explorer(str(table), *PUBLIC, stdout=subprocess.PIPE) as server:
        urllib.request.urlopen(server.url + "health")
    assert server.process.returncode == 0
    assert b"Every visitor can see the files" in server.process.stdout.read()


def test_a_first_visit_is_small_and_cached(visit, public):
    page = visit(url=public.url).page
    sizes = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
    assert 300_000 < page.evaluate(sizes) < 1_500_000
    page.goto(public.url + "regions")
    assert page.evaluate(sizes) < 50_000


def test_a_worker_killed_in_a_drag_is_replaced(visit):
    with servers.explorer(*PUBLIC, "--workers", "2") as server:
        visitor = visit("regions", url=server.url)
        visitor.type("Coverage", 61)
        visitor.drag(visitor.slider("Coverage"), 30, release=False)
        with visitor.page.expect_navigation(timeout=30_000):
            for worker in psutil.Process(server.process.pid).children():
                worker.kill()
        visitor.page.mouse.up()
        expect(visitor.settle().text("sentence")).to_contain_text("61%")
        workers = psutil.Process(server.process.pid).children()
        visitor.page.close()
    assert not [one for one in psutil.wait_procs(workers, 10)[1] if one.status() != "zombie"]
    visitor.faults.clear()


def test_a_socket_dropped_in_an_upload_is_reported(visit, public, table):
    visitor = visit("samples", url=public.url)
    visitor.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (part) {
            String(part).includes("piece") ? this.close(4000) : send.call(this, part);
        };
    }""")
    visitor.page.locator("[type=file]").first.set_input_files(table)
    expect(visitor.page.get_by_text("dropped during an upload")).to_be_visible()
    visitor.settle().upload(table)
    expect(visitor.text("headline")).to_contain_text("6.97")
    visitor.faults.clear()


@pytest.mark.skipif(not (shutil.which("nginx") or "CI" in os.environ), reason="needs nginx")
def test_two_servers_behind_nginx(visit, table, tmp_path):
    port, env = servers.free_port(), {**os.environ, "HDR_SECRET": "s" * 32}
    options = (*PUBLIC, "--prefix", "hdr", "--allow-origin", f"127.0.0.1:{port}")
    with servers.explorer(*options, env=env) as a, servers.explorer(*options, env=env) as b:
        site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
        site = site.replace(":5006 ", f":{a.port} ").replace(":5007 ", f":{b.port} ")
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "access_log off;" + "".join(
            f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; pid {tmp_path}/pid; events {{}} http {{{folders}\n{site}}}"
        )
        nginx = ["nginx", "-e", "stderr", "-c", str(tmp_path / "nginx.conf")]
        with servers.running(nginx, port) as proxy:
            visitor = visit("", url=proxy.url + "hdr/")
            visitor.go("Samples")
            visitor.upload(table)
            visitor.page.reload()
            expect(visitor.settle().text("headline")).to_contain_text("6.97")
            assert "/hdr/samples?" in visitor.page.url
            visitor.page.close()
