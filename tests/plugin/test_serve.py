"""`mkdocs serve` follows whatever pages read, and lives through their failures."""

import time

import pytest

from tests.plugin.harness import I18N, block, until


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
        book.configure()
        book.page("a", "two")
        server.shows("a", "two")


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


def test_a_save_during_a_run_with_unseen_reads_is_not_lost(book):
    book.write("data.csv", "one")
    code = "import os, time; os.system('cat data.csv; date +%N > stamp'); time.sleep(1)"
    book.page("a", block(code))
    with book.serving() as server:
        until(lambda: "Reloading browsers" in server.log)  # Its one look at `stamp`.
        stamp = book.read("stamp")
        book.write("data.csv", "two")
        until(lambda: book.read("stamp") != stamp)
        book.write("data.csv", "three")
        server.shows("a", "three")
        builds = server.builds
        book.write("serve.log", "A log is no reason to build.")
        time.sleep(2.5)
        assert server.builds == builds
