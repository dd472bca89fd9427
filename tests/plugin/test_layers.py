"""Which part of asrun may import what."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import asrun

ROOT = Path(asrun.__file__).parent


def importers(pattern):
    return {
        path.relative_to(ROOT).as_posix()
        for path in ROOT.rglob("*.py")
        if re.search(pattern, path.read_text("utf-8"))
    }


@pytest.mark.parametrize(
    ("pattern", "only_in"),
    [
        (r"(?m)^\s*(from|import) mkdocs\b", "mkdocs/"),
        (r"markdown_exec\._", "markup/exec_internals.py"),
        (r"shortcuts\.patches", "mkdocs/shortcuts/"),
        (r"execute\.runner", ("build.py", "mkdocs/")),
    ],
)
def test_one_place_imports(pattern, only_in):
    found = importers(pattern)
    assert found
    assert all(name.startswith(only_in) for name in found), found


def test_checking_knows_nothing_of_building():
    assert not [n for n in importers(r"asrun\.(build|markup|mkdocs)") if n.startswith("versions/")]


def test_running_and_caching_import_no_site_generator():
    modules = "asrun.show, asrun.execute.runner, asrun.execute.pool, asrun.execute.worker"
    loaded = "[name for name in sys.modules if name.startswith(('mkdocs', 'markdown'))]"
    code = f"import sys, {modules}; print({loaded})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
