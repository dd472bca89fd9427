"""Has `mkdocs serve` follow all that pages read, and the browser follow it through any error."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from asrun.build import Build
from asrun.display import html
from asrun.execute.dependencies import File
from asrun.execute.watch import Watcher
from asrun.execute.world import SITE_DIRS, World
from asrun.model import Page
from asrun.versions import accepted

log = logging.getLogger("mkdocs.plugins.asrun")


class Preview:
    _build: Build

    def __init__(self, world: World, site_dir: str) -> None:
        self._watcher = Watcher(world, site_dir, [File(accepted.file_of(accepted.TRANSLATIONS))])
        self._saves: dict[str, list[str]] = {}
        self._failure = ""

    def before_build(self, world: World, config: MkDocsConfig) -> None:
        theme = [folder for folder in config.theme.dirs if not folder.startswith(SITE_DIRS)]
        self._watcher.before_build(world, [config.docs_dir, *theme])
        self._saves = {}

    def after_build(self, build: Build) -> None:
        self._build = build
        included = [rendered.included for rendered in build.rendered.values()]
        results = list(build.runner.results().values())
        self._watcher.after_build(build.began, included, results, bool(build.problems()))

    def cancel_outdated(
        self, build: Build, pages: Mapping[str, Page], reread: Callable[[str], Page]
    ) -> None:
        """Looks for saves to the pages that are still running."""
        running, world = set(build.runner.unfinished()), build.world
        for uri, page in ((uri, page) for uri, page in pages.items() if page.file in running):
            files = list(map(File, build.files_behind(page)))
            now = list(map(world.ask, files))
            if now != self._saves.setdefault(page.file, list(map(world.answer, files))):
                self._saves[page.file] = now
                build.cancel_if_changed(reread(uri))

    def attach(
        self, server: LiveReloadServer, config: MkDocsConfig, rebuild: Callable[[], None]
    ) -> None:
        """The server's own watcher knows only docs/, and would chase what pages write there."""
        build, error_page = server.builder, server.error_handler

        def reloading(content: bytes) -> bytes:
            return bytes(server._inject_js_into_html(content, server._visible_epoch))

        def respond(request: dict[str, Any], start: Any) -> Iterable[bytes]:
            if not (self._failure and request["PATH_INFO"].endswith(("/", ".html"))):
                return server.serve_request(request, start)
            start("500 Internal Server Error", [("Content-Type", "text/html; charset=utf-8")])
            return [reloading(self._failure.encode(errors="replace"))]

        server.builder = lambda: self._run(build)
        # Without the script, a page that has gone would not come back.
        server.error_handler = lambda code: reloading(error_page(code) or b"%d" % code)
        server.set_app(respond)
        server.unwatch(config.docs_dir)
        self._watcher.start(rebuild)

    def close(self) -> None:
        self._watcher.stop()

    def _run(self, build: Callable[[], None]) -> None:
        try:
            with self._watcher.paused():
                build()
                while self._build.is_outdated:
                    build()
            self._failure = ""
        except Exception as error:  # The server would answer no request until the next good build.
            is_known = isinstance(error, SystemExit)  # MkDocs has worded it already.
            self._failure = html.problems([(is_known and error.__context__) or error])
            log.error(f"An error happened during the rebuild: {error}", exc_info=not is_known)
