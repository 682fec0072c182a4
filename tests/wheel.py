"""The package as a user gets it: built into a wheel, and unpacked outside the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from benchmarks import servers

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"app": "hdr_explorer", "assets": "hdr_explorer/assets", "hdrcore": "hdrcore"}


def unpack(tmp_path):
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
    return site


def serving(site):
    port = servers.free_port()
    script = f"import hdr_explorer.cli as cli; assert {str(site)!r} in cli.__file__; cli.main()"
    command = [sys.executable, "-c", script, "--no-browser", "--port", str(port)]
    return servers.running(command, port, cwd=site)
