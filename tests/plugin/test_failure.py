"""Every failure stops the build, says where, and leaves nothing behind."""

import signal
import sys

import pytest

from tests.plugin.harness import block, files_in, heed_interrupts, posix, section, until

HEAD = "---\ntitle: T\n---\n\n# T\n\n"  # Six lines.
ENDED = "the Python process crashed or exited"


def test_all_failing_pages_are_named_with_their_lines(forked_or_spawned):
    book = forked_or_spawned
    book.write("helper.py", "def divide(x):\n    return x / 0\n")
    book.write("part.py", "# --8<-- [start:two]\nx = 1\nx.nope\n# --8<-- [end:two]\n")
    book.write("part.md", "Text.\n\n" + block("[][0]"))
    book.page("raises", HEAD + block("import helper\n\nhelper.divide(1)"))
    book.page("syntax", HEAD + block("x = 1\nx = = 2"))
    book.page("twin", HEAD + block("x = [1]") + block("x.pop()") + block("x.pop()"))
    book.page("nested", HEAD + '!!! note\n\n    ```python exec="on"\n    x = 1\n    y\n    ```\n')
    book.page("region", HEAD + block('y = 2\n--8<-- "part.py:two"'))
    book.page("included", HEAD + 'Text.\n\n--8<-- "part.md"\n')
    book.page("missing", HEAD + 'Text.\n\n--8<-- "nowhere.md"\n')
    book.page("value", HEAD + "One.\nIt is `{python} nope:.2f`.\n")
    book.page("console", HEAD + block(">>> x = 1\n>>> x.nope", 'interactive="on"', "pycon"))
    book.page("option", HEAD + block("print(1)", 'source="sideways"'))
    book.page("number", HEAD + block("print(1)", 'width="wide"'))
    book.page("limit", "---\ntitle: T\ntimeout: soon\n---\n" + block("print(1)"))
    book.page("raw", HEAD + "<div>\nSo `{claim} 1 > 2`\n</div>\n<!-- `{python} fine` -->")
    book.page("unfenced", HEAD + "```python3 exec=on\n1 / 0\n```")
    book.page("author", block("open('docs/late.md', 'w').write('# Late')"))
    threaded = "import threading\nt = threading.Thread(target=lambda: 1 / 0)\nt.start(); t.join()"
    book.page("thread", block(threaded))
    book.page("strings", block("from asrun import show; show.table(['ab', 'cd'], 'xy')"))
    book.page("misspelt", HEAD + block("print(1)", 'reslt="text"'))
    book.page("unrun", HEAD + '```python exce="on"\nprint(1)\n```')
    book.page("key", "---\ncach: false\n---\n" + block("print(1)"))
    offer = "from asrun import show; show.download({!r}, {!r})".format
    book.page("files", block(offer("a.csv", "1")) * 2 + block(offer("A.csv", "2")))
    (book.root / "docs/latin.md").write_bytes("# T\n\ncafé".encode("latin-1"))
    log = book.fail()
    for expected in [
        "docs/misspelt.md:7: reslt= is not an option of a fence; did you",
        "docs/unrun.md:7: exce= is not an option",
        "docs/key.md:2: asrun has no `cach:`; did you mean `cache:`?",
        "docs/files.md:10: the page already has another download named A.csv",
        "docs/latin.md:3: this is not UTF-8 text",
        "docs/raw.md:8: `{claim} 1 > 2` is not run",
        "docs/unfenced.md:7: python3 exec=on is not run",
        "docs/author.md:1: it wrote the page docs/late.md too late",
        "docs/thread.md:3: ZeroDivisionError",
        "docs/strings.md:2: TypeError: each row",
        "docs/raises.md:10: ZeroDivisionError: division by zero",
        'File "docs/raises.md", line 10, in <module>',
        'File "helper.py", line 2, in divide',
        "docs/syntax.md:9: SyntaxError",
        "docs/twin.md:16: IndexError",
        "docs/nested.md:11: NameError",
        "docs/region.md:9: AttributeError: 'int' object has no attribute 'nope' (at part.py:3)",
        "docs/included.md:9: IndexError: list index out of range (at part.md:4)",
        "docs/missing.md:9: SnippetMissingError",
        "docs/value.md:8: NameError",
        "docs/console.md:9: AttributeError",
        "docs/option.md:8: ValueError: unsupported location",
        'docs/number.md:7: width="wide" is not a whole number',
        "docs/limit.md:3: `timeout:` must be a positive number",
    ]:
        assert expected in log
    assert "asrun/execute" not in log
    published = files_in(book.root / "site")
    assert not [name for name in published if b"ZeroDivision" in published[name]]


@posix
def test_a_failing_shell_fence_is_heard_when_quiet(book):
    book.page("a", HEAD + block("echo no; exit 3", language="bash"))
    outcome = book.run("mkdocs", "build", "-q")
    assert outcome.code == 1
    assert "docs/a.md:8: the bash block exited with 3, not 0\n    no" in outcome.log


def test_leaving_early_is_a_failure(forked_or_spawned):
    book = forked_or_spawned
    ways = {
        "exit": ("import sys; sys.exit(0)", "SystemExit"),
        "input": ("input()", "EOFError"),
        "hard-exit": ("import os; os._exit(3)", f"{ENDED}: exit status 3"),
        "crash": ("import faulthandler; faulthandler._sigsegv()", f"{ENDED}: signal SIGSEGV"),
        "killed": ("import os; os.kill(os.getpid(), 9)", f"{ENDED}: signal SIGKILL"),
    }
    if sys.platform == "win32":
        del ways["killed"]
        ways["crash"] = ways["crash"][0], f"{ENDED}: exit status"
    for name, (code, _) in ways.items():
        book.page(name, block("print('fine')") + block(code))
    log = book.fail()
    for name, (_, cause) in ways.items():
        assert f"docs/{name}.md:6: {cause}" in log
    assert "Segmentation fault" in log


# A child, a daemon, and on Linux a daemon that has none of the build's environment.
DAEMON = (
    "import os, subprocess\n"
    "subprocess.Popen(['sleep', '600'])\n"
    "def detach(env): subprocess.run('sleep 600 &', shell=True, start_new_session=True, env=env)\n"
    "detach(None)\n"
    "if os.uname().sysname == 'Linux': detach({'TEST_BOOK': os.environ['TEST_BOOK']})\n"
)


@posix
def test_limits_name_the_block_and_leave_no_process(forked_or_spawned):
    book = forked_or_spawned
    book.page("loop", "---\ntimeout: 2\n---\n" + block("x = 1") + block(DAEMON + "10**10**10"))
    book.page("print", block("x = 1") + block("while True: print('x' * 9999)"))
    book.page("yes", block("x = 1") + block("import os; os.system('yes')"))
    grow = "import time\nheld = b'x' * 300 * 2**20\ntime.sleep(60)"
    book.page("memory", "---\nmemory: 200\n---\n" + block("x = 1") + block(grow))
    log = book.fail()
    assert "docs/loop.md:9: the page ran past its limit of 2 s" in log
    assert "docs/print.md:6: the page's output passed the limit of 50 MB" in log
    assert "docs/yes.md:6: the page's output passed the limit of 50 MB" in log
    assert "docs/memory.md:9: the page used more than its limit of 200 MB" in log
    assert book.processes() == []


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
@posix
def test_no_process_outlives_a_stopped_build(forked_or_spawned, ending):
    book = forked_or_spawned
    for name in "abcd":
        book.page(name, block(DAEMON + "open('started', 'w')\n10**10**10"))
    build = book.start("mkdocs", "build", preexec_fn=heed_interrupts)
    until((book.root / "started").exists)
    assert len(book.processes()) > 3
    build.send_signal(signal.Signals[ending])
    build.communicate(timeout=60)
    assert build.returncode != 0
    until(lambda: not book.processes())


def test_a_false_claim_gives_the_sentence_and_the_values(book):
    book.page(
        "a",
        block("import numpy as np\nfirst, last = np.float64(0.25), 0.5")
        + "It trained. The loss\nfalls `{claim} last < first`, and so on `{claim} last > 0`.\n\n"
        + "All are small `{claim} all(x < 0.3 for x in (first, last))`.\n\n"
        + "Forgot to call `{claim} np.ones(2).all`.\n",
    )
    log = book.fail()
    assert (
        "docs/a.md:7: false claim: last < first\n"
        '    in "The loss falls"\n    last is 0.5\n    first is 0.25\n'
    ) in log
    assert 'in "All are small"\n    x is 0.5' in log
    assert "docs/a.md:11: TypeError: a claim must be True or False" in log
    assert "3 problems" in log


def test_asrun_without_markdown_exec_says_so(book):
    book.edit("mkdocs.yml", "markdown-exec, ", "")
    assert "asrun needs markdown-exec" in book.fail()


LIMITED = "import os, resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))\n"


@posix
def test_output_that_does_not_reach_its_file_is_an_error(book):
    """A limit on the size of files refuses writes just as a full disk does."""
    book.page("python", block(LIMITED + "print('x' * 9999, end='')"))
    book.page("hushed", block(LIMITED + "try: print('x' * 9999)\nexcept OSError: pass"))
    book.page("c", block(LIMITED + "os.write(1, b'x' * 9999)"))
    book.page("program", block(LIMITED + "os.system('seq 9999')"))
    if sys.platform == "linux":
        book.page("erased", block("print('lost'); open('/dev/stdout', 'w').write('kept')"))
    log = book.fail()
    for name in ("python", "hushed", "c", "program"):
        assert f"docs/{name}.md:2: its output could not be kept" in log
    assert "docs/erased.md:2: it erased its output" in log or sys.platform != "linux"


def test_two_sections_with_one_id_or_unreadable_front_matter_fail_the_build(book):
    book.page("a", section("One."))
    book.page("b", section("Two."))
    book.page("c", "---\n# draft\nsection: S-2\ntitle: Recall: why\n---\n# C")
    log = book.fail()
    assert "docs/b.md:2: the ID S-1 is also that of docs/a.md" in log
    assert "docs/c.md:4: the front matter is not valid YAML" in log
