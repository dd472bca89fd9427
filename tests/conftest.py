"""The real book, built once for every test that reads it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parent.parent
# As it is hardest to get right: under a sub-path, with its own copy of Pyodide.
SETTINGS = {"SITE_URL": "http://localhost/shelf/book/", "PYODIDE_URL": "pyodide/"}


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """A temporary folder that all pytest-xdist workers of this run share."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def site(run_folder):
    """The folder of a strict build of the book."""
    folder, built = run_folder / "site", run_folder / "site.built"
    with FileLock(run_folder / "site.lock"):
        if not built.exists():
            build = subprocess.run(
                [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder],
                cwd=ROOT,
                env=os.environ | SETTINGS,
                capture_output=True,
                text=True,
            )
            if build.returncode:
                pytest.fail(f"The book does not build:\n{build.stderr}", pytrace=False)
            built.touch()
    return folder
