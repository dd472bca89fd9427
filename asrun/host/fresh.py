"""Builds a site from nothing into a temporary folder, for the `asrun` command to examine."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.structure.files import InclusionLevel, get_files
from mkdocs.utils import meta

from asrun.book import Book, Source
from asrun.host import language
from asrun.model import Problem
from asrun.plugin import AsrunPlugin
from asrun.sections import published
from asrun.sections.identity import section_id
from asrun.sections.languages import Languages


class CannotBuild(Exception):
    """There is no site to examine."""


@dataclass(frozen=True)
class Built:
    book: Book
    site_dir: str
    base_path: str
    warnings: list[Problem]  # From MkDocs and the other plugins.
    languages: Languages
    pages: list[Source]
    unbuilt: list[Source]  # Drafts, excluded pages, and those of languages left out of this build.

    @property
    def root(self) -> str:
        return self.book.world.root

    def unbuilt_of(self, id_: str, pages: list[Source]) -> list[Source]:
        """The rest of a section. One with no ID may inherit it, or have broken front matter."""
        return [
            page
            for page in self.unbuilt
            if section_id(page.meta) == id_
            or (page.original == pages[0].original and not section_id(page.meta))
        ]


class _Listener(logging.Handler):
    def __init__(self, config_name: str) -> None:
        super().__init__()
        self.config_name = config_name
        self.warnings: list[Problem] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.warnings.append(Problem(self.config_name, 1, record.getMessage()))
        elif record.name.endswith(".asrun"):
            print(record.getMessage(), file=sys.stderr)


@contextmanager
def fresh_build(config_file: str) -> Iterator[Built]:
    folder, name = os.path.split(os.path.abspath(config_file))
    listener = _Listener(name)
    logging.getLogger("mkdocs").addHandler(listener)
    logging.getLogger("mkdocs").setLevel(logging.INFO)
    # `asrun check` follows the links itself, and can then give each a line number.
    ignored = dict.fromkeys(("not_found", "anchors", "unrecognized_links"), logging.DEBUG)
    with tempfile.TemporaryDirectory(prefix="asrun-site-") as site_dir, chdir(folder):
        try:
            config = load_config(name, site_dir=site_dir, strict=False)
            config.validation.links.update(ignored)
            if not isinstance(plugin := config.plugins.get("asrun"), AsrunPlugin):
                raise CannotBuild(f"{name} does not list asrun under `plugins`")
            plugin.checking = True
            languages = _languages(config)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
                book = plugin.project.book
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            raise CannotBuild("\n".join([*map(str, listener.warnings), error.message])) from None
        except UnicodeDecodeError as error:  # MkDocs has logged which file.
            raise CannotBuild("\n".join(map(str, listener.warnings)) or str(error)) from None
        base_path = urlsplit(config.site_url or "/").path.rstrip("/") + "/"
        _find_published(book, config, site_dir)
        pages = _pages(book, config, languages)
        yield Built(book, site_dir, base_path, listener.warnings, languages, *pages)


def _find_published(book: Book, config: MkDocsConfig, site_dir: str) -> None:
    results = [source.result for source in book.sources.values()]
    made = {name for result in results for name in result.reads.written}
    if any(result.reads.unseen for result in results):
        made.update(book.changed_files(site_dir))
    files = [file for file in get_files(config) if file.inclusion.is_included()]
    assets = {book.world.name(str(f.abs_src_path)) for f in files if not f.is_documentation_page()}
    figures = {hash_: lines for result in results for hash_, lines in result.figures.items()}
    for source in book.sources.values():
        source.published = published.parts(source, assets, made, figures)


def _languages(config: MkDocsConfig) -> Languages:
    i18n: Any = config.plugins.get("i18n")
    if not i18n:
        return Languages(language.of_site(config))
    default = i18n.default_language
    if i18n.config.build_only_locale:  # It has been made the default, in place of the real one.
        default = _default_as_written(config.config_file_path) or default
    return Languages(default, i18n.all_languages, i18n.config.docs_structure == "folder")


def _default_as_written(config_file: str) -> str | None:
    written = MkDocsConfig(config_file)
    with open(config_file, "rb") as file:
        written.load_file(file)
    plugins = written["plugins"]
    entries = plugins if isinstance(plugins, list) else [plugins]
    i18n = next(entry["i18n"] for entry in entries if isinstance(entry, dict) and "i18n" in entry)
    return next((entry["locale"] for entry in i18n["languages"] if entry.get("default")), None)


def _pages(
    book: Book, config: MkDocsConfig, languages: Languages
) -> tuple[list[Source], list[Source]]:
    """Those built and the others, each in the language that it has in a build of the whole site."""
    built, unbuilt = dict(book.sources), []
    for file in get_files(config).documentation_pages(inclusion=InclusionLevel.all):
        name = book.world.name(os.path.join(config.docs_dir, file.src_path))
        original, locale = languages.split(file.src_uri)
        is_translation = locale != languages.default
        if name not in built:
            text = ""
            with suppress(OSError, ValueError):
                text = file.content_string
            read = text, *meta.get_data(text)
            unbuilt.append(Source(name, original, locale, is_translation, *read, book.world))
        elif languages.listed:
            built[name] = replace(built[name], language=locale, is_translation=is_translation)
    return list(built.values()), unbuilt
