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
# The Chinese evaluation rows share a word and a word pair that the English ones do not. That
# shows in the loss with bigrams, and in the other splits: (English only, Chinese only).
FROM_THE_DATA = {
    ("runs/library-record", "zh"): (["0.508"], ["0.511"]),
    ("runs/seven-rows", "zh"): (
        ["170", "19", "2", "28", "42", "5.8", "66"],
        ["173", "24", "3", "5.9", "6", "60", "69"],
    ),
}


def numbers(element):
    return NUMBER.findall(FINGERPRINT.sub("", element.get_text(" ")))


def placed_numbers(page):
    """Each number with its place: a table's cell, or anywhere in prose, as word order differs."""
    found = Counter(("prose", n) for value in page.select(".asrun-value") for n in numbers(value))
    for t, table in enumerate(page.select(".asrun-table")):
        for c, cell in enumerate(table.select("td")):
            found.update((f"table {t}, cell {c}", number) for number in numbers(cell))
    return found


def parts(page):
    kinds = ["value", "claim", "table", "figure", "flowchart", "widget", "download"]
    return {kind: len(page.select(f".asrun-{kind}")) for kind in kinds}


@pytest.mark.parametrize("lang", OTHERS)
@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_is_marked_and_agrees_with_the_english(site, name, lang):
    assert (DOCS / f"{name}.{lang}.md").exists()
    english, translation = article(site, name), article(site, name, lang)
    assert translation.select(".book-translated") and not english.select(".book-translated")
    assert parts(translation) == parts(english)
    original, translated = placed_numbers(english), placed_numbers(translation)
    sides = original - translated, translated - original
    differences = tuple(sorted(number for _, number in side.elements()) for side in sides)
    assert differences == FROM_THE_DATA.get((name, lang), ([], [])), sides


@pytest.mark.parametrize(("lang", "data"), [("en", "en"), ("zh", "zh"), ("fa", "en")])
def test_each_language_shows_the_rows_of_its_own_file(site, lang, data):
    with open(ROOT / f"assets/data/support-routing.{data}.csv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test"]
    page = article(site, "P7-4.1", lang)
    assert {row["text"] for row in rows} <= {cell.text for cell in page.select(".asrun-table td")}
    assert rows[4]["sample_id"] in {value.text for value in page.select(".asrun-value")}


@pytest.mark.parametrize("lang", OTHERS)
def test_every_phrase_is_translated_with_its_fields(lang):
    def fields(lang):
        groups = tomllib.loads(
            (ROOT / f"presentation/phrases/{lang}.toml").read_text(encoding="utf-8")
        )
        return {
            (group, key): {field for _, field, *_ in string.Formatter().parse(phrase) if field}
            for group, phrases in groups.items()
            for key, phrase in phrases.items()
        }

    assert fields(lang) == fields("en")
