"""Puts each notebook that the configuration names among MkDocs' files, as a Markdown page."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from pathspec import GitIgnoreSpec

from asrun.build import Build
from asrun.execute import dependencies
from asrun.markup.notebooks import Converted, convert

_ENDINGS = (".ipynb", ".qmd", ".py")


class Notebooks:
    def __init__(
        self, patterns: Sequence[str], files: Files, config: MkDocsConfig, build: Build
    ) -> None:
        self._build, self._config = build, config
        self.pages: dict[str, File] = {}  # By the name of its page, as is the next.
        self.sources: dict[str, str] = {}
        named = GitIgnoreSpec.from_lines(patterns)
        for file in [
            f for f in files if f.src_uri.endswith(_ENDINGS) and f.src_dir == config.docs_dir
        ]:
            if named.match_file(file.src_uri) and not _is_hidden(file):
                uri = posixpath.splitext(file.src_uri)[0] + ".md"
                if uri in files.src_uris:
                    other = self.sources.get(uri, uri)
                    raise PluginError(f"{file.src_uri} and {other} would be the same page")
                # As if it were in docs/, the only kind of page that mkdocs-static-i18n takes.
                folders = config.docs_dir, config.site_dir, config.use_directory_urls
                self.pages[uri] = File(uri, *folders, inclusion=file.inclusion)
                self.sources[uri] = file.src_uri
                files.remove(file)
                files.append(self.pages[uri])
        build.live.notebooks = {source: uri for uri, source in self.sources.items()}
        if config.nav and self.sources:
            config.nav = _renamed(config.nav, build.live.notebooks)

    def fill(self, files: Files) -> None:
        for uri, source in self.sources.items():
            if file := files.src_uris.get(uri):
                give_text(file, self.read(uri).text, os.path.join(self._config.docs_dir, source))
                file.edit_uri = source

    def read(self, uri: str) -> Converted:
        """As its file is now."""
        world, store = self._build.world, self._build.store
        path = Path(self._config.docs_dir, self.sources[uri])
        is_index = self.pages[uri].name.partition(".")[0] == "index"
        up = "../" if self._config.use_directory_urls and not is_index else ""
        file = dependencies.File(world.name(os.fspath(path)))
        python = world.answer(dependencies.Python())
        slot = f"notebook:{(content_hash := world.ask(file))} {path.suffix} {up} {python}"
        if not (converted := store.get(slot, lambda saved: Converted(*saved))):
            converted = convert(path.read_bytes() if path.is_file() else b"", path.suffix, up)
            if world.ask(file) == content_hash and not converted.fault:
                store.put(slot, converted)
        return converted  # type: ignore[no-any-return]


def give_text(file: File, text: str, path: str | None = None) -> None:
    """It keeps a path, which MkDocs would take away and plugins that ask git for dates need."""
    path = path or file.abs_src_path
    file.content_string, file.abs_src_path = text, path


def _is_hidden(file: File) -> bool:
    """Such as Jupyter's checkpoints."""
    return "/." in f"/{file.src_uri}"


def _renamed(nav: Any, pages: dict[str, str]) -> Any:
    if isinstance(nav, dict):
        return {title: _renamed(item, pages) for title, item in nav.items()}
    return [_renamed(item, pages) for item in nav] if isinstance(nav, list) else pages.get(nav, nav)
