"""The built pages show the expected figures, and show them because the code ran."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.site.pages import LESSONS, article

ROUTING = "runs/loss-metric-errors"


def text(element):
    return " ".join(element.get_text().split())


def table(page, caption):
    """The body of the first table whose caption starts so."""
    found = next(
        t for t in page.select("table:has(caption)") if text(t.caption).startswith(caption)
    )
    return [[text(cell) for cell in row.find_all(["td", "th"])] for row in found.select("tbody tr")]


def values(page, words):
    """The live values of the first paragraph that has these words."""
    paragraph = next(p for p in page.find_all("p") if words in text(p))
    return [text(value) for value in paragraph.select(".asrun-value")]


def test_one_wrong_label(site):
    page = article(site, "labels/one-wrong-label")
    assert table(page, "Each query's nearest row") == [
        ["Q1", "-2", "0", "R1 (tie with R2)", "1", "0", "0"],
        ["Q2", "-0.5", "0", "R2", "0.5", "0", "0"],
        ["Q3", "0.5", "1", "R3", "0.5", "1", "0 (wrong)"],
        ["Q4", "2", "1", "R3 (tie with R4)", "1", "1", "0 (wrong)"],
        ["Q5", "2.5", "1", "R4", "0.5", "1", "1"],
    ]
    assert table(page, "The wrong queries") == [
        ["R1", "Q1", "none"],
        ["R2", "Q2", "Q1, Q2"],
        ["R3", "Q3, Q4", "Q3"],
        ["R4", "Q5", "Q4, Q5"],
    ]
    assert values(page, "With clean labels") == ["R3", "2", "5", "Q3, Q4"]
    assert values(page, "training errors") == ["0", "0"]
    assert "R3: 0" in text(page.select_one(".asrun-figure svg"))


def test_the_formula_stands_beside_the_measurement(site):
    rows = table(article(site, "labels/wrong-labels-in-real-data"), "Evaluation error of one")
    clean = float(rows[0][2])
    assert len(rows) == 5
    for percentage, formula, measured, _ in rows:
        rate = float(percentage.removesuffix("%")) / 100
        assert float(formula) == pytest.approx(clean * (1 - rate) + rate * (1 - clean), abs=1e-3)
        assert float(measured) == pytest.approx(float(formula), abs=0.02)


def test_the_epoch_log(site):
    log = table(article(site, ROUTING), "The epoch log")
    right, wrong = ["1.000 (7 of 7)", "none"], ["0.857 (6 of 7)", "eval-05"]
    assert log[:5] + log[9:] == [
        ["1", "0.589", "0.620", *right],
        ["2", "0.511", "0.567", *right],
        ["3", "0.451", "0.526", *right],
        ["4", "0.402", "0.493", *right],
        ["5", "0.362", "0.467", *wrong],
        ["10", "0.237", "0.384", *wrong],
        ["11", "0.221", "0.373", *wrong],
        ["12", "0.207", "0.363", *wrong],
    ]


def test_the_routing_sentences_curve_and_flowcharts(site):
    page = article(site, ROUTING)
    assert values(page, "The vocabulary has") == ["33", "refund", "0.714", "5", "7"]
    told = values(page, "Evaluation loss also falls")
    assert told == ["0.620", "0.363", "1.000", "7", "7", "5", "0.857", "6", "7"]
    assert values(page, "went the other way")[:4] == ["6", "eval-05", "0.507", "0.456"]
    assert "first error, epoch 5" in text(page.select_one(".asrun-figure svg"))
    readings, pipeline = map(text, page.select(".asrun-flowchart"))
    assert "flowchart TD" in readings and "0.620 → 0.363" in readings
    assert "flowchart LR" in pipeline and "0.714" in pipeline and "eval-05" in pipeline


def test_the_review_the_transition_and_the_record(site):
    page = article(site, ROUTING)
    review = table(page, "Every evaluation row")
    assert [row[1] for row in review] == ["right"] * 4 + ["wrong"] + ["right"] * 2
    assert review[4][3:6] == ["refund", "delivery", "0.456"]
    assert table(page, "How the set of wrong rows") == [["eval-05", "none", "none"]]
    assert table(page, "Each evaluation row")[-1] == ["all rows", "", "-0.257"]
    record = dict(table(page, "The run record"))
    assert len(record) == 16 and all(record.values())
    assert record["Baseline"] == "always refund: 0.714 (5 of 7)"
    assert record["Epochs and steps"] == "12 epochs, 12 steps"
    assert record["Evaluation loss"] == "0.620 → 0.363"


def test_change_one_thing(site):
    page = article(site, "runs/change-one-thing")
    assert [[*row[:3], row[4]] for row in table(page, "Each run after")] == [
        ["reference", "0.207", "0.363", "eval-05"],
        ["shorter", "0.402", "0.493", "none"],
        ["slower", "0.435", "0.518", "none"],
        ["faster", "0.130", "0.308", "eval-05"],
        ["merged", "0.207", "0.324", "none"],
    ]
    assert [row[2] for row in table(page, "Each run against")] == ["controlled"] * 4
    assert table(page, "Each run against")[3][1].endswith("“cancelled” read as “cancel”")
    assert values(page, "crosses sooner") == ["3", "5"]


def test_the_library_record(site):
    page = article(site, "runs/library-record")
    scores = table(page, "Each run after")
    assert [(row[1], row[-1]) for row in scores] == [("33", "eval-05"), ("68", "eval-05")]
    assert values(page, "Splitting on white space")[:2] == ["33", "28"]


def test_seven_rows(site):
    page = article(site, "runs/seven-rows")
    assert values(page, "has an interval from") == ["0.857", "0.487", "0.974", "0.714"]
    assert values(page, "of the disagreements") == ["2", "1", "1"]


@pytest.mark.parametrize("section", LESSONS)
def test_the_listings_define_every_name_that_they_use(site, section):
    # Running them is not enough: a function that is shown may never be called by the page.
    listings = article(site, section).select(".language-python code")
    assert listings
    lint = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"],
        input="\n".join(listing.text for listing in listings),
        capture_output=True,
        encoding="utf-8",
    )
    assert lint.returncode == 0, lint.stdout


def build_with_inquiry_edited(folder, old, new):
    """Build a copy of the book in which only P7-4.1 keeps its content."""
    for part in ("assets", "presentation", "runrecord", "snippets", "docs"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("*.??.md"))
    shutil.copy(ROOT / "mkdocs.yml", folder)
    for page in set(folder.glob("docs/**/*.md")) - {folder / "docs" / f"{ROUTING}.md"}:
        front_matter = re.match(r"(?s)(---\n.*?\n---\n)?", page.read_text(encoding="utf-8"))[0]
        page.write_text(f"{front_matter}# Another page\n", encoding="utf-8")
    csv = folder / "assets/data/support-routing.en.csv"
    csv.write_text(csv.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_editing_one_inquiry_changes_table_curve_and_sentences_together(site, tmp_path):
    inquiry = "parcel tracking link stopped again"
    build = build_with_inquiry_edited(tmp_path, "parcel tracking stopped again", inquiry)
    assert build.returncode == 0, build.stderr
    before, after = article(site, ROUTING), article(tmp_path / "site", ROUTING)

    assert table(after, "Every evaluation row")[1][2] == inquiry
    loss = table(after, "The epoch log")[-1][2]
    # One more word of the delivery team's makes this delivery inquiry easier.
    assert float(loss) < 0.363
    assert values(after, "Evaluation loss also falls")[1] == loss
    assert dict(table(after, "The run record"))["Evaluation loss"].endswith(loss)
    assert all(loss in text(chart) for chart in after.select(".asrun-flowchart"))

    def lines(page):
        return {path["d"] for path in page.select(".asrun-figure path[clip-path]")}

    assert lines(after) and lines(after) != lines(before)


def test_an_edit_that_makes_the_prose_untrue_stops_the_build(tmp_path):
    build = build_with_inquiry_edited(tmp_path, "cancelled order", "cancel order")
    assert build.returncode != 0
    assert "run.last.accuracy < run.first.accuracy" in build.stderr
