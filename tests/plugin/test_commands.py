"""The `asrun` command as a process: its report, its streams and its end."""

import signal

import pytest

from tests.plugin.harness import block, posix, section, until


def test_a_report_of_many_problems_is_short(book):
    code = "k = int(open('k.txt').read())\nfor i in range(500): print(i, k * (i % 2))"
    lines = (f"`{{python}} k * {n}` is 0.{n}1, [see](gone{n}.md).\n\n" for n in range(1, 301))
    book.page("a", section(block(code) + "".join(lines)))
    book.write("k.txt", "1")
    book.asrun("accept")
    book.write("k.txt", "2")
    log = book.asrun("check", code=1)
    for rest in ("540 more on this page", "285 more typed numbers", "285 more broken links"):
        assert rest in log
    assert len(log.splitlines()) < 100


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_the_report_reaches_a_pipe_in_any_encoding(book, encoding):
    book.page("中文", section("准确率 `{claim} 1 > 2`"))
    book.env["PYTHONIOENCODING"] = encoding
    for command in ("check", "accept"):
        assert r"docs/\u4e2d\u6587.md:7: false claim" in book.asrun(command, code=1)


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
@posix
def test_a_signal_leaves_no_temporary_site(book, tmp_path, ending):
    ending = signal.Signals[ending]
    (temporary := tmp_path / "tmp").mkdir()
    book.env["TMPDIR"] = str(temporary)
    book.page("a", block("import time; open('.started', 'w'); time.sleep(100)"))
    # A test run under nohup would otherwise pass on "ignore SIGHUP".
    heeded = {"preexec_fn": lambda: signal.signal(ending, signal.SIG_DFL)}
    with book.start("asrun", "check", **heeded) as process:
        until((book.root / ".started").exists)
        process.send_signal(ending)
        assert process.wait(60) == 128 + ending
    until(lambda: not any(temporary.iterdir()))
