"""Which pages the book has, and what a built one says."""

import re
from pathlib import Path

from bs4 import BeautifulSoup

DOCS = Path(__file__).parents[2] / "docs"
LANGUAGES = ["en", "zh", "fa"]
LESSONS = {
    "P7-3.1": "labels/one-wrong-label",
    "P7-3.2": "labels/wrong-labels-in-real-data",
    "P7-4.1": "runs/loss-metric-errors",
    "P7-4.2": "runs/change-one-thing",
    "P7-4.3": "runs/library-record",
    "P7-4.4": "runs/seven-rows",
    "P7-4.5": "runs/your-own-data",
}
TRANSLATED = ["index", *LESSONS.values(), "glossary"]
MANUAL = sorted(f"authoring/{path.stem}" for path in DOCS.glob("authoring/*.md"))


def address(name, lang="en"):
    """Where a page or a section is, from the root of the site."""
    path = f"{LESSONS.get(name, name)}/".removesuffix("index/")
    return path if lang == "en" else f"{lang}/{path}"


def article(site, name, lang="en"):
    html = (site / address(name, lang) / "index.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").article


def decimals(text):
    return re.findall(r"\d+\.\d+", text)
