"""A throwaway MkDocs project, driven through the real commands."""

import html
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import psutil
import pytest
from bs4 import BeautifulSoup

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, signals or links")
forks = pytest.mark.skipif(sys.platform != "linux", reason="pages are spawned here")

CONFIG = """\
site_name: Test
theme: {{name: material, font: false{theme}}}
markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - pymdownx.highlight
  - pymdownx.snippets: {{check_paths: true}}
  - pymdownx.tabbed: {{alternate_style: true}}
  - pymdownx.superfences:
      custom_fences:
        - {{name: mermaid, class: mermaid, format: !!python/name:mermaid2.fence_mermaid_custom ''}}
plugins: [search, markdown-exec, {asrun}{plugins}]
{more}
"""
I18N = (
    ", {i18n: {reconfigure_search: false, languages: [{locale: en, name: English, default: true},"
    " {locale: zh, name: 中文}, {locale: fa, name: فارسی}]}}"
)


def block(code, options="", language="python"):
    return f'```{language} exec="on" {options}'.rstrip() + f"\n{dedent(code).strip()}\n```\n\n"


def cell(code):
    return f"```{{python}}\n{code}\n```\n\n"


def soup(book, name):
    return BeautifulSoup(article(book.html(name)), "html.parser")


def section(body, id_="S-1", version="v2020.01.01"):
    return f"---\nsection: {id_}\nversion: {version}\n---\n# Title of {id_}\n\n{body}"


def article(page):
    return page.partition("<article")[2].partition(">")[2].partition("</article>")[0]


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", article(page))).split())


def files_in(folder):
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def heed_interrupts():
    """A test run in the background would otherwise pass on "ignore Ctrl-C"."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def until(condition, seconds=60):
    """Waits for a condition. The limit only ends a failing test; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found


@dataclass
class Outcome:
    code: int
    log: str

    @property
    def ran(self):
        """The pages whose code ran, with the reason for each."""
        return dict(re.findall(r"asrun: running docs/(\S+)\.md: (.*)", self.log))


class Book:
    def __init__(self, root, tool="mkdocs"):
        self.root, self.tool = Path(root), tool
        self.programs = Path(sys.executable).parent
        quiet = {"NO_MKDOCS_2_WARNING": "1", "DISABLE_MKDOCS_2_WARNING": "true"}
        self.env = {
            **os.environ,
            **quiet,
            "COLUMNS": "1000",
            "PYTHONIOENCODING": "utf-8",
            "TEST_BOOK": str(root),
        }

    def begin(self):
        self.configure()
        self.page("index", "# Home\n")
        return self

    def configure(self, asrun="asrun", plugins="", theme="", more=""):
        self.write(
            "mkdocs.yml", CONFIG.format(asrun=asrun, plugins=plugins, theme=theme, more=more)
        )

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="")
        return path

    def page(self, name, text):
        return self.write(f"docs/{name}.md", text)

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def start(self, *command, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        module = [] if command[0] == "python" else ["-P", "-m", command[0]]
        return subprocess.Popen(
            [self.programs / "python", *module, *command[1:]],
            cwd=self.root,
            env=self.env,
            encoding="utf-8",
            errors="replace",
            **streams,
        )

    def run(self, *command):
        process = self.start(*command)
        try:
            log = process.communicate(timeout=300)[0]
        finally:
            process.kill()
        return Outcome(process.returncode, log)

    def build(self, *options):
        outcome = self.run(self.tool, "build", "--strict", *options)
        assert outcome.code == 0, outcome.log
        return outcome

    def ran(self):
        return self.build("-v").ran

    def fail(self):
        """The log of a build that has to fail even without --strict."""
        outcome = self.run(self.tool, "build")
        assert outcome.code != 0, outcome.log
        return outcome.log

    def asrun(self, *arguments, code=0):
        outcome = self.run("asrun", *arguments)
        assert outcome.code == code, outcome.log
        return outcome.log

    def html(self, name):
        return self.read(f"site/{name}/index.html".replace("/index/", "/"))

    def text(self, name):
        return text_of(self.html(name))

    def processes(self):
        """The live processes that this book's commands started."""
        found = []
        for process in psutil.process_iter():
            try:
                if process.environ().get("TEST_BOOK") == str(self.root):
                    found.append(process)
            except psutil.Error:
                continue
        return found

    @contextmanager
    def serving(self, *options):
        server = Server(self, options)
        try:
            until(lambda: "Serving on" in server.log or server.process.poll() is not None)
            assert server.process.poll() is None, server.log
            yield server
        finally:
            server.process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            try:
                server.process.wait(30)
            finally:
                server.process.kill()
        if os.name != "posix":  # There it was killed, and its guard needs a moment.
            until(lambda: not self.processes())


class Server:
    def __init__(self, book, options):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url = f"http://{address}/"
        self._log = book.root.with_name(f"{book.root.name}-serve.log")
        with self._log.open("w") as log:
            self.process = book.start(
                *(book.tool, "serve", "--livereload", "-a", address, *options),
                stdout=log,
                preexec_fn=heed_interrupts if os.name == "posix" else None,
            )

    @property
    def log(self):
        return self._log.read_text("utf-8", "replace")

    @property
    def builds(self):
        return self.log.count("Building documentation...")

    def get(self, path):
        """A file without the reload script; None if there is none."""
        try:
            with urllib.request.urlopen(self.url + path, timeout=60) as response:
                body = response.read()
        except urllib.error.HTTPError:
            return None
        return re.sub(rb"(?s)<script>\nvar livereload = .*?</script>", b"", body)

    def text(self, name):
        return text_of((self.get(f"{name}/".removeprefix("index/")) or b"").decode())

    def shows(self, name, wanted):
        try:
            until(lambda: wanted in self.text(name))
        except AssertionError:
            raise AssertionError(f"no {wanted!r} in {self.text(name)!r}\n{self.log}") from None
        return self.text(name)
