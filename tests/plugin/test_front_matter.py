"""Front matter: `asrun accept` changes only its version, and no fault in it goes unnoticed."""

import os

import pytest
from mkdocs.utils import meta

from asrun.model import Page
from asrun.versions import front_matter, identity
from tests.plugin.harness import block, files_in, posix, section

OLD, NEW = "v2020.01.01", "v2027.01.02.2"
BODY = block("print(open('n.txt').read())")


@pytest.mark.parametrize(
    "form",
    [
        "---\n  section: S-1\n  version: @\n---\n",
        '---\n{title: 标题😀, "version": "@", section: S-1}\n---\n',
        f"---\ntool:\n  version: {OLD}\nnote: |\n  version: {OLD}\nversion: @ # {OLD}\n...\n",
        f"\ufeff---\r\n# version: {OLD}\r\ntitle: عنوان\r\n'version' :\t'@'\r\n---\r\n",
        "---\rversion: @\r---\r",
        f"---\nversion: >- # {OLD}\n  @\nx: .nan\n---\n",
        "---\nversion: !!str &v\n  @\n---\n",
        f"Title: version: {OLD}\n    version: {OLD}\nVersion:  @\n\n",
        "\ufeffversion: @\r\nsection: S-1\r\n\r\n",
    ],
)
def test_only_the_version_changes(form):
    text = f"{form}# Title\n\nversion: {OLD}\n"
    assert front_matter.with_version(
        text.replace("@", OLD), OLD, NEW, meta.get_data
    ) == text.replace("@", NEW)


@pytest.mark.parametrize(
    "form",
    [
        "---\nsection: S-1\n---\n",
        f"---\nsince: &v {OLD}\nversion: *v\n---\n",
        f"---\nversion: &v {OLD}\nsince: *v\n---\n",
        f"---\n<<: {{version: {OLD}}}\n---\n",
        "# No front matter\n",
    ],
)
def test_a_version_that_is_not_the_pages_own_is_left(form):
    assert front_matter.with_version(f"{form}version: {OLD}\n", OLD, NEW, meta.get_data) is None


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\n# draft\ntitle: Recall: why\n---\n", 3),
        ("---\nlast-edited: today\nTitle: a: b\n---\n", 3),
        ("---\n\n# draft\n\nsection: S-1\ntitle: a: b\n...\n", 6),
        ("---\n- section: S-1\n---\n", 2),
        ("---\n- a\n- b\n---\n", 2),
        ("---\nsection:S-1\n---\n", 2),
        ("---\ntitle: a\n\n# Title\n", 1),
        ("---\nsection: S-1\n---", 1),
        ("---\nsection: S-1\ntitle: a\nsection: S-2\n---\n", 4),
        ("---\ntags:\n\t- a\n---\n", 3),
        ("---\ndate: 2020-13-01\n---\n", 2),
        ("\n---\nsection: S-1\n---\n", 2),
        ("<!-- draft -->\n\n---\nsection: S-1\n---\n", 3),
        ("---\n\nNote: this: that\n\n---\n", None),
        ("---\nNote: one thing.\n\nMore: a: b\n\n---\n", None),
        ("---\n# Title\n\n- a\n- b\n\n---\n", None),
        ("---\nA heading\n---\n", None),
        ("---\n\n```yaml\nsection: S-1\n```\n", None),
        ("---\n---\n", None),
        ("---\n# nothing yet\n---\n", None),
    ],
)
def test_faults_have_their_line_and_a_rule_is_no_fault(text, line):
    assert [at for at, _ in front_matter.faults(text)] == [line] * bool(line)


def test_a_build_minds_only_unreadable_front_matter_and_duplicate_ids():
    texts = {
        "a": section(""),
        "b": section("", "s-1"),
        "c": "---\ntitle: a: b\n---\n",
        "d": section("", "Sports", "2"),
        "e": section("", "Sports", "2"),
    }
    pages = [Page(name, text, *meta.get_data(text), name) for name, text in texts.items()]
    assert [problem[:2] for problem in identity.build_problems(pages)] == [("b", 2), ("c", 2)]
    assert {problem.file for problem in identity.problems(iter(pages))} == set("bcde")


@posix
def test_accept_keeps_links_and_modes_and_refuses_an_inherited_version(book):
    book.configure(plugins=", meta")
    book.write("n.txt", "1")
    target = book.write("elsewhere.md", section(BODY))
    target.chmod(0o600)
    (book.root / "docs/a.md").symlink_to(target)
    os.link(book.page("b", section(BODY, "S-2")), book.root / "twin.md")
    book.write("docs/sub/.meta.yml", f"version: {OLD}\n")
    book.page("sub/c", "---\nsection: S-3\n---\n" + BODY)
    book.asrun("accept")
    book.write("n.txt", "2")
    before = files_in(book.root)
    assert "docs/sub/c.md:1: cannot set the version" in book.asrun("accept", code=1)
    assert files_in(book.root) == before
    book.asrun("accept", "S-1", "S-2")
    assert (book.root / "docs/a.md").is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert OLD not in book.read("elsewhere.md") + book.read("twin.md")
