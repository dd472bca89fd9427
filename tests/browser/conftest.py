"""Chromium on the built book, which is served under a sub-path and cut off from everything else."""

import os
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.conftest import SETTINGS
from tests.site.pages import address

SUB_PATH = urlsplit(SETTINGS["SITE_URL"]).path
# Behind the interception below, so that not even Chromium itself can look up a host.
NO_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# The theme draws flowcharts in closed shadow roots, which neither a test nor axe could see into.
OPEN_SHADOWS = """
const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function () { return attach.call(this, { mode: "open" }); };
"""

expect.set_options(timeout=60_000)  # Pyodide starts slowly on a busy machine


class Host(SimpleHTTPRequestHandler):
    """Serves a site as a static host would: only under the sub-path, with its own 404 page."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/no/such/file")

    def send_error(self, code, message=None, explain=None):
        page = Path(self.directory, "404.html").read_text(encoding="utf-8")
        self.error_message_format = page.replace("%", "%%")
        super().send_error(code, message, explain)

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def serve():
    """A function that serves a folder and returns its address."""
    servers = []

    def start(folder):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder))
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}{SUB_PATH}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
def root(serve, site):
    return serve(site)


def find_chromium(playwright, run_folder):
    if setting := os.environ.get("CHROMIUM"):
        return setting
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if found := shutil.which(name):
            return found
    own, tried = Path(playwright.chromium.executable_path), run_folder / "chromium.log"
    with FileLock(run_folder / "chromium.lock"):
        if not own.exists() and not tried.exists():
            with tried.open("w") as log:
                install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
                subprocess.run(install, stdout=log, stderr=log)
    if own.exists():
        return own
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    stop(f"No Chromium on PATH or in $CHROMIUM, and Playwright could not install one: see {tried}")


# Not for the session: while Playwright is open, its event loop is in the way of other tests.
@pytest.fixture(scope="module")
def browser(run_folder):
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright, run_folder)
        yield playwright.chromium.launch(executable_path=chromium, args=[NO_HOSTS])


@pytest.fixture
def problems():
    """Script errors, failed requests and outside requests. Any that is left fails the test."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, problems):
    """A function that opens a watched tab, given the options of a Playwright context."""
    contexts = []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def start(**options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
        context.add_init_script(OPEN_SHADOWS)
        context.on("response", lambda r: r.status < 400 or problems.append(f"{r.status} {r.url}"))
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        return page

    yield start
    for context in contexts:
        context.close()


@pytest.fixture
def visit(new_page, root):
    """A function that opens a page or a section of the book."""

    def go(name, lang="en", **options):
        page = new_page(**options)
        page.goto(root + address(name, lang))
        return page

    return go
