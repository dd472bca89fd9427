"""Every page exists in every language, is marked as a translation, and has the same results."""

import csv
import re
import string
import tomllib
from collections import Counter

import pytest

from tests.conftest import ROOT
from tests.site.pages import DOCS, LANGUAGES, TRANSLATED, article

OTHERS = LANGUAGES[1:]
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
# Fingerprints of the data, which differ since the Chinese file does.
FINGERPRINT = re.compile(r"\b[0-9a-f]{12}\b")


def numbers(element):
    """Its numbers, sorted, since word order differs between languages."""
    return sorted(NUMBER.findall(FINGERPRINT.sub("", element.get_text(" "))))


def results(page):
    return {
        "values": Counter(tuple(numbers(value)) for value in page.select(".asrun-value")),
        "tables": [[numbers(cell) for cell in t.select("td")] for t in page.select(".asrun-table")],
        "claims": len(page.select(".asrun-claim")),
        "figures": len(page.select(".asrun-figure")),
        "flowcharts": len(page.select(".asrun-flowchart")),
        "widgets": len(page.select(".asrun-widget")),
        "downloads": len(page.select(".asrun-download")),
    }


@pytest.mark.parametrize("lang", OTHERS)
@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_is_marked_and_agrees_with_the_english(site, name, lang):
    assert (DOCS / f"{name}.{lang}.md").exists()
    english, translation = article(site, name), article(site, name, lang)
    assert translation.select(".book-translated") and not english.select(".book-translated")
    assert results(translation) == results(english)


@pytest.mark.parametrize(("lang", "data"), [("en", "en"), ("zh", "zh"), ("fa", "en")])
def test_each_language_shows_the_rows_of_its_own_file(site, lang, data):
    with open(ROOT / f"assets/data/support-routing.{data}.csv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test"]
    page = article(site, "P7-4.1", lang)
    assert {row["text"] for row in rows} <= {cell.text for cell in page.select(".asrun-table td")}
    assert rows[4]["sample_id"] in {value.text for value in page.select(".asrun-value")}


@pytest.mark.parametrize("lang", OTHERS)
@pytest.mark.parametrize("folder", ["interface", "words"])
def test_every_phrase_is_translated_with_its_fields(folder, lang):
    def fields(lang):
        groups = tomllib.loads((ROOT / f"book/{folder}/{lang}.toml").read_text(encoding="utf-8"))
        return {
            (group, key): {field for _, field, *_ in string.Formatter().parse(phrase) if field}
            for group, phrases in groups.items()
            for key, phrase in phrases.items()
        }

    assert fields(lang) == fields("en")
