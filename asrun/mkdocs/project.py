"""What lasts from one build of a site to the next, and the start and end of each build."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig

from asrun.build import Build
from asrun.execute.dependencies import File
from asrun.execute.runner import Runner, page_environ
from asrun.execute.store import CACHE_FOLDER, Store
from asrun.execute.world import World
from asrun.markup.extension import LiveCode
from asrun.mkdocs import pages
from asrun.mkdocs.notebooks import Notebooks
from asrun.mkdocs.plain import Plain
from asrun.mkdocs.shortcuts import Shortcuts
from asrun.model import Rendered

if TYPE_CHECKING:  # A build does not need the server, which is slow to import.
    from asrun.mkdocs.preview import Preview

log = logging.getLogger("mkdocs.plugins.asrun")


class Project:
    build: Build
    notebooks: Notebooks

    def __init__(self, root: str, serving: bool, checking: bool, can_fork: bool) -> None:
        self.serving, self.checking = serving, checking
        self.live = LiveCode()
        self.preview: Preview | None = None
        self.written: list[tuple[Rendered, str]] = []  # Each page in each language, with its path.
        self.until_end, self._until_shutdown = ExitStack(), ExitStack()
        cache = Path(root, CACHE_FOLDER)
        self._store = Store(None if checking else cache)
        self._world = World(root, page_environ(), dict(self._store.get("hashes") or {}))
        earlier = Store(cache) if checking and cache.is_dir() else None
        self._runner = Runner(self._world, self._store, earlier, can_fork=can_fork, serving=serving)
        self._shortcuts = Shortcuts(self._world, self._store)
        self.path: Plain = self._shortcuts
        self._builds = 0

    def begin(self, config: MkDocsConfig, shortcuts: bool) -> None:
        self._world.refresh()
        self._runner.begin()
        self.build, self.written = Build(self._world, self._store, self._runner, self.live), []
        self.languages = pages.languages(config)
        self.path = self._shortcuts if shortcuts else Plain()
        self.path.begin(config, self.until_end)
        if self.serving or self.preview:
            self._open_preview(config).before_build(self._world, config)

    def end(self, is_whole: bool) -> None:
        self.until_end.close()
        if not is_whole:
            return
        log.info(f"asrun: pages: {self._runner.summary()}")
        if self.preview:
            self.preview.after_build(self.build)
        self._builds += 1
        self._save_hashes()
        self._store.prune(whole_folder=self._builds == 1)

    def serve(self, server: Any, config: MkDocsConfig) -> None:
        if not self.preview:  # `mkdocs serve --clean` starts as a plain build.
            self._open_preview(config).before_build(self._world, config)
            self._open_preview(config).after_build(self.build)
        self._open_preview(config).attach(
            server, config, self.path.rebuilder(server, self._until_shutdown)
        )
        self._runner.warm_up()

    def close(self) -> None:
        self.until_end.close()
        if self.preview:
            self.preview.close()
        self._until_shutdown.close()
        self._runner.close()

    def _open_preview(self, config: MkDocsConfig) -> "Preview":
        from asrun.mkdocs.preview import Preview

        self.preview = self.preview or Preview(self._world, config.site_dir)
        return self.preview

    def _save_hashes(self) -> None:
        """Spares the next process from reading every unchanged file again."""
        self._store.keep("hashes")
        if self._builds > 1:
            return
        used = {file.name for file in list(self._world.answers) if isinstance(file, File)}
        kept = {name: entry for name, entry in list(self._world.hashes.items()) if name in used}
        if self._store.get("hashes") != kept:
            self._store.put("hashes", kept)
