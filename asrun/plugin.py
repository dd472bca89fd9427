"""The MkDocs plugin: its options, and which event does what."""

import logging
import os
import sys
from pathlib import Path
from typing import Any

from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from asrun.host import mermaid2, sections
from asrun.host.project import Project

log = logging.getLogger("mkdocs.plugins.asrun")

_STYLES = "assets/asrun.css"
# mkdocs-static-i18n runs at -100, and builds the other languages from its own `on_post_build`.
_FIRST, _BEFORE_I18N, _LAST = 1000, -90, -1000
# On macOS the system's libraries, which NumPy loads, can crash a forked process.
_FORKING_IS_SAFE = hasattr(os, "fork") and sys.platform != "darwin"


class AsrunConfig(Config):
    start = config_options.Choice(("auto", "spawn"), default="auto")
    """How a page gets its process: `auto` forks one where that is safe."""


class AsrunPlugin(BasePlugin[AsrunConfig]):
    def __init__(self) -> None:
        self.checking = False  # Set by `asrun check`, which takes no cache and reports by itself.
        self._serving = False
        self._has_started = False
        self._project: Project | None = None
        self._depth = 0

    @property
    def project(self) -> Project:
        assert self._project
        return self._project

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving, self._has_started = command == "serve", True

    def on_shutdown(self) -> None:
        if self._project:
            self._project.close()
        self._project, self._depth = None, 0

    @event_priority(_FIRST)
    def _begin(self, config: MkDocsConfig) -> None:
        self._depth += 1
        if self._depth > 1:
            return
        root = os.path.abspath(os.path.dirname(config.config_file_path or "."))
        can_fork = _FORKING_IS_SAFE and self.config.start == "auto"
        self._project = self._project or Project(
            root, serving=self._serving, can_fork=can_fork, cached=not self.checking
        )
        mermaid2.assist(config)
        self.project.begin(config)

    @event_priority(_BEFORE_I18N)
    def _configure(self, config: MkDocsConfig) -> None:
        fences = config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        if not self.project.live.adopt(fences):
            raise PluginError("asrun needs markdown-exec: add both to `plugins` in mkdocs.yml")
        extensions: list[Any] = config.markdown_extensions
        if self.project.live not in extensions:
            extensions.append(self.project.live)
            config.extra_css.insert(0, _STYLES)

    on_config = CombinedEvent(_begin, _configure)

    @event_priority(_FIRST)
    def _list_files(self, files: Files, config: MkDocsConfig) -> None:
        self.project.listed = {file.src_uri for file in files if file.src_dir == config.docs_dir}

    @event_priority(_BEFORE_I18N)
    def _add_files(self, files: Files, config: MkDocsConfig) -> None:
        sections.add_list_page(files, config)
        if _STYLES not in files.src_uris:
            styles = str(Path(__file__).with_name("asrun.css"))
            files.append(File.generated(config, _STYLES, abs_src_path=styles))
        self.project.all_files = [file.src_uri for file in files.documentation_pages()]

    @event_priority(_LAST)
    def _fill_files(self, files: Files, config: MkDocsConfig) -> None:
        sections.fill_list_page(files, config)

    on_files = CombinedEvent(_list_files, _add_files, _fill_files)

    @event_priority(_LAST)
    def on_nav(self, nav: Navigation, config: MkDocsConfig, files: Files) -> None:
        self.project.start_pages(config, files, nav)

    @event_priority(_LAST)
    def on_page_content(self, html: str, page: Page, **_: Any) -> str:
        return self.project.pages.finish(page, html)

    @event_priority(_FIRST)
    def on_env(self, env: Any, **_: Any) -> None:
        self.project.pages.settle()

    @event_priority(_BEFORE_I18N)
    def _finish_language(self, config: MkDocsConfig) -> None:
        self.project.pages.sections.write_redirects(self.project.output)

    @event_priority(_LAST)
    def _finish(self, config: MkDocsConfig) -> None:
        self._depth -= 1
        if self._depth:
            return
        problems, is_outdated = self.project.book.problems(), self.project.book.is_outdated
        self._end(is_whole=True)
        if problems and not (self.checking or is_outdated):
            count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
            report = "\n\n".join([f"asrun: {count}", *map(str, problems)])
            if not self._serving:
                raise PluginError(report)
            # Under --strict an error would stop the build, and the page could not show it.
            log.log(logging.INFO if config.strict else logging.ERROR, report)

    on_post_build = CombinedEvent(_finish_language, _finish)

    def on_build_error(self, error: Exception) -> None:
        if self._depth:
            self._depth = 0
            self._end(is_whole=False)

    def on_serve(self, server: Any, config: MkDocsConfig, **_: Any) -> None:
        self.project.watch(server, config)

    def _end(self, is_whole: bool) -> None:
        self.project.end(is_whole)
        if not self._has_started:  # Called as a library, with no `on_shutdown` to come.
            self.on_shutdown()
