"""A version keeps its promise when only some pages are built, and when languages change."""

import json

import pytest

from asrun.display.outputs import Text
from asrun.model import Shown, Step
from asrun.versions import record
from asrun.versions.languages import Languages
from tests.plugin.harness import I18N, block, files_in, section

OLD = "v2020.01.01"


def only(locale):
    return I18N.replace("reconfigure", f"build_only_locale: {locale}, reconfigure")


def recorded(book, name="S-1"):
    return list(json.loads(book.read(f"tests/results/{name}.json"))["pages"])


def version(book, name):
    return book.read(f"docs/{name}.md").split("version: ")[1].split()[0]


@pytest.fixture
def translated(book):
    book.configure(plugins=I18N)
    book.page("a", section(block("print('one')")))
    book.page("a.zh", section(block("print('一')")))
    book.page("b", section(block("print('two')"), "S-2"))
    book.asrun("accept")
    return book


def test_a_partial_build_deletes_nothing_and_finds_no_orphan(translated):
    book, before = translated, files_in(translated.root)
    for settings in (
        {"plugins": only("en")},
        {"plugins": only("zh")},
        {"plugins": I18N.replace("中文", "中文, build: false"), "more": "draft_docs: b.md"},
        {"plugins": I18N, "more": "exclude_docs: |\n  a.zh.md\n  b.md"},
    ):
        book.configure(**settings)
        assert "nothing has changed" in book.asrun("accept")
        book.asrun("check")
        assert files_in(book.root) | {"mkdocs.yml": ""} == before | {"mkdocs.yml": ""}
    (book.root / "docs/a.zh.md").unlink()
    book.asrun("accept")
    assert (recorded(book), recorded(book, "translations")) == (["en"], [])
    assert version(book, "a") == OLD


def test_languages_in_folders(book):
    folders = "docs_structure: folder, reconfigure"
    book.configure(plugins=I18N.replace("reconfigure", folders))
    book.page("en/a", section(block("print(1)")))
    book.page("zh/a", section(block("print(2)")))
    book.page("en/b", section(block("print(3)"), "S-2"))
    book.asrun("accept")
    book.configure(plugins=only("zh").replace("reconfigure", folders))
    assert "nothing has changed" in book.asrun("accept")


def test_a_language_left_out_of_a_raise_gets_no_old_version(translated):
    book = translated
    book.edit("docs/a.md", "one", "uno")
    book.edit("docs/a.zh.md", "一", "壹")
    book.configure(plugins=only("en"))
    assert "docs/a.zh.md: not built" in book.asrun("accept")
    raised = version(book, "a")
    book.configure(plugins=I18N)
    assert f"S-1 was accepted as {raised}, not {OLD}" in book.asrun("check", code=1)
    book.asrun("accept")
    assert version(book, "a") == version(book, "a.zh") == f"{raised}.2"


def test_a_translation_with_broken_front_matter_is_not_taken_for_gone(translated):
    translated.edit("docs/a.zh.md", "section:", "title: a: b\nsection:")
    assert "not valid YAML" in translated.asrun("accept", "S-1", code=1)


def test_a_new_language_and_a_new_result_raise_the_version(book):
    book.page("a", section(block("print(1)")))
    book.page("b", section(block("print(1)"), "S-2"))
    book.asrun("accept")
    book.configure(theme=", language: de")
    book.edit("docs/a.md", "print(1)", "print(2)")
    book.asrun("accept")
    assert version(book, "a") != version(book, "b") == OLD
    assert recorded(book) == ["de"]


@pytest.mark.parametrize(
    ("default", "now", "has_changed"),
    [
        ("en", {"en": "1", "zh-CN": "2"}, False),
        ("en", {"en": "1", "zh-CN": "3"}, True),
        ("en", {"en": "1", "zh": "2", "fa": "3"}, False),
        ("en", {"en": "1"}, False),
        ("zh", {"en": "1", "zh": "2"}, False),
        ("de", {"de": "3", "en": "1", "zh": "2"}, True),
    ],
)
def test_results_follow_a_renamed_language(default, now, has_changed):
    def run(text):
        return [Shown([Text(text)], Step("block", ""))]

    old = {"en": record.of(run("1")), "zh": record.of(run("2"))}
    runs = {language: run(text) for language, text in now.items()}
    assert Languages(default).has_changed(old, runs, ()) == has_changed


def test_results_wait_for_a_renamed_language_that_is_not_built():
    old = {"en": {}, "zh": {}}
    assert list(Languages("en", ["en", "zh-CN"]).kept(old, ["en"], ["zh-CN"])) == ["zh"]
    assert list(Languages("en", ["en", "zh", "fa"]).kept(old, ["en"], ["fa"])) == []
