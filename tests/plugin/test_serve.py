"""`mkdocs serve` follows whatever pages read, and lives through their failures."""

import re
import sqlite3
import time
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.plugin.harness import I18N, block, forks, posix, until


def test_it_watches_what_pages_read(either_book):
    book = either_book
    files = {"data/x.csv": "csv 1", "lib/helper.py": "WORD = 'module 1'", "part.md": "include 1"}
    files["../outside.txt"] = "outside 1"
    for name, text in files.items():
        book.write(name, text)
    code = (
        "import os, lib.helper\n"
        "print(open('data/x.csv').read(), lib.helper.WORD, open('../outside.txt').read())\n"
        "print('found', os.path.exists('later/new.txt'))"
    )
    book.page("a", block(code) + '--8<-- "part.md"')
    book.page("b", block("print('bystander')"))
    with book.serving("-v") as server:
        for name, text in files.items():
            book.write(name, text.replace("1", "2"))
            server.shows("a", text.removeprefix("WORD = ").strip("'").replace("1", "2"))
        book.write("later/new.txt", "")
        server.shows("a", "found True")
        assert server.log.count("asrun: running docs/b.md") == 1
    assert book.processes() == []


@pytest.mark.parametrize("options", [[], ["--clean"]])
@posix
def test_it_watches_the_project_for_a_page_whose_reads_are_unseen(book, options):
    book.write("data/x.csv", "one")
    book.page("a", block("import os; os.system('cat data/x.csv')"))
    with book.serving(*options) as server:
        book.write("data/x.csv", "two")
        server.shows("a", "two")


def test_errors_show_in_the_page_and_a_fix_clears_them(book):
    book.configure(plugins=I18N)
    book.page("a", block("1 / 0"))
    with book.serving("--strict") as server:
        assert 'File "docs/a.md", line 2' in server.shows("a", "docs/a.md:2: ZeroDivisionError")
        for page, error in [
            (block("x = 1") + block("print(x)"), "1"),
            (block("pass") + block("print(x)"), "docs/a.md:6: NameError"),
            (block("import os; os._exit(0)"), "crashed or exited"),
            (block("input()"), "EOFError"),
            ("---\ntimeout: 0.5\n---\n" + block("while True: pass"), "limit of 0.5 s"),
            ("So `{claim} 1 > 2`", "false claim"),
            ('--8<-- "gone.md"', "SnippetMissingError"),
        ]:
            book.page("a", page)
            server.shows("a", error)
            server.shows("zh/a", error)
        book.write("gone.md", block("print(open('x.csv').read())"))
        server.shows("a", "FileNotFoundError")
        book.write("x.csv", "mended")
        assert "Error" not in server.shows("a", "mended")


def test_it_recovers_from_a_broken_configuration(book):
    book.page("a", "one")
    with book.serving() as server:
        book.write("mkdocs.yml", "site_name: [")
        until(lambda: "error happened during the rebuild" in server.log)
        with pytest.raises(HTTPError) as failure:
            urlopen(server.url + "a/")
        assert re.search(
            rb"(?s)error parsing the configuration file.*livereload\(", failure.value.read()
        )
        book.configure()
        book.page("a", "two")
        server.shows("a", "two")
        assert b"asrun-error" not in server.get("a/")


def test_a_page_that_writes_does_not_loop(book):
    code = """
        import random
        for name in ('out.txt', 'docs/out.txt'):
            open(name, 'w').write(str(random.random()))
    """
    book.page("a", "---\ncache: false\n---\n" + block(code))
    with book.serving() as server:
        (book.root / "out.txt").unlink()
        until((book.root / "out.txt").exists)
        time.sleep(2)  # A loop would show as further builds.
        assert server.builds == 2


SLOW = """
    import random, time
    import numpy as np
    random.seed(1); np.random.seed(1)
    items, began = [open('data.csv').read()], time.time_ns()
    time.sleep(0.7)
"""
LATER = "items.append({}); print(items, random.randrange(1000), np.random.randint(1000))"


def began(text):
    return text.rpartition("began ")[2]


@forks
def test_an_edit_below_a_slow_block_resumes_from_it(book):
    book.write("data.csv", "one")
    book.page("a", block(SLOW) + block(LATER.format(1)) + "began `{python} began`")
    with book.serving() as server:
        first = server.text("a")
        # The draws are those of a run from the top with these seeds.
        assert "['one', 1] 137 37" in first
        book.edit("docs/a.md", "append(1)", "append(2)")
        assert began(server.shows("a", "['one', 2] 137 37")) == began(first)
        book.edit("docs/a.md", "began `", "`{python} len(items)` items, began `")
        assert began(server.shows("a", "2 items")) == began(first)
        book.write("data.csv", "two")
        assert began(server.shows("a", "['two', 2] 137 37")) != began(first)
    assert book.processes() == []


@forks
def test_a_page_that_holds_a_file_open_runs_from_the_top(book):
    book.write("data.csv", "abc")
    slow = "import time; file = open('data.csv', 'rb', 0); time.sleep(0.7)"
    book.page("a", block(slow) + block("print('first', file.read(1))"))
    with book.serving() as server:
        book.edit("docs/a.md", "first", "again")
        assert "again b'a'" in server.shows("a", "again")


def test_dirty_builds_are_not_stale(book):
    book.page("a", block("print(open('data.csv').read())"))
    for word in ("one", "two"):
        book.write("data.csv", word)
        assert book.run("mkdocs", "build", "--dirty").code == 0
        assert book.text("a").endswith(word)


@posix
def test_a_save_during_a_run_with_unseen_reads_is_not_lost(book):
    book.write("data.csv", "one")
    code = "import os, time; os.system('cat data.csv; date +%N > stamp'); time.sleep(1)"
    book.page("a", block(code))
    with book.serving() as server:
        until(lambda: server.log.count("Reloading browsers") == 2)  # Its looks at `stamp`.
        stamp = book.read("stamp")
        book.write("data.csv", "two")
        until(lambda: book.read("stamp") != stamp)
        book.write("data.csv", "three")
        server.shows("a", "three")
        builds = server.builds
        book.write("serve.log", "A log is no reason to build.")
        time.sleep(2.5)
        assert server.builds == builds


@posix
def test_the_last_of_many_saves_during_runs_is_served(book, tmp_path):
    book.write("data.csv", "v0")
    runs = tmp_path / ".runs"
    book.page("a", block(f"cat data.csv; echo >> {runs}; sleep 0.5 # first", language="sh"))
    with book.serving() as server:
        count = len(runs.read_text())
        book.edit("docs/a.md", "first", "second")
        for number in range(1, 6):
            until(lambda number=number: len(runs.read_text()) >= count + number)
            book.write("data.csv", f"v{number}")
        server.shows("a", "v5")


@posix
def test_it_watches_a_database_or_a_programs_input_outside_the_project(book):
    def save(number):
        book.write("../elsewhere/x.txt", f"text {number}")
        with closing(sqlite3.connect(book.root / "../x.db")) as database:
            database.execute(f"pragma user_version = {number}")

    save(1)
    query = "import pathlib, sqlite3; db = sqlite3.connect(pathlib.Path.cwd().parent / 'x.db')"
    book.page("a", block(f"{query}\nprint('row', *db.execute('pragma user_version').fetchone())"))
    with book.serving() as server:
        save(2)
        server.shows("a", "row 2")
        book.page("a", block("cat ../elsewhere/x.txt", language="sh"))
        server.shows("a", "text 2")
        book.write("../elsewhere/x.txt", "text 3")
        server.shows("a", "text 3")


@pytest.mark.parametrize("where", ["docs/a.md", "part.py", "helper.py"])
def test_a_save_cancels_the_run_that_it_outdates(book, where):
    loop = "import time\nwhile 'spin' == 'rest':\n    open('.spinning', 'w'); time.sleep(0.01)\n"
    book.write("part.py", loop), book.write("helper.py", loop)
    code = f'{loop}--8<-- "part.py"\nimport helper\nprint("done")'
    book.page("a", "---\ntimeout: 600\n---\n" + block(code))
    with book.serving() as server:
        book.edit(where, "'rest'", "'spin'")
        until((book.root / ".spinning").exists)
        book.edit(where, "== 'spin'", "== 'mended'")
        assert server.shows("a", "done").endswith("done")
        assert "ERROR" not in server.log


def test_a_prose_edit_cancels_nothing(book):
    book.page("a", "Before.\n\n" + block("x = 1"))
    with book.serving("-v") as server:
        book.edit("docs/a.md", "x = 1", "import time; open('.runs', 'w'); time.sleep(2)")
        until((book.root / ".runs").exists)
        book.edit("docs/a.md", "Before", "After")
        server.shows("a", "After")
        assert server.log.count("asrun: running") == 2


def test_a_page_that_goes_or_cannot_be_read_says_so_and_comes_back(either_book):
    book = either_book
    page = book.page("a", "one")
    with book.serving() as server:
        page.unlink()
        until(lambda: server.get("a/") is None)
        with pytest.raises(HTTPError) as missing:
            urlopen(server.url + "a/")
        assert b"livereload(" in missing.value.read()
        page.write_bytes("# T\n\ncafé".encode("latin-1"))
        server.shows("a", "docs/a.md:3: this is not UTF-8 text")
        book.page("a", "two")
        assert "UTF-8" not in server.shows("a", "two")
