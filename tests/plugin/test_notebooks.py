"""Notebooks, percent scripts and Quarto files are pages like any other."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from tests.plugin.harness import I18N, cell, files_in, soup

SETTING = "{asrun: {notebooks: ['*.ipynb', '*.qmd', 'lessons/*.py']}}"
FRONT = "---\nsection: S-1\nversion: v2020.01.01\n---"
READ = "n = int(open('n.txt').read())\nn * 2"
PROSE = "# Title\nSo `{python} n` `{claim} n > 0`:\n- one\n  - two"


def notebook(*cells):
    return nbformat.writes(new_notebook(cells=list(cells)))


def commented(text):
    return "".join(f"# {line}\n" for line in text.split("\n"))


STORED = [new_output("stream", text="stale")]
FORMS = {
    "ipynb": notebook(
        new_raw_cell(FRONT), new_code_cell(READ, outputs=STORED), new_markdown_cell(PROSE)
    ),
    "py": f"{commented(FRONT)}\n# %%\n{READ}\n\n# %% [markdown]\n{commented(PROSE)}",
    "qmd": f"{FRONT}\n\n{cell(READ)}" + PROSE.replace(":\n", ":\n\n").replace("  -", "    -"),
}
PLACES = {"ipynb": "cell 2, line 1", "py": "7", "qmd": "7"}


@pytest.mark.parametrize("form", FORMS)
def test_it_is_cached_versioned_and_located(book, form):
    file = f"docs/lessons/a.{form}"
    book.configure(asrun=SETTING, more=f"nav: [index.md, lessons/a.{form}]")
    book.page("index", f"[go](lessons/a.{form}#title)")
    book.write(file, FORMS[form])
    book.write("docs/lessons/n.txt", "21")
    book.asrun("accept")
    book.build()
    assert "42 Title Section S-1 · Version v2020.01.01 So 21: one two" in book.text("lessons/a")
    assert soup(book, "lessons/a").select_one("li li").text == "two"
    assert "stale" not in book.text("lessons/a") and 'href="lessons/a/#title"' in book.html("index")
    book.edit(file, "So", "Thus")
    assert "1 reused" in book.build().log
    book.write("docs/lessons/n.txt", "4")
    assert f"{file}:{PLACES[form]}: S-1 differs" in book.asrun("check", code=1)
    before = book.read(file)
    new = book.asrun("accept").partition("-> ")[2].split()[0]
    assert book.read(file) == before.replace("v2020.01.01", new)
    book.asrun("check")
    book.write("docs/lessons/n.txt", "x")
    assert f"{file}:{PLACES[form]}: ValueError" in book.fail()


def test_no_notebook_runs_unless_it_is_named(book):
    book.write("docs/a.ipynb", notebook(new_code_cell("open('ran', 'w')")))
    book.build()
    assert "a.ipynb" in files_in(book.root / "site")
    assert not list(book.root.rglob("ran"))


def test_tags_attachments_and_unclosed_fences(book):
    book.write("hook.py", "def on_page_markdown(_, page, **__): open(page.file.abs_src_path)")
    book.configure(asrun=SETTING, more="hooks: [hook.py]")
    picture = {"p.png": {"image/png": "AAAA"}}
    cells = [
        new_markdown_cell(
            '![p](attachment:p.png) <img src="q.png">\n\n```\nopen', attachments=picture
        ),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception", "remove-input"]}),
        new_code_cell("print('```')"),
        new_code_cell(""),
    ]
    book.write("docs/a.ipynb", notebook(*cells))
    book.write("docs/.ipynb_checkpoints/a.ipynb", "")
    book.build()
    assert book.text("a").endswith("open ZeroDivisionError: division by zero print('```') ```")
    assert [img["src"] for img in soup(book, "a").select("img")] == [
        "data:image/png;base64,AAAA",
        "../q.png",
    ]


def test_bad_notebooks_are_named(book):
    book.configure(asrun=SETTING)
    book.write("docs/broken.ipynb", "{")
    kernel = {"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}
    book.write("docs/r.ipynb", nbformat.writes(new_notebook(metadata=kernel)))
    book.write(
        "docs/deep.ipynb", notebook(new_code_cell("def f():\n    1 / 0"), new_code_cell("\nf()"))
    )
    log = book.fail()
    assert "docs/broken.ipynb:1: this is not a notebook that can be read" in log
    assert "docs/r.ipynb:1: its kernel is for R" in log
    assert "docs/deep.ipynb:cell 2, line 2: ZeroDivisionError" in log
    assert 'File "docs/deep.ipynb", cell 1, line 2, in f' in log
    book.page("r", "# Twin")
    assert "r.ipynb and r.md would be the same page" in book.fail()


def test_a_failure_to_read_is_not_remembered(book):
    book.configure(asrun=SETTING)
    book.write("docs/a.ipynb", notebook(new_code_cell("6 * 7")))
    broken = book.write("lib/jupytext.py", "raise ImportError('broken')")
    book.env["PYTHONPATH"] = str(broken.parent)
    assert "broken" in book.fail()
    broken.unlink()
    book.build()
    assert book.text("a").endswith("42")


def test_the_preview_follows_a_notebook_in_each_language(either_book):
    book = either_book
    book.configure(asrun=SETTING, plugins=I18N)
    book.write("docs/a.ipynb", notebook(new_code_cell("#| label: x\n6 * 7")))
    book.write("docs/a.zh.ipynb", notebook(new_markdown_cell("中文"), new_code_cell("#| label: x")))
    with book.serving() as server:
        book.edit("docs/a.ipynb", "6 * 7", "6 * 9")
        assert "中文" in server.shows("zh/a", "54")
        server.shows("fa/a", "54")
