import csv
import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hdr_explorer.cli import main

from hdrcore import examples
from hdrcore.recordings.trace import Trace
from tests.app.client import Client

NAME = r"=cmd|\input{x}_<b>"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draws = np.random.default_rng(0).normal([5, 0], [1, 1], (20_000, 2))
    pd.DataFrame(draws, columns=["a", NAME]).to_csv("draws.csv")


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_summarize_prints_a_table():
    assert re.search(r"^a +5.00? ± (1.0|0.99)", run("summarize", "draws.csv").output, re.MULTILINE)


def test_each_output_format(tmp_path):
    for suffix in ("json", "csv", "md", "tex"):
        assert (
            run("summarize", "draws.csv", "--coverage", "0.95", "-o", f"out.{suffix}").exit_code
            == 0
        )
    first, second = json.loads((tmp_path / "out.json").read_text())["rows"]
    assert (first["low"], first["high"]) == pytest.approx((3.04, 6.96), abs=0.04)
    assert second["variable"] == NAME
    assert [*csv.DictReader((tmp_path / "out.csv").read_text().splitlines())][1][
        "variable"
    ] == f"'{NAME}"
    assert r"=cmd\|\\input{x}\_\<b\>" in (tmp_path / "out.md").read_text()
    assert r"\input" not in (tmp_path / "out.tex").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("summarize nowhere.csv", "nowhere.csv"),
        ("nowhere.csv --no-browser", "nowhere.csv"),
        ("summarize draws.csv --coverage 95", "0.95"),
        ("summarize draws.csv -v c", "no variable 'c'"),
        ("summarize draws.csv -o draws.csv", "overwrite"),
        ("summarize draws.csv -o out.doc", ".json"),
        ("summarize draws.csv --period 6.28", "would wrap 'a'"),
        ("summarize", "FILES"),
    ],
)
def test_errors_are_one_line(arguments, cause):
    result = run(*arguments.split())
    assert result.exit_code
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_help_needs_no_heavy_import():
    script = "import sys, hdr_explorer.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert "--no-browser" in run("--help").output


def test_modes_prints_what_the_page_says(tmp_path):
    sentence = Client("modes").upload(table=(tmp_path / "draws.csv").read_bytes()).text("sentence")
    assert sentence.startswith("1 mode, at ")
    assert sentence in run("modes", "draws.csv").output


def test_overlap_writes_a_row_a_frame_or_nothing(tmp_path, monkeypatch):
    np.savez("decoded.npz", **examples.recording("track"))
    assert run("overlap", "decoded.npz", "-o", "out.csv").exit_code == 0
    frames = pd.read_csv("out.csv")
    assert list(frames) == ["time", "overlap", "kl", "size_prediction", "size_likelihood", "status"]
    assert (len(frames), set(frames.status)) == (1500, {"ok", "uninformative"})

    def interrupted(_trace, stream):
        stream.write(b"time,")
        raise KeyboardInterrupt

    monkeypatch.setattr(Trace, "write_csv", interrupted)
    assert run("overlap", "decoded.npz", "-o", "other.csv").exit_code
    assert not list(tmp_path.glob("*other*"))


def test_chains_that_disagree_are_named_everywhere(tmp_path):
    draws = np.random.default_rng(0).normal(size=(4, 1000)) + [[0], [0], [0], [8]]
    pd.DataFrame({"chain": np.arange(4000) // 1000, "a": draws.ravel()}).to_csv(
        "c.csv", index=False
    )
    for command in ("summarize", "modes", "triangle"):
        assert run(command, "c.csv").output.count("chains disagree: R-hat") == 1
    for page in ("modes", "samples"):
        client = Client(page).upload(chains=(tmp_path / "c.csv").read_bytes())
        assert "chains disagree" in client.text("cautions")
    assert "worth 7 independent" in client.text("sentence")
