"""asrun as another author gets it: installed outside this checkout, then `asrun new`."""

import hashlib
import os
import re
import shutil
import site
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from asrun import __version__
from tests.plugin.harness import Book, files_in, posix, text_of

ROOT = Path(__file__).parents[2]
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
MERMAID_11_16_0 = "74d7c46dabca328c2294733910a8aa1ed0c37451776e8d5295da38a2b758fb9b"


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for name in ("asrun", "snippets"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def try_as_a_new_author(programs, folder):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    where = run(
        programs / "python", "-c", "import asrun; print(asrun.__file__)", cwd=folder, env=env
    )
    assert where.startswith(str(programs.parent))
    assert run(programs / "asrun", "--version", cwd=folder) == f"asrun {__version__}\n"
    assert "accept" in run(programs / "asrun", "--help", cwd=folder)
    run(programs / "asrun", "new", "mybook", cwd=folder, env=env)
    book = folder / "mybook"
    run(programs / "python", "-m", "mkdocs", "build", "--strict", cwd=book, env=env)
    assert "0 problems" in run(programs / "asrun", "check", cwd=book, env=env)
    page = (book / "site/threshold/index.html").read_text("utf-8")
    # At 0.45 only row f, which scores 0.7 with label 0, is wrong: 7 of 8.
    assert "The best threshold is 0.45, with an accuracy of 0.875" in text_of(page)
    for part in ("asrun-claim", "<table", "<svg", 'class="mermaid"', "vendor/mermaid.min.js"):
        assert part in page
    script = (book / "site/assets/vendor/mermaid.min.js").read_bytes()
    assert hashlib.sha256(script).hexdigest() == MERMAID_11_16_0
    assert (book / ".gitignore").exists()


@posix
@pytest.mark.parametrize("versions", ["pinned", "lowest"])
def test_the_wheel_brings_all_that_it_needs(source, tmp_path, versions):
    if versions == "lowest" and sys.version_info >= (3, 13):
        pytest.skip("the oldest NumPy and Pillow have no wheels for this Python")
    run(sys.executable, "-m", "build", "--wheel", "-o", tmp_path, cwd=source)
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line]
    if versions == "lowest":
        pins = [needed.replace(">=", "==") for needed in DEPENDENCIES]
    (tmp_path / "pins.txt").write_text("\n".join(pins))
    wheel = next(tmp_path.glob("*.whl"))
    run("env/bin/pip", "install", "--no-compile", "-c", "pins.txt", wheel, cwd=tmp_path)
    assert not list(tmp_path.glob("env/lib/*/site-packages/snippets"))
    try_as_a_new_author(tmp_path / "env/bin", tmp_path)


@posix
def test_a_git_url_installs(source, tmp_path):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *arguments, cwd=source)
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run("env/bin/pip", "install", "--no-deps", f"git+{source.as_uri()}", cwd=tmp_path)
    # The wheel's test covers the dependencies; here ours stand in, behind the installed asrun.
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    (packages / "ours.pth").write_text(site.getsitepackages()[0])
    try_as_a_new_author(tmp_path / "env/bin", tmp_path)


def test_every_package_that_asrun_imports_is_declared():
    code = "\n".join(path.read_text("utf-8") for path in (ROOT / "asrun").rglob("*.py"))
    imported = set(
        re.findall(r"(?m)^\s*(?:from|import) (\w+)(?:[.\w]* import |[.\w]*(?: as \w+)?$)", code)
    )
    providers = packages_distributions()
    needed = {providers[name][0] for name in imported - sys.stdlib_module_names - {"asrun"}}
    declared = {re.match(r"[\w-]+", line)[0] for line in DEPENDENCIES}
    assert "psutil" in needed
    assert {name.lower().replace("_", "-") for name in needed} <= declared


def test_new_overwrites_nothing(book):
    before = files_in(book.root)
    assert "mkdocs.yml: already exists" in book.asrun("new", ".", code=1)
    assert "already exists" in book.asrun("new", "mkdocs.yml", code=1)
    assert files_in(book.root) == before


def test_the_new_book_builds_under_properdocs(tmp_path):
    book = Book(tmp_path, "properdocs")
    book.asrun("new", ".")
    book.build()
    assert "an accuracy of 0.875" in book.text("threshold")
