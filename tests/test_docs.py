import doctest
import re
import subprocess
from pathlib import Path

import pytest
from hdr_explorer.commands.serve import serve
from hdr_explorer.settings import PUBLIC, Settings, settings_from

from benchmarks.servers import COMMAND
from tests.app.client import Client

ROOT = Path(__file__).parents[1]
PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if ">>>" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text().replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted and not result.failed


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(), re.DOTALL)


def test_commands(tmp_path, monkeypatch):
    test_python_examples(ROOT / "docs/library.md", tmp_path, monkeypatch)  # writes the files
    lines = blocks("library.md", "sh")[0].splitlines()
    for line in lines:
        subprocess.run([COMMAND, *line.split()[1:]], check=True, capture_output=True)
    assert {"table.tex", "figure.pdf", "frames.csv"} <= {path.name for path in tmp_path.iterdir()}


def test_server_options():
    lines = re.findall(r"`hdr-explorer (--.*?)`", (ROOT / "docs/deployment.md").read_text())
    assert lines
    for line in lines:
        chosen = serve.make_context("serve", line.split()).params
        for other in ("files", "no_browser", "time", "burn_in"):
            del chosen[other]
        assert settings_from(**chosen).visitors == PUBLIC.visitors


def test_the_example_lesson(tmp_path):
    (tmp_path / "mine.toml").write_text(blocks("teaching.md", "toml")[0])
    client = Client("learn", settings=Settings(lessons=tmp_path))
    assert "Not yet" in client.request(act="check").text("feedback")
    assert "Right" in client.request(act="solve").text("feedback")
