import importlib
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_xdist_setupnodes():
    """ArviZ stamps a file at its first import each day, and two workers would race for it."""
    importlib.import_module("arviz")


@pytest.fixture(scope="session")
def real():
    """The folder of real files, which the project does not ship."""
    if not DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the real files in {DATA}")
    return DATA
