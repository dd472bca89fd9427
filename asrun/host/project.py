"""What lasts from one build of a site to the next, and the start and end of each build."""

import logging
from pathlib import Path
from typing import Any

from mkdocs import utils
from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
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
from asrun.markup.extension import LiveCode
from asrun.run.runner import Runner, page_environ
from asrun.run.store import CACHE_FOLDER, Store
from asrun.run.world import World
from asrun.sections import accepted

log = logging.getLogger("mkdocs.plugins.asrun")


class Project:
    def __init__(self, root: str, *, serving: bool, can_fork: bool, cached: bool) -> None:
        self.serving = serving
        self.live = LiveCode()
        self.output = Output()
        self.all_files: list[str] = []
        self._store = Store(Path(root, CACHE_FOLDER) if cached else None)
        self._world = World(root, page_environ(), dict(self._store.get("hashes") or {}))
        self._runner = Runner(self._world, self._store, log, can_fork=can_fork, serving=serving)
        self._patches = Patches()
        self._watcher: Any = None
        self._folders: dict[str, dict[str, str]] = {}
        self._builds = 0
        self._site_dir = ""
        self.book = Book(self._world, self._store, self._runner, self.live)
        self.pages: Pages

    def begin(self, config: MkDocsConfig) -> None:
        self._world.refresh()
        self._runner.begin()
        self._site_dir = config.site_dir
        self.book = Book(self._world, self._store, self._runner, self.live)
        patches = self._patches
        patches.wrap(Page, "render", lambda *args: self.pages.render(*args))
        patches.wrap(mkdocs_build, "_build_page", lambda *a, **k: self.pages.build(*a, **k))
        patches.wrap(mkdocs_build, "_build_template", lambda *a: self.pages.build_template(*a))
        patches.wrap(utils, "clean_directory", self.output.clean)
        patches.wrap(File, "copy_file", self.output.copy_file)
        patches.set(File, "is_modified", lambda _: True)  # `--dirty` would miss edits to data.
        if not settings.stranger(config, ("env",)):
            patches.wrap(Theme, "get_env", theme.quick_env)
        if self.serving:
            from asrun.watch import snapshot

            names = map(self._world.name, [config.docs_dir, *theme.own_folders(config.theme)])
            self._folders = {name: snapshot(self._world, name) for name in names}
            self._world.answer(_TRANSLATIONS)

    def start_pages(self, config: MkDocsConfig, files: Files, nav: Navigation) -> None:
        # Read now, since other plugins set variables for pages as they are configured.
        self._world.use_environ(page_environ())
        saved = Reuse(self._world, self._store, self.output)
        self.pages = Pages(
            self.book, saved, self.output, config, files, nav, self.all_files, self.serving
        )
        self.live.convert_stray = self.pages.convert_stray
        self.pages.start()

    def end(self, is_whole: bool) -> None:
        self._patches.undo()
        self.output.finish()
        if not is_whole:
            return
        log.info(f"asrun: pages: {self._runner.summary()}")
        self._expect()
        self._builds += 1
        self._save_hashes()
        self._store.prune(whole_folder=self._builds == 1)

    def watch(self, server: LiveReloadServer, config: MkDocsConfig) -> None:
        from asrun.host.server import take_over

        self._watcher = take_over(server, self._world, config)
        self._expect()
        self._watcher.start()
        self._runner.warm_up()

    def close(self) -> None:
        self._patches.undo()
        if self._watcher:
            self._watcher.stop()
        self._runner.close()

    def _expect(self) -> None:
        if not self._watcher:
            return
        sources, results = self.book.sources.values(), self._runner.results().values()
        answers = {
            question: self._world.answer(question) for question in (_TRANSLATIONS, "python:")
        }
        for found in (
            *(source.included for source in sources),
            *(r.reads.answers for r in results),
        ):
            answers |= found
        unseen = any(result.reads.unseen for result in results) or any(
            source.rendering and not source.rendering.is_repeatable for source in sources
        )
        watched = {q: a for q, a in answers.items() if not q.startswith(("env:", "host:"))}
        written = [name for result in results for name in result.reads.written]
        doubtful = set(self.book.changed_files(self._site_dir) if unseen else ()).difference(
            written
        )
        if self.book.problems():  # One may be a page that was written too late.
            doubtful.update(name for name in written if name.endswith(".md"))
        self._watcher.expect(watched, self._folders, written, unseen, doubtful)

    def _save_hashes(self) -> None:
        """Spares the next process from reading every unchanged file again."""
        used = {question[5:] for question in self._world.answers if question.startswith("file:")}
        hashes = self._world.hashes
        kept = {name: entry for name, entry in list(hashes.items()) if name in used}
        if self._store.get("hashes") != kept and self._builds == 1:
            self._store.put("hashes", kept)


_TRANSLATIONS = f"file:{accepted.file_of(accepted.TRANSLATIONS)}"
