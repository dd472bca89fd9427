"""What code prints and shows reaches the page whole, in order, and as text."""

import json
import posixpath
import re
import shutil
import textwrap

from bs4 import BeautifulSoup

from asrun import mermaid
from tests.plugin.harness import article, block, files_in, posix, section, soup

NASTY = """<b>x</b> | *y* `z` "q" 'r' [s](t) &lt; $5 $6 {python} #x; \\ </script>\nend"""


def test_every_way_to_print_arrives_in_order(forked_or_spawned):
    book = forked_or_spawned
    book.write("helper.py", "def say():\n    print('one')")
    code = """
        import helper, os, sys
        from asrun import show
        helper.say()
        print('two', 'three', sep='-')
        sys.stdout.write('four ')
        os.write(1, b'five ')
        show.table([['seven']], ['six'])
        print('八')
        print('aside', file=sys.stderr)
    """
    book.page("a", "# T\n\n" + block(code))
    assert "aside" in book.build().log
    assert book.text("a") == "T one two-three four five six seven 八"


def test_pages_are_isolated(forked_or_spawned):
    book = forked_or_spawned
    book.write("helper.py", "STATE = 'clean'")
    look = (
        "import os, random, sys, helper, numpy as np\n"
        "print(os.path.basename(os.getcwd()), helper.STATE, np.array([1 / 3]), 'X' in vars(np))\n"
        "print(random.random() == random.Random(0).random())\n"
    )
    meddle = "os.chdir('docs'); helper.STATE = np.X = 1; random.seed(0); np.set_printoptions(1)"
    for name in "abcd":
        book.page(name, "# T\n\n" + block(look + meddle))
    book.build()
    assert {book.text(name) for name in "abcd"} == {"T book clean [0.33333333] False False"}


def test_names_belong_to_one_page_and_one_session(book):
    book.page("a", block("x = 1", 'session="s"') + block("y = 1"))
    book.page("b", block("print(x)", 'session="s"'))
    book.page("c", block("x = 1", 'session="s"') + block("print(x)"))
    log = book.fail()
    assert "docs/b.md:2: NameError" in log
    assert "docs/c.md:6: NameError" in log


def test_a_value_is_taken_at_its_place_in_the_page(book):
    book.page(
        "a",
        "# T\n\n"
        + block("x = 1")
        + "- deep **`{python} x`**\n\n    "
        + block("x = 2").replace("\n", "\n    ")
        + "\nthen `{python} x`\n\n"
        + block("x = 3", 'session="other"')
        + '=== "Tab"\n\n    `{python} x`\n\n'
        + block("x *= 10")
        + "`{python} x:03d` `{python} {'k': 'v'}['k']!r` `{python} x / 80:.0%` `{python} x != 2`",
    )
    book.build()
    assert book.text("a") == "T deep 1 then 2 Tab 3 020 'v' 25% True"


def test_numpy_scalars_are_plain_digits(book):
    book.page(
        "a",
        block("import numpy as np\nfrom asrun import show\nx, n = np.float64(0.5), np.int64(7)")
        + "# Score `{python} x`\n\n## Of `{python} n`\n\n| a |\n|---|\n| `{python} n` |\n\n"
        + block("show.table([{'x': x, 'n': n}])"),
    )
    book.build()
    assert book.text("a") == "Score 0.5 Of 7 a 7 x n 0.5 7"
    assert '"title":"Of 7"' in book.read("site/search/search_index.json")
    assert 'id="of-7"' in book.html("a")


def test_data_stays_text_everywhere(book):
    book.write("data.txt", NASTY)
    code = """
        from asrun import show
        from matplotlib.figure import Figure
        text = open('data.txt').read()
        show.table([[text]], [text], caption=text)
        for _ in range(2):
            figure = Figure()
            figure.subplots().set_title(text)
            figure.axes[0].plot([1, 2], marker='o')
            show.figure(figure, alt=text, caption=text)
        show.flowchart({'end': text, 2: 'b'}, [('end', 2, text)], alt=text)
        show.download('data.txt', text, label=text)
        show.widget('<i></i>', {'text': text})
    """
    book.page("a", "# T\n\n" + block(code) + "Value: `{python} text`")
    book.build()
    page = soup(book, "a")
    assert not page.select("b, em, a[href=t]")
    assert page.select_one(".asrun-value").text == NASTY
    for cell in page.select("th, td, caption, figcaption"):
        assert cell.get_text("\n").strip() == NASTY
    assert page.svg["aria-label"] == NASTY
    assert set(NASTY.split("\n")) <= {text.text for text in page.select("svg text")}
    ids = [tag["id"] for tag in page.select("[id]")]
    assert len(ids) == len(set(ids)) > 4
    diagram = page.select_one("pre.mermaid").text
    label = re.search(r'n0\["(.*)"\]', diagram)[1].replace("<br>", "\n")
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == NASTY
    assert not mermaid.syntax_errors([diagram])
    assert book.read(f"site/a/{page.select_one('a[download]')['href']}") == NASTY
    assert json.loads(page.select_one(".asrun-widget script").text) == {"text": NASTY}


def test_examples_of_the_syntax_are_not_run(book):
    book.page(
        "a",
        "# T\n\n`` `{python} 1 / 0` `` and `{python}`\n\n"
        '````markdown title="An example"\n'
        "`{claim} False`\n\n" + block("1 / 0") + "````\n\n"
        "Indented:\n\n    `{python} 1 / 0`\n\n" + block("print('`{python} 1 / 0`')"),
    )
    book.build()
    assert book.text("a").count("{python} 1 / 0") == 3


def test_printed_headings_join_the_contents_with_unique_anchors(book):
    fence = block("print('`' * 3 + 'python\\n# a comment\\n' + '`' * 3)")
    book.page("a", "# T\n\n" + fence + block("for _ in range(50): print('## Same\\n')") * 2)
    book.build()
    ids = [heading["id"] for heading in soup(book, "a").select("h2")]
    assert len(set(ids)) == 100
    contents = BeautifulSoup(book.html("a"), "html.parser").select(".md-sidebar--secondary a")
    assert [link["href"] for link in contents] == [f"#{id_}" for id_ in ids]


def test_two_cold_builds_give_the_same_bytes(book):
    code = """
        from asrun import show
        from matplotlib.figure import Figure
        figure = Figure()
        figure.subplots().scatter([1, 2], [3, 4])
        show.figure(figure, 'dots')
        print({'a', 'b', 'c', 'd', 'e', 'f'})
    """
    book.page(
        "a",
        block(code, 'source="tabbed-left"') + block("print('<p>', 1)", 'html="1" source="above"'),
    )
    book.build()
    first = files_in(book.root / "site")
    shutil.rmtree(book.root / ".cache")
    book.build()
    assert files_in(book.root / "site") == first


@posix
def test_a_markdown_exec_site_looks_the_same_with_asrun(book):
    book.write("sub/here.txt", "in sub")
    sources = ("above", "below", "block", "tabbed-left", "tabbed-right", "console")
    session = ">>> x = 2\n>>> for n in range(x):\n...     print(n)\nignored\n>>> x + 1"
    book.page(
        "a",
        "# T\n\n"
        + "".join(block("print('**hi**')", f'source="{source}"') for source in sources)
        + block("print('a: 1')", 'result="yaml" title="T" source="above" linenums="1"', "py")
        + block("print('<i>raw</i>')", 'html="on"')
        + block("print('<i>raw</i>')", 'html="on" source="tabbed-left" tabs="In|Out"')
        + block("print('## One')", 'id="first"')
        + block("print('## Two')", 'idprefix="" updatetoc="no"')
        + block("x = 1  # markdown-exec: hide\nprint(x)", 'source="above" session="s"')
        + block("print(x + 1, __name__ == '__main__')", 'session="s"')
        + block("print(open('here.txt').read())", 'workdir="sub"')
        + block("import shutil; print(shutil.get_terminal_size().columns)", 'width="33"')
        + block("import os; print(os.environ['MKDOCS_CONFIG_DIR'][-4:])")
        + block(session, 'source="console"', "pycon")
        + block(session, 'interactive="on"', "pycon")
        + block("echo shell; exit 2", 'returncode="2" source="above"', "bash")
        + block("$ echo console", 'source="console"', "console")
        + '````md exec="on" source="above"\n' + block("print('nested')") + "````\n\n"
        + block("print('`' * 3 + 'python exec=\"on\"\\nprint(6 * 7)\\n' + '`' * 3)")
        + "```tree\nroot\n    leaf\n```\n",
    )  # fmt: skip

    def page():
        book.build()
        return re.sub(r"exec-\d+-", "exec-", article(book.html("a")))

    with_asrun = page()
    book.edit("mkdocs.yml", ", asrun", "")
    assert with_asrun == page()
    assert "in sub" in with_asrun


def test_a_blogs_excerpts_show_their_posts_results(book):
    book.configure(plugins=", blog")
    code = block("open('runs.txt', 'a').write('x'); x = 6") + block("print(x * 7)")
    post = (
        f"---\ndate: 2020-01-01\n---\n# Post\n\n{code}And `{{python}} x`.\n\n<!-- more -->\n\nRest."
    )
    book.page("blog/posts/one", post)
    book.build()
    assert "42 And 6." in book.text("blog/2020/01/01/post")
    assert re.search(r"<p>42</p>\s*<p>And <span class=.asrun-value.>6", book.html("blog"))
    assert book.read("runs.txt") == "x"


def test_a_footnote_is_evaluated_where_it_is_referred_to(book):
    book.page("a", block("x = 5") + "See[^n].\n\n[^n]: Note `{python} x`\n\n" + block("x = 6"))
    book.build()
    assert "Note 5" in book.text("a")


def test_a_fence_in_a_comment_is_not_run(book):
    book.page("a", block("x = 1") + "<!--\n" + block("x = 99") + "-->\n\nIt is `{python} x`.")
    book.build()
    assert book.text("a").endswith("It is 1.")


def test_a_pages_functions_reach_other_processes(book):
    code = """
        import joblib, pickle, warnings
        class Kept: pass
        def square(x): return x * x
        print(joblib.Parallel(2)(map(joblib.delayed(square), range(3))))
        print(type(pickle.loads(pickle.dumps(Kept()))) is Kept)
        warnings.warn('mind this')
    """
    book.page("a", block(code))
    assert "docs/a.md:7: UserWarning: mind this" in book.build().log
    assert book.text("a").endswith("[0, 1, 4] True")


def test_an_included_script_gives_what_it_gives_alone(book):
    script = '\ufeffrows = """a\tb\n\tc""".splitlines()\n'
    script += 'if rows:\n\tprint([row.split("\t") for row in rows])\n'
    book.write("script.py", script)
    fence = block('--8<-- "script.py"', 'result="text"')
    book.page("a", "# T\n\n" + fence + "!!! note\n\n" + textwrap.indent(fence, "    "))
    book.build()
    assert book.text("a") == "T [['a', 'b'], ['', 'c']] Note [['a', 'b'], ['', 'c']]"


def test_materials_previews(book):
    book.edit(
        "mkdocs.yml",
        "- admonition",
        "- material.extensions.preview: {targets: {include: [index.md]}}",
    )
    book.page("a", "[home](index.md)\n\n" + block("print('**printed**')"))
    book.build()
    assert soup(book, "a").select_one("a[data-preview]").text == "home"
    assert soup(book, "a").strong.text == "printed"


def test_links_and_downloads_in_a_blogs_excerpts(book):
    book.configure(plugins=", blog")
    book.page("target", section(""))
    for name in ("one", "two"):
        code = block(f"from asrun import show; show.download('x.txt', {name!r})")
        post = f"# {name}\n\n[go](section:S-1)\n\n{code}<!-- more -->\n\nRest."
        book.page(f"blog/posts/{name}", f"---\ndate: 2020-01-01\n---\n{post}")
    book.build()
    for view in ("blog", "blog/archive/2020"):
        page = BeautifulSoup(book.html(view), "html.parser")
        links = {posixpath.normpath(f"{view}/{a['href']}") for a in page.find_all("a", string="go")}
        assert links == {"target"}
        files = [book.read(f"site/{view}/{a['href']}") for a in page.select("a[download]")]
        assert sorted(files) == ["one", "two"]


def test_the_log_holds_nothing_of_mermaid2s_internals(book):
    book.configure(plugins=", {mermaid2: {javascript: vendor/mermaid.min.js}}")
    book.page("a", "```mermaid\nflowchart TD\n  a --> b\n```")
    assert "MERMAID2" not in book.build().log
    assert "mermaid.min.js" in book.html("a")
