"""What lasts from one build of a site to the next, and the start and end of each build."""

import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs import utils
from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from asrun.book import Book
from asrun.host import settings, theme
from asrun.host.output import Output
from asrun.host.pages import Pages
from asrun.host.patches import Patches
from asrun.host.reuse import Reuse
from asrun.host.writing import Writing
from asrun.markup.extension import LiveCode
from asrun.run.runner import Runner, page_environ
from asrun.run.store import CACHE_FOLDER, Store
from asrun.run.world import World

if TYPE_CHECKING:  # A build does not need the server, which is slow to import.
    from mkdocs.livereload import LiveReloadServer

    from asrun.watch import Watcher

log = logging.getLogger("mkdocs.plugins.asrun")


class Project:
    def __init__(self, root: str, *, serving: bool, can_fork: bool, cached: bool) -> None:
        self.serving = serving
        self.live = LiveCode()
        self.output = Output()
        self.all_files: list[str] = []
        self.listed: set[str] = set()  # The files that MkDocs found in docs/.
        self._store = Store(Path(root, CACHE_FOLDER) if cached else None)
        self._world = World(root, page_environ(), dict(self._store.get("hashes") or {}))
        self._runner = Runner(self._world, self._store, log, can_fork=can_fork, serving=serving)
        self._patches = Patches()
        self._watcher: Watcher | None = None
        self._builds = 0
        self.book = Book(self._world, self._store, self._runner, self.live)
        self.pages: Pages

    def begin(self, config: MkDocsConfig) -> None:
        self._world.refresh()
        self._runner.begin()
        self.book = Book(self._world, self._store, self._runner, self.live)
        patches = self._patches
        patches.wrap(Page, "render", lambda *args: self.pages.render(*args))
        patches.wrap(mkdocs_build, "_build_page", lambda *a, **k: self.pages.build(*a, **k))
        patches.wrap(mkdocs_build, "_build_template", lambda *a: self.pages.writing.template(*a))
        patches.wrap(utils, "clean_directory", self.output.clean)
        patches.wrap(File, "copy_file", self.output.copy_file)
        patches.set(File, "is_modified", lambda _: True)  # `--dirty` would miss edits to data.
        if not settings.stranger(config, ("env",)):
            patches.wrap(Theme, "get_env", theme.quick_env)
        if self.serving or self._watcher:
            self._before_build(config)

    def start_pages(self, config: MkDocsConfig, files: Files, nav: Navigation) -> None:
        # Read now, since other plugins set variables for pages as they are configured.
        self._world.use_environ(page_environ())
        saved = Reuse(self._world, self._store, self.output)
        site_key = partial(settings.site_key, config, nav, files, self.all_files, self._world)
        writing = Writing(saved, self.output, config, site_key)
        self.pages = Pages(self.book, saved, writing, config, files, self.serving, self.listed)
        self.live.convert_stray = self.pages.convert_stray
        self.pages.start()
        if self._watcher:
            self._runner.meanwhile = self.pages.cancel_outdated
        theme.compile_while(self._runner.is_starting, config.theme)

    def end(self, is_whole: bool) -> None:
        self._patches.undo()
        self.output.finish()
        if not is_whole:
            return
        log.info(f"asrun: pages: {self._runner.summary()}")
        if self._watcher:
            self._watcher.after_build(self.book)
        self._builds += 1
        self._save_hashes()
        self._store.prune(whole_folder=self._builds == 1)

    def watch(self, server: "LiveReloadServer", config: MkDocsConfig) -> None:
        from asrun.host.server import take_over

        if not (watcher := self._watcher):  # `mkdocs serve --clean` starts as a plain build.
            watcher = self._before_build(config)
            watcher.after_build(self.book)
        take_over(server, config, watcher, lambda: self.book.is_outdated)
        self._runner.warm_up()

    def close(self) -> None:
        self._patches.undo()
        if self._watcher:
            self._watcher.stop()
        self._runner.close()

    def _before_build(self, config: MkDocsConfig) -> "Watcher":
        from asrun.watch import Watcher

        self._watcher = self._watcher or Watcher(self._world, config.site_dir)
        self._watcher.before_build(self._world, [config.docs_dir, *theme.own_folders(config.theme)])
        return self._watcher

    def _save_hashes(self) -> None:
        """Spares the next process from reading every unchanged file again."""
        used = {question[5:] for question in self._world.answers if question.startswith("file:")}
        hashes = self._world.hashes
        kept = {name: entry for name, entry in list(hashes.items()) if name in used}
        if self._store.get("hashes") != kept and self._builds == 1:
            self._store.put("hashes", kept)
