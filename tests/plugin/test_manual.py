"""The manual's walk-through, followed to the letter. Its other examples run in the book's build."""

import re
from pathlib import Path

from tests.plugin.harness import Book

MANUAL = Path(__file__).parents[2] / "docs/authoring"


def example(page, language):
    text = (MANUAL / page).read_text("utf-8")
    return re.search(rf'(?ms)^(`+){language} title="(.*?)"\n(.*?)^\1$', text).groups()[1:]


def test_adding_a_section(book):
    book.asrun("new", "mybook")
    mine = Book(book.root / "mybook")
    mine.write(*example("index.md", "markdown"))
    mine.asrun("accept")
    mine.asrun("check")
    mine.build()
    # (0.45 + 0.6 + 0.8 + 0.9) / 4, and then with 0.1 among them.
    assert "Positive rows score 0.69 on average" in mine.text("mean")
    mine.edit("data/scores.csv", "a,0.1,0", "a,0.1,1")
    assert "- 0.69\n    + 0.57" in mine.asrun("check", code=1)
    mine.asrun("accept")
    mine.asrun("check")


def test_the_offline_mermaid_settings(book):
    name, settings = example("publishing.md", "yaml")
    book.write(name, "site_name: T\ntheme: {name: material, font: false}\n" + settings)
    book.page("index", "```mermaid\nflowchart TD\n  a --> b\n```")
    book.build()
    scripts = re.findall(r'<script src="([^"]+)"', book.html("index"))
    assert "assets/vendor/mermaid.min.js" in scripts
    assert all((book.root / "site" / script).is_file() for script in scripts)
