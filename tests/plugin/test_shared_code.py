"""A translation shares its original's code, and a page knows its language."""

import pytest

from tests.plugin.harness import I18N, block, section

CODE = "import asrun\nprint(asrun.language, 6 * 7)"
SHARED = '```python exec="on" id="answer"\n```\n\n'


@pytest.fixture
def translated(book):
    book.configure(plugins=I18N)
    book.page("a", section("English.\n\n" + block(CODE, 'id="answer" source="above" title="T"')))
    book.page("a.zh", section("中文。\n\n" + SHARED.replace('answer"', 'answer" title="题"')))
    return book


def test_a_code_edit_is_one_edit_and_outdates_no_translation(translated):
    book = translated
    book.asrun("accept")
    book.edit("docs/a.md", "6 * 7)", "6 * 8)\n# One more line.")
    book.edit("docs/a.md", 'title="T"', 'title="T" result="text"')
    book.build()
    assert "中文。 题import asrun print(asrun.language, 6 * 8) # One more line. zh 48" in book.text(
        "zh/a"
    )
    assert "en 48" in book.text("fa/a")  # Untranslated, so it is an English page.
    assert "asrun-outdated" not in book.html("zh/a")
    assert "docs/a.zh.md:9: S-1 differs" in book.asrun("check", code=1)
    book.asrun("accept")
    assert "note" not in book.asrun("check")
    book.edit("docs/a.md", "English", "Other")
    assert "docs/a.zh.md:1: note: docs/a.md has changed" in book.asrun("check")


def test_errors_name_the_translation_and_the_originals_line(translated):
    book = translated
    book.edit("docs/a.md", "6 * 7", "{'en': 1}[asrun.language]")
    book.page("a.fa", section("Text.\n\n" + SHARED.replace("answer", "anwser")))
    log = book.fail()
    assert "docs/a.zh.md:9: KeyError: 'zh' (at docs/a.md:11)" in log
    assert (
        'docs/a.fa.md:9: this fence is empty, and its original has no one fence id="anwser"' in log
    )


@pytest.mark.parametrize("structure", ["suffix", "folder"])
def test_the_original_need_not_be_built(translated, structure):
    book = translated
    settings = f"build_only_locale: zh, docs_structure: {structure}, languages"
    book.configure(plugins=I18N.replace("languages", settings))
    moves = {"a": "en/a", "a.zh": "zh/a"} if structure == "folder" else {"a": "a.en"}
    for old, new in moves.items():
        book.page(new, book.read(f"docs/{old}.md"))
        (book.root / f"docs/{old}.md").unlink()
    book.build()
    assert "zh 42" in book.text("a")


def test_the_preview_follows_an_edit_to_the_original(translated):
    with translated.serving() as server:
        translated.edit("docs/a.md", "6 * 7", "6 * 9")
        server.shows("zh/a", "zh 54")
