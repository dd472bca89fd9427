"""A result is reused exactly when its code and everything that it read are unchanged."""

import json
import os
import shutil
import site
import subprocess
import sys

import pytest

from tests.plugin.harness import I18N, Book, block, files_in, posix, until

READ = 'print(open("data.csv").read())'


def test_prose_and_display_options_run_nothing(book):
    book.page("a", "Before.\n\n" + block("x = 6 * 7\nprint(x)") + "It is `{python} x`.")
    assert book.ran() == {"a": "it has no saved result"}
    book.edit("docs/a.md", "Before.", "Some\n\nmore lines.")
    book.edit("docs/a.md", 'exec="on"', 'exec="on" source="above" result="text" title="T"')
    assert book.ran() == {}
    assert book.text("a").endswith("Some more lines. Tx = 6 * 7 print(x) 42 It is 42.")


def test_only_the_pages_that_read_a_file_run(forked_or_spawned):
    book = forked_or_spawned
    book.write("data.csv", "one")
    book.write("code.py", "print('included one')")
    book.write("pkg/__init__.py", "")
    book.write("pkg/outer.py", "from .inner import WORD")
    book.write("pkg/inner.py", "WORD = 'deep one'")
    book.page("data", block(READ))
    book.page("include", block('--8<-- "code.py"'))
    book.page("module", block("from pkg.outer import WORD\nprint(WORD)"))
    book.ran()
    for page, file, reason in [
        ("data", "data.csv", "data.csv changed"),
        ("include", "code.py", "its code or limits changed"),
        ("module", "pkg/inner.py", "pkg/inner.py changed"),
    ]:
        before = (book.root / file).stat()
        book.edit(file, "one", "two")
        # The same size and time, which is all that a .pyc or make would look at.
        os.utime(book.root / file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert book.ran() == {page: reason}
        assert book.text(page).endswith("two")


@pytest.mark.parametrize("name", ["helper", "sitecustomize"])
def test_an_outdated_pyc_is_not_trusted(book, name):
    book.env["PYTHONPATH"] = str(book.root / "lib")
    module = book.write(f"lib/{name}.py", "WORD = 'one'")
    subprocess.run([sys.executable, "-m", "compileall", "-q", module], check=True)
    before = module.stat()
    book.write(f"lib/{name}.py", "WORD = 'two'")
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    book.page("a", block(f"import {name}\nprint({name}.WORD)"))
    book.build()
    assert book.text("a").endswith("two")


def add(name, text=""):
    return lambda book: book.write(name, text)


def set_variable(book):
    book.env["WORD"] = "new"


def relink(book):
    (book.root / "link").unlink()
    (book.root / "link").symlink_to("other")


def backdate(book):
    os.utime(book.root / "in/a.txt", (1000, 1000))


MAYBE = "try:\n    {}\nexcept {}:\n    print('none')"
# How a page looks at the world, what then changes, and what the page must show afterwards.
READS = {
    "pathlib": ("print(Path('in/a.txt').read_text())", add("in/a.txt", "9"), "9"),
    "os.open": ("print(os.read(os.open('in/a.txt', 0), 9))", add("in/a.txt", "9"), "b'9'"),
    "numpy": ("import numpy\nprint(numpy.loadtxt('in/a.txt'))", add("in/a.txt", "9"), "9.0"),
    "chdir": ("os.chdir('in')\nprint(open('a.txt').read())", add("in/a.txt", "9"), "9"),
    "thread": (
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "print(Pool().submit(Path('in/a.txt').read_text).result())",
        add("in/a.txt", "9"),
        "9",
    ),
    "copy": (
        "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as tmp:\n"
        "    print(open(shutil.copy2('in/a.txt', tmp + '/b')).read())",
        add("in/a.txt", "9"),
        "9",
    ),
    "outside": ("print(open('../outside.txt').read())", add("../outside.txt", "9"), "9"),
    "listdir": ("print(len(os.listdir('in')))", add("in/b.txt"), "3"),
    "glob": ("print(len(list(Path('in').rglob('*.txt'))))", add("in/sub/c.txt"), "3"),
    "glob name": ("print(len(list(Path('in').glob('*/c.txt'))))", add("in/sub/c.txt"), "1"),
    "walk": ("print(sum(len(f) for *_, f in os.walk('in')))", add("in/sub/c.txt"), "3"),
    "exists": ("print(os.path.exists('in/b.txt'))", add("in/b.txt"), "True"),
    "is_file": ("print(Path('in/b.txt').is_file())", add("in/b.txt"), "True"),
    "access": ("print(os.access('in/b.txt', os.R_OK))", add("in/b.txt"), "True"),
    "missed": (
        MAYBE.format("print(open('in/b.txt').read())", "OSError"),
        add("in/b.txt", "9"),
        "9",
    ),
    "size": ("print(Path('in/a.txt').stat().st_size)", add("in/a.txt", "12345"), "5"),
    "mtime": ("print(os.path.getmtime('in/a.txt'))", backdate, "1000.0"),
    "entry": (
        "print([e.stat().st_size for e in os.scandir('in') if e.is_file()])",
        add("in/a.txt", "12345"),
        "[5]",
    ),
    "entry's target": (
        "print([e.is_file() for e in os.scandir('links')])",
        add("target.txt"),
        "[True]",
    ),
    "sitecustomize": (
        "import sitecustomize as s; print(s.X)",
        add("lib/sitecustomize.py", "X=9"),
        "9",
    ),
    "link": ("print(open('link/a.txt').read())", relink, "other"),
    "resolve": ("print(Path('link').resolve().name)", relink, "other"),
    "getenv": ("print(os.getenv('WORD'))", set_variable, "new"),
    "environ": ("print('WORD' in dict(os.environ))", set_variable, "True"),
    "expandvars": ("print(os.path.expandvars('$WORD'))", set_variable, "new"),
    "new module": (MAYBE.format("import extra", "ImportError"), add("extra.py", "print(9)"), "9"),
    "shadow": ("import colorsys\nprint(hasattr(colorsys, 'X'))", add("colorsys.py", "X=1"), "True"),
    "runpy": ("import runpy\nrunpy.run_path('script.py')", add("script.py", "print(9)"), "9"),
    "matplotlibrc": (
        "import matplotlib\nprint(matplotlib.rcParams['lines.linewidth'])",
        add("matplotlibrc", "lines.linewidth: 9"),
        "9.0",
    ),
}


@pytest.mark.parametrize("way", READS)
def test_every_tracked_way_to_read(book, way):
    code, change, expected = READS[way]
    for name in ("in/a.txt", "in/sub/b.txt", "../outside.txt", "script.py"):
        book.write(name, "1")
    book.write("other/a.txt", "other")
    book.write("lib/sitecustomize.py", "X = 1")
    book.env["PYTHONPATH"] = str(book.root / "lib")
    if "link" in code:
        if os.name != "posix":
            pytest.skip("needs links")
        (book.root / "link").symlink_to("in")
        (book.root / "links").mkdir()
        (book.root / "links/dangling").symlink_to("../target.txt")
    book.page("a", "# A\n\n" + block("import os\nfrom pathlib import Path\n" + code))
    book.build()
    assert book.text("a") != f"A {expected}"
    assert book.ran() == {}
    change(book)
    book.build()
    assert book.text("a") == f"A {expected}"


UNSEEN = {
    "subprocess": ("import subprocess; subprocess.run(['cat', 'data.csv'])", "another program"),
    "system": ("import os; os.system('cat data.csv')", "another program"),
    "spawn": (
        "import multiprocessing as mp, pathlib\nwith mp.get_context('spawn').Pool(1) as pool:\n"
        "    print(pool.apply(pathlib.Path('data.csv').read_text))",
        "another process",
    ),
    "fork": (
        "import os\nif os.fork(): os.wait()\nelse: print(open('data.csv').read())",
        "another process",
    ),
    "sqlite": ("import sqlite3; sqlite3.connect('x.db'); " + READ, "SQLite"),
    "network": ("import socket; socket.create_server(('127.0.0.1', 0)); " + READ, "network"),
    "ctypes": ("import ctypes; ctypes.CDLL(None).getenv(b'X'); " + READ, "ctypes"),
    "native": ("import quickjs; " + READ, "compiled code"),
    "profile": ("from PIL import ImageCms; " + READ, "PIL._imagingcms"),
    "proc": ("open('/proc/uptime').read(); " + READ, "/proc/uptime"),
}


@posix
def test_reads_that_cannot_be_seen_make_the_page_run_again(book):
    book.write("data.csv", "one")
    for name, (code, _) in UNSEEN.items():
        book.page(name, "# A\n\n" + block(code))
    book.page("opt-out", "---\ncache: false\n---\n" + block("print(1)"))
    book.build()
    ran = book.ran()
    assert "cache: false" in ran["opt-out"]
    for name, (_, reason) in UNSEEN.items():
        assert reason in ran[name]
        assert book.text(name) == "A one"


@pytest.fixture
def packages(book, tmp_path):
    """The book's own environment, which borrows ours for all that a test does not put in it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    folder = next((tmp_path / "env").rglob("site-packages"))
    (folder / "ours.pth").write_text(
        f"import site; site.addsitedir({site.getsitepackages()[-1]!r})"
    )
    book.programs = next((tmp_path / "env").rglob("activate")).parent
    book.env.pop("PYTHONDONTWRITEBYTECODE", None)
    return folder


def test_upgrading_a_package_runs_the_page(book, packages):
    (packages / "gadget-1.0.dist-info").mkdir()
    (packages / "gadget.py").write_text("ANSWER = 'one'")
    book.page("a", block("import gadget\nprint(gadget.ANSWER)"))
    book.build()
    assert book.ran() == {}  # Although the first build wrote the package's .pyc.
    (packages / "gadget-1.0.dist-info").rename(packages / "gadget-2.0.dist-info")
    assert "installed packages changed" in book.ran()["a"]
    (packages / "gadget.py").write_text("ANSWER = 'patched in place'")
    assert "gadget.py changed" in book.ran()["a"]
    assert book.text("a").endswith("patched in place")


def test_an_editable_install_that_is_pointed_elsewhere(book, packages):
    book.page("a", block("import mine\nprint(mine.WORD)"))
    for word in ("one", "two"):
        (packages / "mine.pth").write_text(
            str(book.write(f"../{word}/mine.py", f"WORD = {word!r}").parent)
        )
        book.build()
        assert book.text("a").endswith(word)


def test_a_file_added_to_an_installed_package(book, packages):
    (packages / "mine/data").mkdir(parents=True)
    (packages / "mine/__init__.py").touch()
    ways = {
        "list": "len(list((files('mine') / 'data').iterdir()))",
        "exists": "int((files('mine') / 'data/x.csv').is_file())",
        "module": "int(find_spec('mine.extra') is not None)",
    }
    imports = "from importlib.resources import files\nfrom importlib.util import find_spec\n"
    for name, code in ways.items():
        book.page(name, "# T\n\n" + block(f"{imports}print({code})"))
    book.build()
    assert book.ran() == {}
    (packages / "mine/data/x.csv").touch()
    (packages / "mine/extra.py").touch()
    book.build()
    assert {book.text(name) for name in ways} == {"T 1"}


def test_a_copied_project_reads_what_the_copy_leads_to(tmp_path):
    book = Book(tmp_path / "one/book").begin()
    book.write("../data/x.txt", "old")
    book.write("../data/shared.py", "print('old')")
    book.write("x.txt", "old")
    book.write("helper.py", "from pathlib import Path\nDATA = Path(__file__).parents[1] / 'data'")
    book.write("where.txt", str(book.root / "x.txt"))
    ways = {
        "abspath": "import os; print(open(os.path.abspath('../data/x.txt')).read())",
        "file": "from helper import DATA; print((DATA / 'x.txt').read_text())",
        "import": "import helper, sys; sys.path += [str(helper.DATA)]; import shared",
        "written-down": "print(open(open('where.txt').read()).read())",
    }
    for name, code in ways.items():
        book.page(name, "# T\n\n" + block(code))
    book.build()
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    copy = Book(tmp_path / "two/book")
    copy.write("../data/x.txt", "new")
    copy.write("../data/shared.py", "print('new')")
    book.write("x.txt", "new")
    copy.build()
    assert {name: copy.text(name) for name in ways} == dict.fromkeys(ways, "T new")


@pytest.mark.parametrize("hook", ["", "def on_page_markdown(markdown, **_): return markdown"])
def test_the_first_build_has_the_files_that_later_pages_write(book, hook):
    book.write("hook.py", hook)
    book.configure(more="hooks: [hook.py]")
    book.page("a", "![](p.svg) ![](<sub/a b.svg>)")
    book.page("b", block("open('docs/p.svg', 'w').write('<svg/>')"))
    draw = "import os; os.makedirs('docs/sub', exist_ok=True); open('docs/sub/a b.svg', 'w')"
    book.page(
        "c", block(f"import subprocess, sys; subprocess.run([sys.executable, '-c', {draw!r}])")
    )
    book.build()
    first = files_in(book.root / "site")
    assert {"p.svg", "sub/a b.svg"} < first.keys()
    assert 'src="../p.svg"' in book.html("a")
    book.build()
    assert files_in(book.root / "site") == first


def test_a_deleted_output_is_written_and_published_again(book):
    book.page("a", block("file = open('docs/out.txt', 'w')\nfile.write('made')") + "[x](out.txt)")
    book.build()
    assert book.read("site/out.txt") == "made"
    assert book.ran() == {}
    (book.root / "docs/out.txt").unlink()
    assert book.ran() == {"a": "docs/out.txt, which it writes, changed"}
    assert book.read("site/out.txt") == "made"


COPY = "import time; time.sleep(0.3); open('made.txt', 'w').write(open('data.csv').read())"
WRITERS = {
    "python": block(COPY),
    "program": block("import os; os.system('sleep 0.3; cp data.csv made.txt')"),
    "shell": block("sleep 0.3; cp data.csv made.txt", language="bash"),
}


@pytest.mark.parametrize("writer", WRITERS)
@posix
def test_pages_see_what_another_page_writes(book, writer):
    book.page("m", WRITERS[writer])
    readers = {
        "a": block("print(open('made.txt').read())"),
        "b": '--8<-- "made.txt"',
        "x": block("import os; os.system('cat made.txt')"),
        "y": '--8<-- "made.txt"',
        "z": block("print(open('made.txt').read())"),
    }
    for name, text in readers.items():
        book.page(name, "# T\n\n" + text)
    for word in ("one", "two"):
        book.write("data.csv", word)
        book.build()
        assert {name: book.text(name) for name in readers} == dict.fromkeys(readers, f"T {word}")


@posix
def test_shell_and_python_fences_run_in_the_order_written(book):
    make, remove = (block(code, language="sh") for code in ("mkdir t; cp data.csv t", "rm -r t"))
    book.page("a", make + block("print(open('t/data.csv').read())"))
    book.page("b", block("cat t/data.csv", language="sh") + remove)
    for word in ("one", "two"):
        book.write("data.csv", word)
        book.build()
        assert book.text("a").endswith(word)
        assert book.text("b").endswith(word)


def test_pages_that_share_a_scratch_file_do_not_mix(book):
    code = "import time; open('tmp', 'w').write('{}'); time.sleep(0.5); print(open('tmp').read())"
    for name in ("first", "second"):
        book.page(name, "# T\n\n" + block(code.format(name)))
    book.build()
    assert [book.text("first"), book.text("second")] == ["T first", "T second"]


def test_a_broken_page_fails_every_time(book):
    book.page("a", block("print('fine')"))
    book.build()
    book.page("a", block("1 / 0"))
    assert "ZeroDivisionError" in book.fail()
    assert "ZeroDivisionError" in book.fail()
    assert not (book.root / "site/a/index.html").exists()


@pytest.mark.parametrize(
    "damage", [lambda t: t[: len(t) // 2], lambda t: t.replace("42", "43"), lambda t: ""]
)
def test_a_damaged_cache_does_no_harm(book, damage):
    book.page("a", block("print(6 * 7)"))
    book.build()
    right = files_in(book.root / "site")
    for path in (book.root / ".cache/asrun").glob("*.json"):
        path.write_text(damage(path.read_text()))
    book.build()
    assert files_in(book.root / "site") == right


def test_a_killed_build_and_two_builds_at_once(book):
    book.write("data.csv", "one")
    for number in range(6):
        book.page(f"p{number}", block(f"import time; time.sleep(0.2); {READ}"))
    killed = book.start("mkdocs", "build")
    until(lambda: list(book.root.glob(".cache/asrun/run-*")))
    killed.kill()
    killed.communicate()
    book.write("data.csv", "two")
    for racing in [book.start("mkdocs", "build"), book.start("mkdocs", "build")]:
        racing.communicate()
    book.build()
    assert all(book.text(f"p{number}").endswith("two") for number in range(6))


def test_a_page_that_three_languages_share_runs_once(book):
    book.configure(plugins=I18N)
    book.page(
        "a", "---\ncache: false\n---\n" + block("open('runs.txt', 'a').write('x'); print(42)")
    )
    book.build()
    assert book.read("runs.txt") == "x"
    assert all(book.text(page).endswith("42") for page in ("a", "zh/a", "fa/a"))


def test_the_cache_moves_with_the_project(book, tmp_path):
    book.write("data.csv", "one")
    book.page("a", block("import numpy\n" + READ))
    book.page("where", block("import os; print(os.path.abspath('data.csv'))", 'result="text"'))
    book.build()
    moved = Book(tmp_path / "moved")
    shutil.copytree(book.root, moved.root, dirs_exist_ok=True, copy_function=shutil.copy)
    assert moved.ran().keys() == {"where"}
    assert moved.text("where").endswith(os.path.join("moved", "data.csv"))


def test_the_cache_is_json_without_secrets_and_prunes_itself(book):
    book.env["TOKEN"] = "hunter2-secret"
    book.page("a", block("import os; print(len(os.environ['TOKEN']), len(dict(os.environ)) > 0)"))
    book.build()
    cache = book.root / ".cache/asrun"
    count = len(files_in(cache))
    for name, content in files_in(cache).items():
        assert b"hunter2" not in content
        assert str(book.root).encode() not in content
        assert name == ".gitignore" or json.loads(content)
    book.page("b", block("print('short-lived')"))
    book.build()
    (book.root / "docs/b.md").unlink()
    book.edit("docs/a.md", "> 0", "> 1")
    book.build()
    assert len(files_in(cache)) == count
    assert not any(b"short-lived" in content for content in files_in(cache).values())


def test_a_long_build_tells_its_progress_and_sums_up(book):
    book.page("quick", block("print(1)"))
    book.build()
    book.page("slow", block("import time; time.sleep(3.5)"))
    log = book.build().log
    assert "0 of 1 pages done, running docs/slow.md" in log
    assert "1 run, 1 reused; slowest docs/slow.md" in log


@posix
def test_a_project_reached_through_a_link(book, tmp_path):
    (tmp_path / "link").symlink_to(book.root)
    book.page("a", block("open('docs/out.txt', 'w').write('made')") + "[x](out.txt)")
    for expected in ({"a": "it has no saved result"}, {}):
        assert book.build("-v", "-f", str(tmp_path / "link/mkdocs.yml")).ran == expected
