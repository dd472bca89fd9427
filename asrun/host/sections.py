"""Sections among MkDocs' files: links by ID, their notes, and the generated list of them all."""

import os
import posixpath
import re
from functools import cached_property
from html import escape, unescape
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, meta

from asrun.book import Book, Source
from asrun.host import language
from asrun.host.output import Output
from asrun.model import digest
from asrun.sections import accepted, notes
from asrun.sections.identity import section_id
from asrun.words import words

LIST_PAGE = "sections.md"


def add_list_page(files: Files, config: MkDocsConfig) -> None:
    """Adds it as if it were in docs/, the only kind of page that mkdocs-static-i18n takes."""
    if LIST_PAGE not in files.src_uris and any(map(_is_section, files.documentation_pages())):
        inclusion = InclusionLevel.NOT_IN_NAV if config.nav else InclusionLevel.INCLUDED
        folders = config.docs_dir, config.site_dir
        files.append(File(LIST_PAGE, *folders, config.use_directory_urls, inclusion=inclusion))


def fill_list_page(files: Files, config: MkDocsConfig) -> None:
    if file := files.get_file_from_path(LIST_PAGE):
        if file.abs_src_path and not os.path.exists(file.abs_src_path):
            said = words(language.of_site(config))
            file.content_string = f"# {said['sections']}\n\n{said['promise']}\n"
            file.generated_by = "asrun"
        files.remove(file)
        files.append(file)  # Last, so that every title is known by its turn.


def _is_section(file: File) -> bool:
    try:
        text = file.content_string
        return "section" in text and bool(section_id(meta.get_data(text)[1]))
    except (OSError, ValueError):
        return False


class Sections:
    """The sections of one language."""

    def __init__(self, book: Book, config: MkDocsConfig, files: Files) -> None:
        self._book, self._config = book, config
        self._list = files.get_file_from_path(LIST_PAGE)
        self._by_id: dict[str, tuple[File, Source]] = {}

    def add(self, file: File, source: Source) -> None:
        if id_ := section_id(source.meta):
            self._by_id.setdefault(id_, (file, source))

    @cached_property
    def key(self) -> str:
        return digest({id_: [file.src_uri, file.url] for id_, (file, _) in self._by_id.items()})

    def link(self, page: File, target: str, origin: str) -> str:
        id_, hash_, anchor = target.partition("#")
        if id_ not in self._by_id:
            raise LookupError(f"no section has the ID {id_}")
        file = self._by_id[id_][0]
        if not origin:  # MkDocs does not see printed links, so this has to be the final address.
            return file.url_relative_to(page) + hash_ + anchor
        path = posixpath.relpath(file.src_uri, posixpath.dirname(origin) or ".")
        return quote(path) + hash_ + anchor

    def annotate(self, content: str, page: Page, source: Source) -> str:
        said = words(source.language)
        if self._is_outdated(source):
            content = notes.under_title(content, notes.outdated(said))
        if id_ := section_id(source.meta):
            href = get_relative_url(self._lasting_url(id_), page.url)
            content = notes.under_title(content, notes.heading(source, href, said))
            versions = notes.package_versions(self._book.world, self._book.store)
            content += "\n" + notes.provenance(source, versions, said)
        if page.file is self._list and self._by_id:
            rows = [
                (source, _title(file), file.url_relative_to(page.file))
                for _, (file, source) in sorted(
                    self._by_id.items(), key=lambda item: _natural(item[0])
                )
            ]
            content += "\n" + notes.index(rows, words(language.of_site(self._config)))
        return content

    def write_redirects(self, output: Output) -> None:
        for id_, (file, source) in self._by_id.items():
            url = self._lasting_url(id_)
            page = notes.redirect(id_, get_relative_url(file.url, url), source.language)
            path = os.path.join(self._config.site_dir, *url.removesuffix("index.html").split("/"))
            output.write(os.path.join(os.path.normpath(path), "index.html"), page, page.encode)

    def _lasting_url(self, id_: str) -> str:
        base = (self._list.url if self._list else "sections").removesuffix(".html").rstrip("/")
        return f"{base}/{id_}/" + ("" if self._config.use_directory_urls else "index.html")

    def _is_outdated(self, source: Source) -> bool:
        original = source.is_translation and self._originals.get(source.file)
        return bool(original and accepted.is_outdated(self._translated, source, original))

    @cached_property
    def _originals(self) -> dict[str, Source]:
        pairs = accepted.translations(self._book.sources.values())
        return {translation.file: original for translation, original in pairs}

    @cached_property
    def _translated(self) -> dict[str, object]:
        try:
            return accepted.load(self._book.world.root, accepted.TRANSLATIONS)
        except accepted.Unreadable as error:
            self._book.general_problems.append(error.problem)
            return {}


def _title(file: File) -> str:
    """As HTML: a title from a heading is escaped already, one from front matter is not."""
    return escape(unescape(str(file.page and file.page.title)))


def _natural(id_: str) -> list[tuple[int, str]]:
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", id_)]
