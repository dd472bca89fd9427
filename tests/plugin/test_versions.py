"""`asrun accept` and `asrun check`: the same ID and version mean the same results."""

import json
from datetime import date

import pytest

from asrun.versions.identity import next_version
from tests.plugin.harness import I18N, block, files_in, section

TODAY = f"v{date.today():%Y.%m.%d}"
BODY = block("n = int(open('n.txt').read())") + "It is `{python} n`.\n"


def version(book, name):
    return book.read(f"docs/{name}.md").split("version: ")[1].split()[0]


def test_a_changed_result_fails_until_accepted_and_raises_one_version(book):
    book.configure(plugins=I18N)
    book.write("n.txt", "1")
    book.page("a", section(BODY))
    book.page("b", section(block("print('fixed')"), "S-2"))
    odd = "\ufeff---\r\n# version: v1\r\nsection: S-1\r\nversion: 'v2020.01.01'  # kept\r\n---\r\n"
    odd += BODY.replace("\n", "\r\n") + "version: v2020.01.01"
    translation = book.root / "docs/a.zh.md"
    translation.write_bytes(odd.encode())
    assert "S-1 has no accepted results; run `asrun accept S-1`" in book.asrun("check", code=1)
    book.asrun("accept")
    assert version(book, "a") == "v2020.01.01"

    book.edit(
        "docs/a.md", "It is `{python} n`.", "Now `{python} n`, yes `{python} n` `{claim} n > 0`."
    )
    book.asrun("check")

    book.write("n.txt", "2")
    log = book.asrun("check", code=1)
    assert "docs/a.md:11: S-1 differs" in log
    assert "run `asrun accept S-1`\n    {python} n\n    - 1\n    + 2\n" in log
    assert f"S-1: v2020.01.01 -> {TODAY}\n" in book.asrun("accept")
    assert (version(book, "a"), version(book, "b")) == (TODAY, "v2020.01.01")
    assert translation.read_bytes() == odd.replace("'v2020.01.01'", f"'{TODAY}'").encode()
    book.asrun("check")

    book.write("n.txt", "3")
    book.asrun("accept", "S-2")
    assert version(book, "a") == TODAY
    book.asrun("accept", "S-1")
    assert version(book, "a") == f"{TODAY}.2"


def test_a_figures_labels_are_results(book):
    code = """
        from asrun import show
        from matplotlib.figure import Figure
        word, figure = open('word.txt').read(), Figure()
        axes = figure.subplots()
        axes.bar([word, 'dog'], [3, 1], label=f'legend {word}')
        axes.legend(), axes.set_title(f'title {word}'), figure.suptitle(f'top {word}')
        show.figure(figure, 'bars')
    """
    book.page("a", section(block(code)))
    book.write("word.txt", "cat")
    book.asrun("accept")
    book.write("word.txt", "fox")
    log = book.asrun("check", code=1)
    assert all(label in log for label in ("legend fox", "title fox", "top fox", "fox | dog"))


def test_a_name_used_again_counts_after_each_block(book):
    book.page(
        "a",
        section(
            "".join(block(f"s = open('n.txt').read()[{n}]") + "`{python} s`\n\n" for n in range(3))
        ),
    )
    book.write("n.txt", "959")
    book.asrun("accept")
    book.write("n.txt", "955")
    assert "+ ['9', '5', '5']" in book.asrun("check", code=1)


def test_an_interrupted_accept_can_be_finished(book):
    book.configure(plugins=I18N)
    book.write("n.txt", "1")
    for name in ("a", "a.zh"):
        book.page(name, section(BODY))
    book.asrun("accept")
    book.write("n.txt", "2")
    stop_at_second_write = (
        "import os, sys\nfrom asrun.cli import main\nreplace = os.replace\n"
        "def once(*paths):\n    replace(*paths)\n    os.replace = lambda *_: os._exit(9)\n"
        "os.replace, sys.argv = once, ['asrun', 'accept']\nmain()"
    )
    record = book.read("tests/results/S-1.json")
    assert book.run("python", "-c", stop_at_second_write).code == 9
    assert book.read("tests/results/S-1.json") == record
    assert book.read("docs/a.zh.md") == section(BODY)
    book.asrun("check", code=1)
    book.asrun("accept")
    assert version(book, "a") == version(book, "a.zh") == TODAY
    book.asrun("check")


def test_accept_records_nothing_broken_and_overwrites_nothing_unread(book):
    book.page("a", section("`{claim} 1 > 2`"))
    assert "nothing was accepted" in book.asrun("accept", code=1)
    assert not (book.root / "tests").exists()
    book.page("a", section("Fine."))
    for content, cause in [('{"format": 3}', "a newer asrun"), ("<<<<<<< ours", "not valid JSON")]:
        book.write("tests/results/S-1.json", content)
        assert cause in book.asrun("accept", code=1)
        assert "tests/results/S-1.json:1: " in book.asrun("check", code=1)
        assert book.read("tests/results/S-1.json") == content


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("v2027.01.01.3", "v2027.01.02"),
        ("v2027.01.02", "v2027.01.02.2"),
        ("v2027.01.02.9", "v2027.01.02.10"),
        ("v2027.01.03", "v2027.01.03.2"),
    ],
)
def test_versions_only_go_up(last, expected):
    assert next_version(last, date(2027, 1, 2)) == expected


def test_check_reports_every_problem_in_one_run(book):
    book.page("raises", section(block("1 / 0"), "S-1"))
    book.page("claim", section("So `{claim} 1 > 2`", "S-2"))
    book.page("twin", section("", "S-2"))
    book.page("bad-id", section("", "four"))
    book.page("bad-version", section("", "S-3", "v2020.13.01"))
    book.page("no-id", "---\nversion: v2020.01.01\n---\n")
    book.page("no-version", "---\nsection: S-4\n---\n")
    book.page("drawn", "Text.\n\n```mermaid\nflowchart TD\n  a --> b\n  b -- [c\n```\n")
    book.page("printed", "Text.\n\n" + block("print('`' * 3 + 'mermaid\\nnonsense\\n' + '`' * 3)"))
    links = '[a](gone.md)\n[b](claim.md#gone)\n<a href="raw/">c</a>\n[d](section:S-99)\n'
    book.page(
        "links", links + "[ok](claim.md#title-of-s-2) [ok](section:S-2) [ok](https://x.invalid)"
    )
    book.page("yaml", "---\nsection: S-5\ntitle: Loss: a story\n---\n")
    book.write("tests/results/S-9.json", "{}")
    log = book.asrun("check", code=1)
    for expected in [
        "docs/raises.md:8: ZeroDivisionError",
        "docs/claim.md:7: false claim",
        "docs/twin.md:2: the ID S-2 is also that of docs/claim.md",
        "docs/bad-id.md:2: the ID 'four' is not of the form",
        "docs/bad-version.md:3: the version 'v2020.13.01' is not of the form",
        "docs/no-id.md:2: the front matter has no `section:` ID",
        "docs/no-version.md:2: the front matter has no `version:`",
        "docs/yaml.md:3: the front matter is not valid YAML",
        "docs/drawn.md:6: Mermaid cannot parse",
        "docs/printed.md:4: Mermaid cannot parse",
        "docs/links.md:1: broken link gone.md",
        "docs/links.md:2: broken link ../claim/#gone",
        "docs/links.md:3: broken link raw/",
        "docs/links.md:4: no section has the ID S-99",
        "tests/results/S-9.json:1: no page has the ID S-9",
    ]:
        assert expected in log
    assert "docs/links.md:5" not in log


def test_check_ignores_the_cache_and_catches_clock_and_chance(book):
    book.page("a", section(block("import random; print(random.random())")))
    book.page("b", block("import time; print(time.time_ns())"))
    book.page("c", "---\ncache: false\n---\n" + block("import time; print(time.time_ns())"))
    book.asrun("accept")
    book.build()
    before = files_in(book.root)
    log = book.asrun("check", code=1)
    assert "docs/a.md:8: S-1 differs" in log
    assert "docs/b.md:2: this gave another result last time" in log
    assert "2 problems" in log
    assert files_in(book.root) == before


def test_usage_errors_exit_2(book):
    assert "no section has the ID S-7" in book.asrun("accept", "S-7", code=2)
    assert "nope.yml not found" in book.asrun("check", "-f", "nope.yml", code=2)
    assert "usage" in book.asrun("frobnicate", code=2)
    assert "usage" in book.asrun(code=2)


def test_an_outdated_translation_tells_the_check_and_its_readers(book):
    def readers_are_told():
        book.build()
        assert "asrun-outdated" not in book.html("a")
        return "原文已有改动" in book.text("zh/a")

    book.configure(plugins=I18N)
    book.page("a", section("One."))
    book.page("a.zh", section("一。"))
    book.asrun("accept")
    assert not readers_are_told()
    book.edit("docs/a.md", "One.", "Two.")
    book.asrun("accept")
    assert "docs/a.zh.md:1: note: docs/a.md has changed" in book.asrun("check")
    assert readers_are_told()
    book.edit("docs/a.zh.md", "一", "二")
    book.asrun("accept")
    assert not readers_are_told()
    book.edit("docs/a.md", "Two.", "Two!")
    book.asrun("accept", "--translations")
    assert "note" not in book.asrun("check")
    assert json.loads(book.read("tests/results/S-1.json"))["version"] == "v2020.01.01"
