"""Puts asrun's watcher in place of the preview server's, which polls and knows only docs/."""

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from asrun.run.world import World
from asrun.watch import Watcher


def take_over(server: LiveReloadServer, world: World, config: MkDocsConfig) -> Watcher:
    def rebuild() -> None:
        with server._rebuild_cond:
            server._want_rebuild = True
            server._rebuild_cond.notify_all()

    watcher, build = Watcher(world, config.site_dir, rebuild), server.builder

    def build_unwatched() -> None:
        try:
            with watcher.building:
                build()
        finally:
            watcher.look_now()  # For whatever was saved meanwhile.

    server.builder = build_unwatched
    server.build_delay = 0.001
    server.unwatch(config.docs_dir)
    return watcher
