"""Puts asrun's watcher in place of the preview server's, which polls and knows only docs/."""

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from asrun.watch import Watcher


def take_over(server: LiveReloadServer, config: MkDocsConfig, watcher: Watcher) -> None:
    build = server.builder

    def rebuild() -> None:
        with server._rebuild_cond:
            server._want_rebuild = True
            server._rebuild_cond.notify_all()

    def build_unwatched() -> None:
        with watcher.paused():
            build()

    server.builder = build_unwatched
    server.build_delay = 0.001
    server.unwatch(config.docs_dir)
    watcher.start(rebuild)
