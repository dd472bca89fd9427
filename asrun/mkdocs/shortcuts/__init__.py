"""Every patch to MkDocs. Each skips work whose inputs are unchanged, and changes no output."""

import gc
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from markdown import Markdown
from mkdocs import utils
from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from asrun.execute.dependencies import Python
from asrun.execute.store import Store
from asrun.execute.world import World
from asrun.mkdocs.plain import Plain
from asrun.mkdocs.shortcuts import keys, theme
from asrun.mkdocs.shortcuts.converting import Converting
from asrun.mkdocs.shortcuts.output import Output
from asrun.mkdocs.shortcuts.patches import wrapped
from asrun.mkdocs.shortcuts.templating import Templating
from asrun.model import Fence

if TYPE_CHECKING:
    from asrun.mkdocs.edition import Edition


class Shortcuts(Plain):
    _converting: Converting
    _templating: Templating

    def __init__(self, world: World, store: Store) -> None:
        self._world, self._store, self._output = world, store, Output()
        # A server goes on with the packages that it started with, whatever is installed later.
        self._python = world.ask(Python())

    def begin(self, config: MkDocsConfig, until_end: ExitStack) -> None:
        patches = [
            wrapped(Page, "render", lambda *args: self._converting.render(*args)),
            wrapped(mkdocs_build, "_build_page", lambda *a, **k: self._templating.page(*a, **k)),
            wrapped(mkdocs_build, "_build_template", lambda *a: self._templating.template(*a)),
            wrapped(utils, "clean_directory", self._output.clean),
            wrapped(File, "copy_file", self._output.copy_file),
            *([] if keys.stranger(config, "env") else [wrapped(Theme, "get_env", theme.quick_env)]),
        ]
        until_end.callback(self._output.finish)
        gc.set_threshold(50_000)  # A build keeps nearly all that it makes until its end.
        for patch in patches:
            until_end.enter_context(patch)

    def syntax_key(self, config: MkDocsConfig) -> str:
        return keys.of_syntax(config, self._world, self._python)

    def started(self, edition: "Edition", nav: Navigation) -> None:
        self._converting = Converting(edition)
        self._templating = Templating(edition, nav, self._output, self._python)
        theme.compile_while(edition.build.runner.is_starting, edition.config.theme)

    def convert_fence(self, fence: Fence, output: str, md: Markdown) -> str:
        return self._converting.fence(fence, output, md)

    def write(self, path: str, content: bytes) -> None:
        self._output.write(path, hash(content), lambda: content)

    def rebuilder(self, server: Any, until_shutdown: ExitStack) -> Callable[[], None]:
        def at_once() -> None:
            with server._rebuild_cond:
                server._want_rebuild = True
                server._rebuild_cond.notify_all()

        server.build_delay = 0.001
        return at_once
