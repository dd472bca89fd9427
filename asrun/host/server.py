"""Fits the preview server with asrun's watcher, and has the browser follow it through any error."""

import logging
from collections.abc import Callable

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from asrun.markup import shown
from asrun.watch import Watcher

log = logging.getLogger("mkdocs.plugins.asrun")


def take_over(
    server: LiveReloadServer, config: MkDocsConfig, watcher: Watcher, outdated: Callable[[], bool]
) -> None:
    """The server's own watcher polls, and knows only docs/."""
    build, error_page, add_script = (
        server.builder,
        server.error_handler,
        server._inject_js_into_html,
    )
    failure = ""

    def rebuild() -> None:
        with server._rebuild_cond:
            server._want_rebuild = True
            server._rebuild_cond.notify_all()

    def build_unwatched() -> None:
        nonlocal failure
        failure = ""
        try:
            with watcher.paused():
                build()
                while outdated():
                    build()
        except Exception as error:  # The server would answer no request until the next good build.
            cause = error.__context__ if isinstance(error, SystemExit) else None
            failure = shown.problems([f"{type(error).__name__}: {cause or error}"])
            said = f"An error happened during the rebuild: {error}"
            log.error(said, exc_info=not isinstance(error, SystemExit))

    def with_script(content: bytes, epoch: int) -> bytes:
        return add_script(content + failure.encode(errors="replace"), epoch)  # type: ignore[no-any-return]

    server.builder = build_unwatched
    server._inject_js_into_html = with_script  # type: ignore[method-assign]
    # Without the script, a page that has gone would not come back.
    server.error_handler = lambda code: with_script(
        error_page(code) or b"%d" % code, server._visible_epoch
    )
    server.build_delay = 0.001
    server.unwatch(config.docs_dir)
    watcher.start(rebuild)
    if outdated():
        rebuild()
