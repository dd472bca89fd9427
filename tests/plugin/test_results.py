"""What the accepted results see, in both of their formats."""

import base64
import json
import random
import re
import shutil
from pathlib import Path

import pytest

from asrun.display.outputs import Download, Figure, File, Widget
from asrun.model import Shown, Step
from asrun.versions import diff, record
from tests.plugin.harness import I18N, block, section

SHOWN = """
    from asrun import show
    from matplotlib.figure import Figure
    n = float(open('n.txt').read())
    print(f'n is {n:.0f}')
    show.table([['a|b', f'{n:.0f}']], ['name', 'n'])
    show.flowchart({1: 'start', 2: f'{n:.0f}'}, [(1, 2)])
    show.widget('<i></i>', {'third': n / 3})
    figure = Figure()
    figure.subplots().plot([0, 1], [n, n / 3], color='red')
    show.figure(figure, 'a line')
"""
RECORD = "tests/results/S-1.json"


def use_fixture(book, number):
    (book.root / "tests/results").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name(f"accepted-format-{number}.json"), book.root / RECORD)
    book.write("n.txt", "1")


def run(output):
    return [Shown([output], Step("block", ""))]


def widget(markup="", data=None):
    return Widget(markup, data)


def download(content=b"", label="a.csv"):
    return Download("a.csv", base64.b64encode(content).decode(), label)


def test_format_1_is_compared_as_it_was_and_upgraded_under_its_version(book):
    use_fixture(book, 1)
    book.page("a", section(block(SHOWN) + "`{python} n`"))
    book.edit("docs/a.md", "'red'", "'blue'")
    book.edit("docs/a.md", "<i></i>", "<b></b>")
    book.edit("docs/a.md", "n / 3", "n / 3 + 1e-9")
    assert "`asrun accept` upgrades them" in book.asrun("check")
    book.write("n.txt", "2")
    log = book.asrun("check", code=1)
    for line in ("text: n is 2", r"table: a\|b | 2", 'n1["2"]', "0.666667}", "0,2 1,0.666667"):
        assert line in log
    book.write("n.txt", "1")
    assert "S-1: recorded as v2020.01.01" in book.asrun("accept")
    assert json.loads(book.read(RECORD))["format"] == 2
    assert "note" not in book.asrun("check")


def test_a_language_that_is_not_built_stays_in_format_1(book):
    use_fixture(book, 1)
    saved = json.loads(book.read(RECORD))
    saved["pages"]["zh"] = saved["pages"]["en"]
    book.write(RECORD, json.dumps(saved))
    for name in ("a", "a.zh"):
        book.page(name, section(block(SHOWN) + "`{python} n`"))
    book.configure(plugins=I18N.replace("reconfigure", "build_only_locale: en, reconfigure"))
    book.asrun("accept")
    assert json.loads(book.read(RECORD))["pages"]["zh"] == {"format": 1} | saved["pages"]["zh"]
    book.configure(plugins=I18N)
    assert "format 1" in book.asrun("check")
    book.edit("docs/a.zh.md", "n is", "n was")
    assert "S-1: v2020.01.01 -> " in book.asrun("accept")


def test_format_2_opens(book):
    use_fixture(book, 2)
    code = SHOWN.partition("    figure =")[0] + "    show.download('n.csv', f'n,{n}', 'The data')"
    book.page("a", section(block(code) + "`{python} n`"))
    book.asrun("check")
    assert "nothing has changed" in book.asrun("accept")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (download(b"1"), download(b"2")),
        (download(label="one"), download(label="two")),
        (File("docs/p.png", ["1"]), File("docs/p.png", ["2"])),
        (widget("<b>1</b>"), widget("<b>2</b>")),
        (widget("x" * 999 + "1"), widget("x" * 999 + "2")),
        (widget(data=[1e-13]), widget(data=[1e-14])),
        (Figure("", "", artists=["red"]), Figure("", "", artists=["blue"])),
    ],
)
def test_what_only_format_2_sees(old, new):
    assert any(record.changes(record.of(run(old)), run(new)))
    in_format_1 = {
        "format": 1,
        "shown": [f"{old.kind}: {line}" for line in record.format1.lines(old)],
    }
    assert not any(record.changes(in_format_1, run(new)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (download(b"1\r\n"), download(b"1\n")),
        (widget(data=[0.1 + 0.2, -0.0]), widget(data=[0.3, 0.0])),
        (widget('#T_0a1b2 <td id="T_0a1b2_row0">'), widget('#T_ffe34 <td id="T_ffe34_row0">')),
    ],
)
def test_what_is_no_change(old, new):
    assert record.of(run(old)) == record.of(run(new))


def test_large_widget_data_is_compact_and_all_of_it_counts():
    data = {"title": "t", "states": {str(n): list(range(99)) for n in range(99)}}
    old = record.of(run(widget(data=data)))
    assert len(old["shown"]) == 3
    data["states"]["98"][98] = 0
    assert any(record.changes(old, run(widget(data=data))))


def test_hunks_turn_the_old_lines_into_the_new():
    chance = random.Random(0)
    for _ in range(2000):
        old, new = (chance.choices("abcd", k=chance.randrange(9)) for _ in range(2))
        patched = list(old)
        for start, went, came in diff.hunks(old, new):
            assert patched[start : start + len(went)] == went != came
            patched[start : start + len(went)] = came
        assert patched == new
    assert list(diff.hunks("abcde", "axcdye")) == [(1, ["b"], ["x"]), (4, [], ["y"])]


PLOT = (
    "import io\nfrom asrun import show\nfrom matplotlib.figure import Figure\n"
    "k = int(open('k.txt').read())\nfigure = Figure()\nfigure.subplots().bar([1, 2], [k, 3])\n"
)
PUBLISHED = {
    "svg": block(PLOT + "figure.savefig('docs/a.svg')"),
    "pdf": block(PLOT + "with open('docs/a.pdf', 'wb') as f: figure.savefig(f, format='pdf')"),
    "offered": block(
        PLOT + "figure.savefig(text := io.StringIO(), format='svg')\n"
        "show.download('a.svg', text.getvalue())"
    ),
    "inset": block(PLOT + "figure.clear(); inset = figure.subplots().inset_axes([0, 0, 1, 1])\n"
                   "inset.plot([k, 3]); show.figure(figure, 'a')"),
    "anothers": "![](a.svg)",
    "program": block(
        "import subprocess, sys\n"
        "subprocess.run([sys.executable, '-c', 'import shutil; shutil.copy(\"k.txt\", \"docs\")'])"
    ) + "[k](k.txt)",
    "included": block("open('made.md', 'w').write(open('k.txt').read())") + '--8<-- "made.md"',
}  # fmt: skip


def test_files_that_code_makes_for_readers_are_results(book):
    book.write("made.md", "")
    for number, (name, body) in enumerate(PUBLISHED.items()):
        book.page(name, section(body, f"S-{number}"))
    book.write("k.txt", "1")
    book.asrun("accept")
    book.asrun("check")  # Although each SVG and PDF has a new date.
    book.write("k.txt", "2")
    log = book.asrun("check", code=1)
    assert set(re.findall(r"docs/(\w+).md:\d+: S-\d differs", log)) == PUBLISHED.keys()
