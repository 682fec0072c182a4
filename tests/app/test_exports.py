import base64
import csv
import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hdr_explorer.cli import main
from hdr_explorer.session import PAGES

from hdrcore.report.latex import safe_math
from tests.app.client import Client

NAMES = [r"$\input{x}$ 50%_#", "'''; raise SystemExit(3) # αβ 漢"]
TABLE = (
    pd.DataFrame(np.random.default_rng(0).gamma(3, size=(2000, 2)), columns=NAMES).to_csv().encode()
)


def exported(client, kind):
    client.request(act="export", argument=kind)
    assert client.problems == []
    return base64.b64decode(client.picture["download"]["data"])


@pytest.mark.parametrize("path", [path for path in PAGES if path != "learn"])
def test_every_page_gives_every_format(path):
    client = Client(path)
    width = float(re.search(rb"MediaBox \[ 0 0 ([\d.]+)", exported(client, "pdf1"))[1])
    assert width == pytest.approx(3.4 * 72)
    assert b'width="504pt"' in exported(client, "svg2")
    assert exported(client, "png1").startswith(b"\x89PNG")
    assert exported(client, "md").startswith(b"| ")
    rows = [*csv.DictReader(exported(client, "csv").decode().splitlines())]
    assert len(rows) == len(json.loads(exported(client, "json"))["rows"]) > 0


@pytest.mark.parametrize(
    ("path", "query", "field"),
    [
        ("", "space=grid&walls=1&a_peaks=2", "overlap"),
        ("regions", "family=gamma&levels=50", "high"),
        ("samples", "method=kernel&second=mixture", "high"),
        ("samples", None, "high"),
        ("joint", "example=runs", "high"),
        ("joint", None, "high"),
        ("modes", None, "location"),
        ("time", "example=arena", "mean"),
    ],
)
def test_the_script_reproduces_the_table(tmp_path, path, query, field):
    client = Client(path, query or "")
    if query is None:
        (tmp_path / "it's.csv").write_bytes(TABLE)
        client.upload(**{"it's.csv": TABLE}).set(low=0).set(burn_in=0.1)
    (tmp_path / "script.py").write_bytes(exported(client, "py"))
    printed = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, check=True
    ).stdout
    numbers = np.array(re.findall(rb"-?\d+\.\d+(?:e-?\d+)?", printed), dtype=float)
    for row in json.loads(exported(client, "json"))["rows"]:
        # The number of BLAS threads changes rounding, and so where a fit stops.
        assert np.isclose(numbers, row[field], rtol=1e-4).any()


def test_latex_compiles_whatever_the_names(tmp_path):
    if not shutil.which("pdflatex") and not os.environ.get("CI"):
        pytest.skip("needs pdflatex")
    clients = [
        Client("joint").upload(table=TABLE),
        Client("joint", "example=runs"),
        Client("regions"),
    ]
    body = b"\n".join(exported(client, "tex") for client in clients)
    (tmp_path / "t.tex").write_bytes(
        rb"\documentclass{article}\usepackage{booktabs}\begin{document}" + body + rb"\end{document}"
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL
    )
    assert rb"$\beta$ & $1.1" in body
    assert b"raise SystemExit" in exported(clients[0], "svg1")


@pytest.mark.parametrize(
    "label", [r"\input{x}", "a$b", "x_", "{a", "a}{", "x^2^3", "a%", "^^5cinput", "<b>"]
)
def test_only_plain_mathematics_is_typeset(label):
    assert safe_math(label) is None
    assert safe_math(r"{\rm{ln}}(10^{10} A_s)")


def test_the_triangle_command(real, tmp_path):
    files = [*map(str, sorted(real.glob("getdist/[PD]*.txt")))]
    outputs = [f"--output={tmp_path}/t.{kind}" for kind in ("pdf", "tex", "csv")]
    result = CliRunner().invoke(
        main, ["triangle", *files, "-vomegam", "-vsigma8", "--contours", *outputs]
    )
    assert result.exit_code == 0
    assert (tmp_path / "t.pdf").read_bytes().startswith(b"%PDF")
    assert r"$\Omega_m$ & $0.24" in (tmp_path / "t.tex").read_text()
    planck = pd.read_csv(tmp_path / "t.csv").query("run == 'Planck18TTTEEE' and coverage < 0.7")
    assert np.ptp(planck.x) == pytest.approx(2 * 1.515 * 0.0098, rel=0.05)
