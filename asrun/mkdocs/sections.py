"""Sections among MkDocs' files: links by ID, their notes, and the generated list of them all."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from html import escape, unescape
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as SitePage
from mkdocs.utils import get_relative_url

from asrun.build import Build
from asrun.mkdocs.notebooks import Notebooks
from asrun.mkdocs.pages import language_being_built, split_front_matter, text_of
from asrun.model import Page, Rendered, digest
from asrun.reader import notes
from asrun.versions import accepted, translations
from asrun.versions.identity import section_id

LIST_PAGE = "sections.md"


def add_list_page(files: Files, config: MkDocsConfig, notebooks: Notebooks) -> None:
    """Adds it as if it were in docs/, the only kind of page that mkdocs-static-i18n takes."""
    texts = (text_of(file, notebooks) for file in files.documentation_pages())
    ids = ("section" in text and section_id(split_front_matter(text)[1]) for text in texts)
    if LIST_PAGE not in files.src_uris and any(ids):
        inclusion = InclusionLevel.NOT_IN_NAV if config.nav else InclusionLevel.INCLUDED
        folders = config.docs_dir, config.site_dir
        files.append(File(LIST_PAGE, *folders, config.use_directory_urls, inclusion=inclusion))


def fill_list_page(files: Files, config: MkDocsConfig) -> None:
    if file := files.get_file_from_path(LIST_PAGE):
        if file.abs_src_path and not os.path.exists(file.abs_src_path):
            said = notes.phrases(language_being_built(config))
            file.content_string = f"# {said['sections']}\n\n{said['promise']}\n"
            file.generated_by = "asrun"
        files.remove(file)
        files.append(file)  # Last, so that every title is known by its turn.


class Sections:
    """The sections of one language."""

    def __init__(self, build: Build, config: MkDocsConfig, files: Files) -> None:
        self._build, self._config = build, config
        self._list = files.get_file_from_path(LIST_PAGE)
        self._by_id: dict[str, tuple[File, Page]] = {}

    def add(self, file: File, page: Page) -> None:
        if id_ := section_id(page.meta):
            self._by_id.setdefault(id_, (file, page))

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

    def annotate(self, content: str, site_page: SitePage, rendered: Rendered) -> str:
        page = rendered.page
        if page.original and translations.is_outdated(self._translated, rendered):
            content = notes.under_title(content, notes.outdated(page))
        if id_ := section_id(page.meta):
            href = get_relative_url(self._lasting_url(id_), site_page.url)
            content = notes.under_title(content, notes.heading(page, href))
            versions = notes.package_versions(self._build.world, self._build.store)
            content += "\n" + notes.provenance(rendered, versions)
        if site_page.file is self._list and self._by_id:
            rows = [
                (page, _title(file), file.url_relative_to(site_page.file))
                for file, page in map(self._by_id.__getitem__, sorted(self._by_id, key=_natural))
            ]
            content += "\n" + notes.index(rows, language_being_built(self._config))
        return content

    def redirects(self) -> Iterator[tuple[str, str]]:
        """The path and the HTML of each section's lasting address."""
        for id_, (file, page) in self._by_id.items():
            url = self._lasting_url(id_)
            path = os.path.join(self._config.site_dir, url.removesuffix("index.html"), "index.html")
            yield (
                os.path.normpath(path),
                notes.redirect(id_, get_relative_url(file.url, url), page.language),
            )

    def _lasting_url(self, id_: str) -> str:
        base = (self._list.url if self._list else "sections").removesuffix(".html").rstrip("/")
        return f"{base}/{id_}/" + ("" if self._config.use_directory_urls else "index.html")

    @cached_property
    def _translated(self) -> dict[str, object]:
        try:
            return accepted.load(self._build.world.root, accepted.TRANSLATIONS)
        except accepted.Unreadable as error:
            self._build.other_problems.add(error.problem)
            return {}


def _title(file: File) -> str:
    """As HTML: a title from a heading is escaped already, one from front matter is not."""
    return escape(unescape(str(file.page and file.page.title)))


def _natural(id_: str) -> list[tuple[int, str]]:
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", id_)]
