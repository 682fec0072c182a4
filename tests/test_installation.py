import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

from benchmarks import servers

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"app": "hdr_explorer", "assets": "hdr_explorer/assets", "hdrcore": "hdrcore"}


def test_the_wheel_is_complete_and_serves_from_anywhere(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in INSTALLED_AS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{installed}/{path.relative_to(source / folder).as_posix()}"
        for folder, installed in INSTALLED_AS.items()
        for path in (source / folder).rglob("*.*")
    }
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert expected <= set(wheel.namelist())
        wheel.extractall(site)

    port = servers.free_port()
    script = "import hdr_explorer.cli as cli; assert 'site' in cli.__file__; cli.main()"
    command = [sys.executable, "-c", script, "--no-browser", "--port", str(port)]
    with servers.running(command, port, cwd=site) as server:
        assert b"HDR Explorer" in urllib.request.urlopen(server.url + "regions").read()
