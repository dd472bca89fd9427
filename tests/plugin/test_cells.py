"""Cells behave as in Jupyter, and what they show is on the page, in order and as text."""

import re

import pytest

from tests.plugin.harness import I18N, block, cell, files_in, posix, section, soup

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"


def kinds(book, name="a"):
    """The page's listings and outputs, in order."""
    found = soup(book, name).select(
        ".highlight, .asrun-printed, .asrun-figure, .asrun-html, .asrun-formula, .asrun-plotly"
    )
    return [tag["class"][0].removeprefix("asrun-") for tag in found]


def printed(book, name="a"):
    return [tag.text for tag in soup(book, name).select(".asrun-printed")]


def test_a_cell_shows_its_source_its_text_its_value_and_its_figures(forked_or_spawned):
    book = forked_or_spawned
    first = "print('**not** <b>Markdown</b>', __name__)\ndisplay([x])\nx + 1"
    text = (
        block("x = 41")
        + cell(first)
        + cell(PLOT)
        + cell("x;")
        + block("print(__name__ == '__main__')")
    )
    book.page("a", text + "It is `{python} x`.")
    book.build()
    assert kinds(book) == ["highlight", *["printed"] * 3, "highlight", "figure", "highlight"]
    assert printed(book) == ["**not** <b>Markdown</b> __main__", "[41]", "42"]
    assert book.text("a").endswith("False It is 41.")
    assert book.ran() == {}


def test_show_and_display_work_in_an_exec_fence_but_its_last_value_is_not_shown(book):
    code = f"{PLOT}\nplt.show()\nplt.plot([2, 1])[0].figure.show()\ndisplay('shown')\n'not shown'"
    book.page("a", block(code))
    book.page("b", block("from IPython.display import HTML, display\ndisplay(HTML('<i>b</i>'))"))
    book.build()
    assert kinds(book) == ["figure", "figure", "printed"]
    assert soup(book, "b").i.text == "b"


@pytest.mark.parametrize("extension", ["pymdownx.extra", "extra"])
def test_an_extension_with_fences_of_its_own_takes_no_cell(book, extension):
    book.edit("mkdocs.yml", "plugins:", f"  - {extension}\nplugins:")
    book.page("a", cell("len('a\tb')") + block("print(6 * 7)"))
    book.build()
    assert book.text("a").endswith("3 42")


def test_options(book):
    warn = "import warnings; warnings.warn('mind this')"
    book.page(
        "a",
        cell("#| echo: false\n'one'")
        + cell("#| eval: false\n1 / 0")
        + cell("#| output: false\nprint('hidden'); x = 2")
        + cell("#| include: false\nprint('hidden'); x += 1")
        + cell("#| echo: false\n#| error: true\nprint(x)\n{}['key']")
        + cell(f"#| echo: false\n{warn}")
        + cell(f"#| echo: false\n#| warning: false\n{warn.replace('this', 'that')}")
        + cell("#| echo: false\n#| output: asis\nprint('**bold**')"),
    )
    assert "mind that" in book.build().log
    assert printed(book) == ["'one'", "3", "KeyError: 'key'", "UserWarning: mind this"]
    assert kinds(book).count("highlight") == 2
    assert soup(book, "a").strong.text == "bold"
    assert "#|" not in book.text("a")


def test_faults_are_located(book):
    faults = {
        "raises": ("#| echo: false\n\nx = 1\nx.nope", "5: AttributeError"),
        "syntax": ("x = 1\nx = = 2", "3: SyntaxError"),
        "unknown": (
            "#| ecko: false\n1",
            "1: `ecko:` is not an option of a cell; did you mean `echo:`?",
        ),
        "switch": ("#| echo: maybe\n1", "1: `echo:` must be true or false"),
        "yaml": ("#| fig-cap: a: b\n1", "1: the cell's options are not valid YAML"),
        "calm": ("#| error: true\n1", "3: the cell has `error: true`, but raised nothing"),
        "magic": ("%nope", "2: UsageError"),
        "exit": ("raise SystemExit", "2: SystemExit"),
        "repr": ("class A:\n    def _repr_html_(self): 1 / 0\nA()", "3: ZeroDivisionError"),
        "empty": (
            "#| label: fig-a\nx = 1",
            "3: ValueError: the cell has a number or a caption, but",
        ),
    }
    for name, (code, _) in faults.items():
        book.page(name, cell(code))
    book.page("unclosed", "Text.\n\n```{python}\n1\n")
    book.page("knitr", "```{python, echo=FALSE}\n1\n```\n")
    book.page("reference", "Text.\n\nSee @fig-nope.")
    book.page("twice", cell("#| label: tbl-a\n1") + cell("#| label: tbl-a\n2"))
    log = book.fail()
    for name, (_, message) in faults.items():
        assert f"docs/{name}.md:{message}" in log
    assert "docs/reference.md:3: no cell on this page has the label fig-nope" in log
    assert "docs/unclosed.md:3: {python} is not run" in log
    assert "docs/knitr.md:1: echo is not an option here" in log
    assert "docs/twice.md:8: another cell has the label tbl-a" in log
    assert "interactiveshell" not in log


@posix
def test_magics_await_pools_and_progress_bars(book):
    pool = (
        "import multiprocessing as mp\ndef square(x): return x * x\n"
        "with mp.get_context('spawn').Pool(1) as pool: print(pool.map(square, [2, 3]))"
    )
    codes = [
        "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n!echo shell >&2",
        "%%bash\necho script",
        "object()",
        "%%writefile made.txt\ntext",
        "import asyncio\nawait asyncio.sleep(0, 'awaited')",
        "for n in range(3): print(f'\\r\\x1b[32m{n}/2\\x1b[0m', end='')",
        "from IPython.display import clear_output\nprint('old'); clear_output(); print('new')",
        pool,
    ]
    book.page("a", "".join(map(cell, codes)))
    book.build()
    assert printed(book) == [
        "shell",
        "script",
        "<object>",
        "Writing made.txt",
        "'awaited'",
        "2/2",
        "new",
        "[4, 9]",
    ]


DATA = "import pandas as pd\nk = int(open('k.txt').read())\n"
DATA += (
    "frame = pd.DataFrame({'x': [1, 2, 3, 5], 'y': [2, k, 4, 9], 'w': list('aab') + ['<b>c']})\n"
)
LIBRARIES = {
    "frame": ("frame", "html"),
    "address": (
        "import matplotlib.pyplot as plt\nplt.plot(frame.y); plt.close()\nprint(object(), k)",
        "printed",
    ),
    "series": ("frame.y", "printed"),
    "styler": ("frame.style.highlight_max(subset=['y'])", "html"),
    "polars": ("import polars as pl\npl.DataFrame(frame.to_dict('list'))", "html"),
    "seaborn": (
        "import seaborn as sns\nsns.set_theme()\nsns.scatterplot(frame, x='x', y='y');",
        "figure",
    ),
    "sympy": ("import sympy\nsympy.sqrt(sympy.Symbol('x') + k)", "formula"),
    "pillow": ("from PIL import Image\nImage.new('L', (4, 4), k)", "figure"),
    "sklearn": ("from sklearn.svm import SVC\nSVC(C=k + 1)", "html"),
    "plotly": ("import plotly.express as px\npx.line(frame, x='x', y='y').show()", "plotly"),
    "statsmodels": (
        "import statsmodels.formula.api as smf, warnings\nwarnings.simplefilter('ignore')\n"
        "smf.ols('y ~ x', frame).fit().summary()",
        "html",
    ),
}


def test_each_library_shows_and_has_a_steady_record_that_sees_its_data(book):
    for number, (name, (code, _)) in enumerate(LIBRARIES.items()):
        book.page(name, section(cell(DATA + code), f"S-{number}"))
    html = (
        "import plotly.express as px\nprint(px.line(frame, y='y').to_html(include_plotlyjs=False))"
    )
    printing = f"{html}\nprint(frame.style.to_html())\n{LIBRARIES['statsmodels'][0]}"
    book.page(
        "printing",
        section(
            block(DATA + printing.replace("smf.ols", "print(smf.ols") + ")", 'html="on"'), "T-1"
        ),
    )
    book.write("k.txt", "1")
    book.asrun("accept")
    book.asrun("check")
    book.build()
    for name, (_, kind) in LIBRARIES.items():
        assert kinds(book, name) == ["highlight", kind], name
        assert not soup(book, name).select("td b")
    assert (book.root / "site/plotly/index_files/plotly.min.js").is_file()
    book.write("k.txt", "3")
    log = book.asrun("check", code=1)
    assert set(re.findall(r"docs/(\w+).md:\d+: \S+ differs", log)) == {*LIBRARIES, "printing"}


def test_what_a_page_cannot_show_is_told(book):
    book.page(
        "a",
        cell("from IPython.display import HTML, Javascript\nJavascript('1')")
        + cell("HTML('<script src=\"https://cdn.invalid/x.js\"></script>')"),
    )
    log = book.build().log
    assert "a page cannot show application/javascript" in log
    assert "an output needs the network, for https://cdn.invalid" in log


def test_figures_and_tables_are_numbered_in_the_pages_language(book):
    book.configure(plugins=I18N)
    prose = "@fig-two, @tbl-t, @fig-one. `@fig-code` me@fig-mail.org\n\n"
    one = "#| label: fig-one\n#| fig-cap: For $x^`{python} 1 + 1`$ *so*\n#| fig-alt: A line\n"
    one += f"print('said')\n{PLOT}"
    table = "#| label: tbl-t\n#| tbl-cap: Rows\nfrom asrun import show\nshow.table([[1]], ['n'])"
    book.page("a", prose + cell(one) + cell(table) + cell(f"#| label: fig-two\n{PLOT}"))
    shared = ["#| label: fig-one\n#| fig-cap: 曲线", "#| label: tbl-t", "#| label: fig-two"]
    book.page("a.zh", "见@fig-two。\n\n" + "".join(map(cell, shared)))
    book.build()
    page = soup(book, "a")
    assert "Figure 2, Table 1, Figure 1. @fig-code me@fig-mail.org" in book.text("a")
    assert page.select_one("#fig-one svg")["aria-label"] == "A line"
    assert page.select_one("#fig-one figcaption msup").text == "x2" and page.select_one(
        "#tbl-t table"
    )
    assert not page.select("#fig-one .asrun-printed")
    captions = [tag.text for tag in soup(book, "zh/a").select("figcaption")]
    assert captions == ["图 1：曲线", "表 1：Rows", "图 2"]
    assert "见图 2。" in book.text("zh/a")
    book.asrun("check")


def test_a_caption_edit_runs_nothing_and_the_plain_path_agrees(book):
    book.page(
        "a", "See @fig-a.\n\n" + cell(f"#| label: fig-a\n#| fig-cap: One\n{PLOT}") + cell("1")
    )
    book.build()
    book.edit("docs/a.md", "One", "Two\n#| echo: false")
    assert book.ran() == {}
    book.build()
    warm = files_in(book.root / "site")
    book.configure(asrun="{asrun: {shortcuts: false}}")
    book.build()
    assert files_in(book.root / "site") == warm
    assert "Figure 1: Two" in book.text("a")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_typed_outputs_are_placed_checked_and_rewritten(book, ending):
    book.write("n.txt", "12")
    code = "n = open('n.txt').read()\nprint(n)"
    text = (
        f"# T\n\n{cell(code)}It prints:\n\n!!! note\n\n    ```{{output}}\n    12\n    ```\n\n"
        + block("print(n * 2)", 'source="above" result="text"')
        + "Then:\n\n```{output}\n```\n\n"
        + block(">>> len(n)\n2\n>>> print(n)\n12", 'source="above"', "pycon")
    ).replace("\n", ending)
    page = book.page("a", text)
    book.asrun("check")
    book.write("n.txt", "3\n```")
    book.build()
    assert "It prints: Note 3 ``` print(n * 2) Then: 3 ```3 ```" in book.text("a")
    log = book.asrun("check", code=1)
    assert "docs/a.md:12: the typed output is not what the code gives" in log
    assert "- 12\n    + 3\n    + ```" in log
    assert "docs/a.md:25: the typed output" in log
    book.asrun("accept")
    book.asrun("check")
    book.write("n.txt", "12")
    book.asrun("accept")
    assert page.read_bytes().decode().replace("````", "```") == text


def test_an_output_fence_needs_a_block(book):
    book.page("a", cell("1") + "```{output}\n```\n\n```{output}\n```\n")
    assert "docs/a.md:8: this `{output}` has no block of its own before it" in book.fail()
