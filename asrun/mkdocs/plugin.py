"""The MkDocs plugin: its options, and which event does what, in the order that they come."""

import logging
import os
import re
import sys
from collections.abc import Mapping
from importlib.resources import files as package_files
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

from asrun.mkdocs import mermaid2, sections
from asrun.mkdocs.docs_folder import DocsFolder
from asrun.mkdocs.edition import Edition
from asrun.mkdocs.notebooks import Notebooks, give_text
from asrun.mkdocs.project import Project

log = logging.getLogger("mkdocs.plugins.asrun")

_STYLES = "assets/asrun.css"
# mkdocs-static-i18n runs at -100, and builds the other languages from its own `on_post_build`.
_FIRST, _BEFORE_I18N, _LAST = 1000, -90, -1000
# On macOS the system's libraries, which NumPy loads, can crash a forked process.
_FORKING_IS_SAFE = hasattr(os, "fork") and sys.platform != "darwin"


class AsrunConfig(Config):
    start = config_options.Choice(("auto", "spawn"), default="auto")
    """How a page gets its process: `auto` forks one where that is safe."""

    notebooks = config_options.ListOfItems(config_options.Type(str), default=[])
    """Patterns, as in .gitignore, for the .ipynb, .qmd and .py files in docs/ that are pages."""

    shortcuts = config_options.Type(bool, default=True)
    """Whether to patch MkDocs so that it skips what is unchanged. The site is the same."""


class AsrunPlugin(BasePlugin[AsrunConfig]):
    project: Project
    _docs: DocsFolder
    _edition: Edition

    def __init__(self) -> None:
        self.checking = False  # Set by `asrun check`, which takes no cache and reports by itself.
        self.trial: Mapping[Path, str] = {}  # Set by `asrun adopt`: other texts for some pages.
        self._command, self._dirty = "", False
        self._depth = 0  # Above 1 in the builds of a site's other languages.
        self._diagrams = mermaid2.Diagrams()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._command, self._dirty = command, dirty

    @event_priority(_FIRST)
    def _begin(self, config: MkDocsConfig) -> None:
        self._depth += 1
        if self._depth > 1:
            return
        if not hasattr(self, "project"):
            root = os.path.abspath(os.path.dirname(config.config_file_path or "."))
            can_fork = _FORKING_IS_SAFE and self.config.start == "auto"
            self.project = Project(root, self._command == "serve", self.checking, can_fork)
        self._diagrams.begin(config)
        self.project.begin(config, self.config.shortcuts)

    @event_priority(_BEFORE_I18N)
    def _add_extension(self, config: MkDocsConfig) -> None:
        fences = config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        if not self.project.live.adopt(fences):
            raise PluginError("asrun needs markdown-exec: add both to `plugins` in mkdocs.yml")
        extensions: list[Any] = config.markdown_extensions
        if self.project.live not in extensions:
            # These bring fences of their own, and the last to come would take every fence.
            rivals = [name for name in extensions if str(name).endswith(("extra", "fenced_code"))]
            extensions.sort(key=lambda name: name not in rivals)
            extensions.append(self.project.live)
            config.extra_css.insert(0, _STYLES)

    on_config = CombinedEvent(_begin, _add_extension)

    @event_priority(_FIRST)
    def _list_files(self, files: Files, config: MkDocsConfig) -> None:
        self._docs = DocsFolder(files, config)
        self.project.notebooks = Notebooks(self.config.notebooks, files, config, self.project.build)

    @event_priority(_BEFORE_I18N)
    def _add_files(self, files: Files, config: MkDocsConfig) -> None:
        sections.add_list_page(files, config, self.project.notebooks)
        if _STYLES not in files.src_uris:
            styles = str(package_files("asrun.reader") / "asrun.css")
            files.append(File.generated(config, _STYLES, abs_src_path=styles))

    @event_priority(_LAST)
    def _fill_files(self, files: Files, config: MkDocsConfig) -> None:
        self.project.notebooks.fill(files)
        sections.fill_list_page(files, config)
        self.project.build.goes_on = bool(self.trial)
        for file in files.documentation_pages() if self.trial else ():
            if text := self.trial.get(Path(config.docs_dir, file.src_uri)):
                give_text(file, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))

    on_files = CombinedEvent(_list_files, _add_files, _fill_files)

    @event_priority(_LAST)
    def on_nav(self, nav: Navigation, config: MkDocsConfig, files: Files) -> None:
        """Every page is planned and set running."""
        self._edition = Edition(self.project, config, files, self._docs)
        self._edition.start(nav, self._dirty)

    @event_priority(_LAST)
    def on_page_markdown(self, markdown: str, page: Page, **_: Any) -> None:
        """The page's result is awaited. MkDocs then converts, and the extension puts it in."""
        self._edition.prepare(page, markdown)

    @event_priority(_FIRST)
    def _complete(self, html: str, /, page: Page, **_: Any) -> str:
        return self._edition.complete(page, html)

    @event_priority(_LAST)
    def _annotate(self, html: str, /, page: Page, **_: Any) -> str:
        return self._edition.annotate(page, html)

    on_page_content = CombinedEvent(_complete, _annotate)

    @event_priority(_FIRST)
    def on_env(self, env: Any, **_: Any) -> None:
        """Pages that another's writing overtook are done again, and then their files go out."""
        self._edition.settle()
        self._edition.publish()

    @event_priority(0.5)
    def _before_mermaid2(self, output: str, **_: Any) -> str:
        return self._diagrams.take_out(output)

    @event_priority(-0.5)
    def _after_mermaid2(self, output: str, **_: Any) -> str:
        return self._diagrams.put_back(output)

    @event_priority(_LAST)
    def _withhold_if_failed(self, output: str, page: Page, **_: Any) -> str:
        return "" if page.file.src_uri in self._edition.withheld else output

    on_post_page = CombinedEvent(_before_mermaid2, _after_mermaid2, _withhold_if_failed)

    @event_priority(_LAST)
    def on_post_build(self, config: MkDocsConfig) -> None:
        self._depth -= 1
        if self._depth:
            return
        build = self.project.build
        self._end(is_whole=True)
        if (problems := build.problems()) and not (self.checking or build.is_outdated):
            count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
            report = "\n\n".join([f"asrun: {count}", *map(build.worded, problems)])
            if self._command != "serve":
                raise PluginError(report)
            # Under --strict an error would stop the build, and the page could not show it.
            log.log(logging.INFO if config.strict else logging.ERROR, report)

    def on_build_error(self, error: Exception) -> None:
        if self._depth:
            self._depth = 0
            self._end(is_whole=False)

    def on_serve(self, server: Any, config: MkDocsConfig, **_: Any) -> None:
        self.project.serve(server, config)

    def on_shutdown(self) -> None:
        if project := vars(self).pop("project", None):
            project.close()
        self._depth = 0

    def _end(self, is_whole: bool) -> None:
        self.project.end(is_whole)
        if not self._command:  # Called as a library, with no `on_shutdown` to come.
            self.on_shutdown()
