"""After any sequence of edits, the warm site is what a cold build with no shortcut gives."""

import random
import re
import shutil

import pytest

from tests.plugin.harness import I18N, Book, block, files_in, until


class Author:
    """Holds a small book in memory, edits it at random and writes what changed."""

    def __init__(self, book, seed, languages, shortcuts="true"):
        self.asrun = f"{{asrun: {{shortcuts: {shortcuts}}}}}"
        self.book, self.random, self.languages = book, random.Random(seed), languages
        self.pages = {name: self.new_page(f"S-{n}") for n, name in enumerate(["a", "b", "sub/c"])}
        self.files = {
            "data/x.csv": "1",
            "outer.py": "from inner import WORD",
            "inner.py": "WORD = 1",
            "part.md": "Included.",
            "theme/main.html": '{% extends "base.html" %}',
        }
        self.settings = {"nav": False, "more": "", "features": ""}
        self.written = {}
        self.save()

    def word(self):
        return f"w{self.random.randrange(10**6)}"

    def new_page(self, id_):
        words = {part: self.word() for part in ("title", "prose", "anchor", "code")}
        return words | {"id": id_, "link": "#" + words["anchor"], "meta": ""}

    def edit(self, kind):
        name = self.random.choice(sorted(self.pages))
        page, word = self.pages[name], self.word()
        if kind in ("title", "prose", "anchor", "code"):
            page[kind] = word
        elif kind == "link":
            other = self.random.choice(sorted(self.pages))
            up = "../" * name.count("/")
            page["link"] = f"{up}{other}.md#{self.pages[other]['anchor']}"
        elif kind == "meta":
            page["meta"] = self.random.choice(
                [f"title: {word}", "status: new", "search: {boost: 2}"]
            )
        elif kind == "rename":
            self.pages[self.random.choice(["", "sub/"]) + word] = self.pages.pop(name)
        elif kind == "add":
            self.pages[word] = self.new_page(f"S-{word[1:]}")
        elif kind == "delete" and page["id"] != "S-0":
            del self.pages[name]
        elif kind == "nav":
            self.settings["nav"] = self.random.sample(sorted(self.pages), len(self.pages))
        elif kind == "config":
            more = [f"copyright: {word}", "use_directory_urls: false", f"extra_css: [{word}.css]"]
            self.settings["more"] = self.random.choice(more)
            self.settings["features"] = self.random.choice(["", "navigation.footer"])
        elif kind == "theme":
            shown = self.random.choice(
                [word, "{% for f in pages %}{{ f.page.content | length }} {% endfor %}"]
            )
            body = f"{{% block announce %}}{shown}{{% endblock %}}"
            self.files["theme/main.html"] = '{% extends "base.html" %}' + body
        elif kind == "delete data":
            self.files.pop(self.random.choice(["data/y.csv", "docs/style.css"]), None)
        elif kind in FILE_EDITS:
            file, text = FILE_EDITS[kind]
            self.files[file] = text.format(word)
        self.save()

    def save(self):
        files = dict(self.files)
        for name, page in self.pages.items():
            files[f"docs/{name}.md"] = PAGE.format(**page)
            if self.languages and page["id"] == "S-0":
                files[f"docs/{name}.zh.md"] = re.sub(
                    '(?s)(id="shared"\n).*?```', r"\1```", PAGE.format(**page | {"prose": "中文"})
                )
        for name in self.written.keys() - files.keys():
            (self.book.root / name).unlink()
        for name, text in files.items() - self.written.items():
            self.book.write(name, text)
        self.written = files
        listed = [f"{name}.md" for name in self.settings["nav"] or () if name in self.pages]
        nav = f"\nnav: [index.md, {{Part: [{', '.join(listed)}]}}]" if listed else ""
        config = {
            "asrun": self.asrun,
            "plugins": MERMAID + I18N if self.languages else MERMAID,
            "theme": f", custom_dir: theme, features: [{self.settings['features']}]",
            "more": self.settings["more"] + nav,
        }
        if config != getattr(self, "config", None):
            self.book.configure(**config)
        self.config = config


MERMAID = ", {mermaid2: {javascript: vendor/mermaid.min.js}}"
PAGE = (
    "---\nsection: {id}\nversion: v2020.01.01\n{meta}\n---\n# {title}\n\n{prose}\n\n## {anchor}\n\n"
    '[link]({link}) [first](section:S-0)\n\n--8<-- "part.md"\n\n'
    + block(
        """
        import os, outer
        from asrun import show
        print('## Printed {code}', outer.WORD, sorted(os.listdir('data')))
        show.flowchart({{1: outer.WORD}}, [])
        show.download('{code}.csv', open('data/x.csv').read())
        """,
        'id="shared"',
    )
    + block("print('A[^1] {code}\\n\\n[^1]: note')", 'source="tabbed-left"')
    + block("print('[printed](section:S-0)')")
    + block("print('--8<-- ' + repr('part.md'))")
    + "It is `{{python}} open('data/x.csv').read()`.\n"
)
FILE_EDITS = {
    "data": ("data/x.csv", "{}"),
    "new data": ("data/y.csv", "{}"),
    "module": ("inner.py", "WORD = '{}'"),
    "include": ("part.md", "Included {}."),
    "static": ("docs/style.css", "/* {} */"),
}
KINDS = [
    *("prose", "title", "anchor", "link", "meta", "code", "rename", "add", "delete"),
    *("nav", "config", "theme", "delete data", *FILE_EDITS),
]


def edits(seed):
    """Every kind once, in random order, with a prose edit now and then to lean on reuse."""
    return random.Random(seed).sample(KINDS + ["prose"] * 2, len(KINDS) + 2)


def cold_build(book, site_url=""):
    copy = Book(book.root.with_name("cold"), book.tool)
    shutil.rmtree(copy.root, ignore_errors=True)
    shutil.copytree(book.root, copy.root, ignore=shutil.ignore_patterns(".cache", "site"))
    copy.write("mkdocs.yml", copy.read("mkdocs.yml").replace("shortcuts: true", "shortcuts: false"))
    if site_url:
        copy.write("mkdocs.yml", f"{copy.read('mkdocs.yml')}\nsite_url: {site_url}")
    outcome = copy.run(copy.tool, "build")
    assert outcome.code == 0, outcome.log
    return files_in(copy.root / "site"), link_messages(outcome.log)


def link_messages(log):
    return sorted(line for line in log.splitlines() if "contains a link" in line)


@pytest.mark.parametrize(
    ("seed", "tool", "languages"), [(1, "properdocs", False), (3, "mkdocs", True)]
)
def test_built(tmp_path, seed, tool, languages):
    book = Book(tmp_path / "book", tool).begin()
    author = Author(book, seed, languages)
    book.build()
    for kind in edits(seed):
        author.edit(kind)
        log = book.run(tool, "build").log
        assert (files_in(book.root / "site"), link_messages(log)) == cold_build(book), kind


@pytest.mark.parametrize(
    ("seed", "tool", "languages", "shortcuts"),
    [(2, "properdocs", False, "true"), (3, "mkdocs", True, "true"), (4, "mkdocs", False, "false")],
)
def test_served(tmp_path, seed, tool, languages, shortcuts):
    book = Book(tmp_path / "book", tool).begin()
    book.env["TMPDIR"] = str(tmp_path)
    author = Author(book, seed + 10, languages, shortcuts)
    with book.serving() as server:
        (served,) = tmp_path.glob("*docs_*")
        for kind in edits(seed + 10):
            author.edit(kind)
            cold, _ = cold_build(book, server.url)
            assert "search/search_index.json" in cold

            def differing(cold=cold):
                server.get("")  # Waits for a build that is under way.
                try:
                    warm = files_in(served)
                except FileNotFoundError:
                    return ["rebuilding"]
                return sorted(name for name in cold | warm if cold.get(name) != warm.get(name))

            try:
                until(lambda: not differing(), seconds=20)
            except AssertionError:
                pytest.fail(f"after {kind}, these differ: {differing()}")


UNPATCHED = """
def on_post_page(output, page, config):
    from mkdocs import utils
    from mkdocs.commands import build
    owners = [build, utils, type(page), type(page.file), type(config.theme)]
    values = [value for owner in owners for value in vars(owner).values()]
    codes = [getattr(getattr(value, 'fget', value), '__code__', None) for value in values]
    print('patches:', sum(code.co_filename.endswith('patches.py') for code in codes if code))
"""


def test_with_shortcuts_off_nothing_is_patched(either_book):
    book = either_book
    book.write("hook.py", UNPATCHED)
    for shortcuts in ("true", "false"):
        book.configure(asrun=f"{{asrun: {{shortcuts: {shortcuts}}}}}", more="hooks: [hook.py]")
        assert ("patches: 0" in book.build().log) == (shortcuts == "false")


def test_an_unknown_plugin_or_extension_is_never_skipped(either_book):
    book = either_book
    book.write(
        "hook.py",
        "def on_page_markdown(markdown, **_):\n"
        "    return markdown.replace('SOURCE', open('word.txt').read())\n"
        "def on_post_page(output, **_):\n"
        "    return output.replace('LATE', open('word.txt').read())\n",
    )
    book.page("a", block("open('runs.txt', 'a').write('SOURCE '); print('SOURCE')"))
    book.page("b", "LATE")
    book.page("index", "![](dot.png)")
    book.configure(more="hooks: [hook.py]")
    book.edit("mkdocs.yml", "  - admonition", "  - pymdownx.b64: {base_path: docs}")
    for word, encoded in [("one", "b25l"), ("two", "dHdv")]:
        book.write("word.txt", word)
        book.write("docs/dot.png", word)
        book.build()
        assert book.text("a").endswith(word)
        assert book.text("b").endswith(word)
        assert f"base64,{encoded}" in book.html("index")
    assert book.read("runs.txt") == "one two "


def test_a_warning_comes_again_on_every_build(book):
    book.page("a", "[gone](gone.md)")
    for _ in range(2):
        assert book.run("mkdocs", "build", "-q").code == 0
        assert "gone.md" in book.run("mkdocs", "build", "--strict").log
