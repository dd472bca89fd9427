"""What a reader takes away runs in an empty folder, on a clean install, and matches the page."""

import csv
import json
import os
import subprocess
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from packaging.requirements import Requirement

from tests.site.pages import LESSONS, address, article, decimals

# The program is the same in every language, but for the Chinese data and the notebook's phrases.
CASES = [*((section, "en") for section in LESSONS), ("P7-4.1", "zh"), ("P7-3.1", "fa")]
PUBLISHED = {
    "P7-3.1": "R3: Q3, Q4 / Q3",
    "P7-3.2": "linear",
    "P7-4.1": "0.507 -> 0.456",
    "P7-4.2": "0.324",
    "P7-4.3": "68",
    "P7-4.4": "0.487",
    "P7-4.5": "0.363",
}
RUN_NOTEBOOK = """
import sys, nbclient, nbformat
last = nbclient.execute(nbformat.read(sys.argv[1], 4)).cells[-1]
print("".join(out.text for out in last.outputs if out.get("name") == "stdout"), end="")
"""


def clean_install(folder, requirements):
    """A new environment with those packages and their dependencies, linked from this one."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    wanted, seen = [Requirement(line) for line in requirements], set()
    while wanted:
        need = wanted.pop()
        if need.name in seen or (need.marker and not need.marker.evaluate({"extra": ""})):
            continue
        seen.add(need.name)
        installed = distribution(need.name)
        assert installed.version in need.specifier
        wanted += map(Requirement, installed.requires or [])
        for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            if not (packages / name).exists():
                (packages / name).symlink_to(installed.locate_file(name))

    def python(*args, cwd):
        home = {"HOME": str(folder), "PATH": os.defpath, "PYTHONUTF8": "1"}
        done = subprocess.run(
            [folder / "bin/python", *args], cwd=cwd, env=home, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    found = "from importlib.util import find_spec as f; print(f('asrun'), f('snippets'))"
    assert python("-c", found, cwd=folder) == "None None\n"
    return python


def downloads(site, section, lang):
    links = article(site, section, lang).select(".asrun-download a")
    paths = (site / address(section, lang) / unquote(link["href"]) for link in links)
    return {path.name: path for path in paths}


def unpack(site, section, lang, folder):
    with zipfile.ZipFile(downloads(site, section, lang)[f"{section}.zip"]) as archive:
        archive.extractall(folder)
    return folder / section, (folder / section / "requirements.txt").read_text().split()


def shown(page):
    """The text of a page's results and prose, without the code that it offers to run."""
    for widget in page.select(".asrun-widget"):
        widget.decompose()
    return page.get_text(" ")


@pytest.mark.parametrize(("section", "lang"), CASES)
def test_script_and_notebook_print_the_pages_figures(site, tmp_path, section, lang):
    folder, requirements = unpack(site, section, lang, tmp_path)
    printed = clean_install(tmp_path / "plain", requirements)(folder / "run.py", cwd=tmp_path)
    assert PUBLISHED[section] in printed
    assert set(decimals(printed)) <= set(decimals(shown(article(site, section, lang))))

    (empty := tmp_path / "empty").mkdir()
    notebook = downloads(site, section, lang)[f"{section}.ipynb"]
    nbformat.validate(nbformat.read(notebook, 4))
    jupyter = clean_install(tmp_path / "jupyter", [*requirements, "ipykernel", "nbclient"])
    assert jupyter("-c", RUN_NOTEBOOK, notebook, cwd=empty) == printed


@pytest.mark.parametrize(("section", "lang"), CASES)
def test_the_pages_code_copied_into_the_archive_prints_what_the_page_shows(
    site, tmp_path, section, lang
):
    folder, requirements = unpack(site, section, lang, tmp_path)
    page = article(site, section, lang)
    code = "\n".join(block.text for block in page.select(".language-python code"))
    Path(folder, "copied.py").write_text(code, encoding="utf-8")
    printed = clean_install(tmp_path / "plain", requirements)("copied.py", cwd=folder)
    text = " ".join(shown(page).split())
    assert printed
    assert [line for line in printed.splitlines() if " ".join(line.split()) not in text] == []


def test_the_result_files_hold_the_published_figures(site):
    with open(downloads(site, "P7-3.1", "en")["P7-3.1-results.csv"], encoding="utf-8") as file:
        queries = list(csv.DictReader(file))
    assert [query["neighbour"] for query in queries] == ["R1", "R2", "R3", "R3", "R4"]
    assert [query["query"] for query in queries if query["wrong_after"] == "True"] == ["Q3", "Q4"]

    for section in ["P7-4.1", "P7-4.5"]:
        record = json.loads(downloads(site, section, "zh")[f"{section}-results.json"].read_bytes())
        assert record["history"][-1]["errors"] == ["평가-05"]
        assert record["history"][-1]["eval_loss"] == pytest.approx(0.363, abs=5e-4)


@pytest.mark.parametrize(("section", "lang"), CASES)
def test_the_preview_is_the_top_of_the_data(site, section, lang):
    table = article(site, section, lang).select(".asrun-table tbody")[-1]
    preview = [[cell.text for cell in row("td")] for row in table("tr")]
    data = next(p for p in downloads(site, section, lang).values() if p.suffix == ".csv")
    with open(data, encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    assert preview == [row[:4] for row in rows[:4]]
