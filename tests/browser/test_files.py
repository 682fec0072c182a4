import json
import os
import sys

import numpy as np
from playwright.sync_api import expect

from benchmarks import servers
from tests.browser.visitor import Visitor

NAME = "<img src=x onerror=alert(1)>"


def test_several_files_become_one_run_that_survives_a_reload(visit, real):
    visitor = visit("samples")
    visitor.upload(*sorted(real.glob("getdist/Planck*")))
    visitor.choose("Variable", "omegam")
    expect(visitor.text("headline")).to_have_text("0.3064 ± 0.0098")
    expect(visitor.text("facts")).to_contain_text("6,677 rows of 12 variables, 4 chains")
    expect(visitor.text("facts").locator("polyline")).to_have_count(4)
    visitor.go("Regions")
    visitor.go("Samples")
    visitor.page.reload()
    expect(visitor.text("headline")).to_have_text("0.3064 ± 0.0098")
    expect(visit(visitor.page.url.removeprefix(visitor.url)).text("missing")).to_contain_text(
        "Planck18"
    )


def test_a_large_file_a_bad_one_and_pasted_text(visit, tmp_path):
    np.savetxt(tmp_path / "big.csv", np.random.default_rng(0).normal(7, 2, 150_000), header=NAME)
    (tmp_path / "big.csv").write_text(
        (tmp_path / "big.csv").read_text().replace(f"# {NAME}", f'"{NAME}"')
    )
    (tmp_path / "empty.csv").touch()
    visitor = visit("samples")
    visitor.upload(tmp_path / "big.csv")
    expect(visitor.text("sentence")).to_contain_text(NAME)
    visitor.upload(tmp_path / "empty.csv")
    expect(visitor.problems).to_contain_text("empty.csv: There is no table")
    expect(visitor.text("headline")).to_have_text("7.0 ± 2.0")
    visitor.press("Paste")
    visitor.page.get_by_label("Paste a column").fill("v\n3\n3\n3")
    visitor.press("Read it")
    expect(visitor.text("headline")).to_have_text("3 (constant)")


def test_files_named_on_the_command_line(visit, tmp_path):
    np.save(tmp_path / "x.npy", np.random.default_rng(0).normal(7, 2, 150_000))
    with servers.explorer(str(tmp_path / "x.npy")) as server:
        expect(visit("samples", url=server.url).text("headline")).to_have_text("7.0 ± 2.0")


def test_explore_in_jupyter(browser, tmp_path):
    code = (
        "import hdr_explorer, numpy as np, pandas as pd\n"
        "hdr_explorer.explore(pd.DataFrame({'v': np.random.default_rng(0).normal(7, 2, 150_000)}))"
    )
    cell = {
        "cell_type": "code",
        "id": "a",
        "source": code,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (tmp_path / "n.ipynb").write_text(
        json.dumps({"cells": [cell], "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})
    )
    port = servers.free_port()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"]
    command += ["--ip=127.0.0.1", "--IdentityProvider.token=test", "--LabApp.news_url=None"]
    command += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with servers.running(command, port, cwd=tmp_path, env=os.environ | folders) as jupyter:
        page = browser.new_page(viewport={"width": 1600, "height": 1100})
        page.goto(f"{jupyter.url}lab/tree/n.ipynb?token=test")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        page.locator(".jp-Cell .cm-content").click()
        page.keyboard.press("Control+Enter")
        visitor = Visitor(page, jupyter.url)
        expect(visitor.text("headline")).to_have_text("7.0 ± 2.0", timeout=45_000)
        visitor.type("Coverage", 95)
        expect(visitor.text("headline")).to_have_text("7.0 ± 3.9")
        page.close()
