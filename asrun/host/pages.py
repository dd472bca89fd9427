"""Stands between MkDocs and its pages: runs each before it is converted, and reuses what it can."""

import base64
import logging
import os
import posixpath
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import meta

from asrun.book import Book, Source
from asrun.host import language, reuse, settings
from asrun.host.output import Output
from asrun.host.sections import Sections
from asrun.markup import shown
from asrun.markup.render import Rendering, Surroundings
from asrun.model import Problem, digest
from asrun.run.world import within
from asrun.words import words

log = logging.getLogger("mkdocs.plugins.asrun")

_INCLUDE_IT = "build again, or write the file outside docs/ and include it"


class Pages:
    """The pages of one language."""

    def __init__(
        self,
        book: Book,
        saved: reuse.Reuse,
        output: Output,
        config: MkDocsConfig,
        files: Files,
        nav: Navigation,
        all_files: list[str],
        serving: bool,
    ) -> None:
        self._book, self._saved, self._output = book, saved, output
        self._config, self._files, self._nav, self._all_files = config, files, nav, all_files
        self._serving = serving
        self._shows_problems = serving or not book.store.is_on_disk  # Neither is published.
        self._syntax = settings.syntax(config, book.world)
        self._stranger = settings.stranger(config, settings.PAGE_EVENTS)
        self._indexes = [] if self._stranger else reuse.search_indexes(config)
        self._sources: dict[str, Source] = {}
        self.sections = Sections(book, config, files)
        if self._stranger:
            log.debug(f"asrun: every page is templated again, because of {self._stranger}")

    def start(self) -> None:
        """Sets every page running, unless a plugin might yet change its code."""
        ahead = not settings.stranger(self._config, settings.SOURCE_EVENTS, or_pure=True)
        built = InclusionLevel.is_in_serve if self._serving else InclusionLevel.is_included
        for file in self._files.documentation_pages(inclusion=built):
            source = self.source(file)
            self.sections.add(file, source)
            if ahead and file.page:
                self._config._current_page = file.page  # For `!relative` in mkdocs.yml.
                self._book.start(source, self._syntax)
        self._config._current_page = None

    def source(self, file: File) -> Source:
        if file.src_uri not in self._sources:
            world = self._book.world
            name = world.name(os.path.join(self._config.docs_dir, file.src_path))
            try:
                text = file.content_string
            except (OSError, ValueError):  # MkDocs will say so itself.
                text = ""
            identity = language.original_uri(file), *language.of_file(file, self._config)
            source = Source(name, *identity, text, *meta.get_data(text), world)
            self._sources[file.src_uri] = source
            self._book.add(source)
        return self._sources[file.src_uri]

    def render(
        self, render: Callable[..., None], page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        source = self.source(page.file)
        source.meta = page.meta
        self._book.run(source, page.markdown or "", self._syntax)
        if source.result.stderr and not source.problems:
            said = source.places.named(source.result.stderr.rstrip())
            log.info(f"asrun: {source.file} wrote to stderr:\n{said}")
        self._add_written_files(source)
        place = [
            page.file.src_uri,
            page.file.dest_uri,
            page.file.inclusion.value,
            reuse.verbosity(),
        ]
        key = self._syntax.key and digest(
            self._syntax.key,
            place,
            page.markdown,
            source.plan.steps,
            source.result.digest,
            source.language,
            self.sections.key,
        )
        if key and not source.problems and self._saved.restore(page, source, files, key):
            return
        spy = reuse.LinkSpy(files)

        def convert() -> str:
            render(page, config, spy)
            return page.content or ""

        rendering = self._rendering(page, source)
        with reuse.heard() as messages:
            page.content = self._book.render(source, rendering, convert)
        if source.problems:
            page.content = (
                shown.problems(source.problems) + page.content if self._shows_problems else ""
            )
        elif key and rendering.is_repeatable and not messages.told:
            self._saved.save(page, source, spy, key)

    def convert_stray(self, markdown: str, convert: Callable[[], str]) -> str:
        source = self._book.run_stray(markdown, self._syntax)
        page = self._config._current_page or self._nav.pages[0]
        self._write_downloads(page, source)
        return self._book.render(source, self._rendering(page, source), convert)

    def index_early(self, page: Page) -> None:
        """Indexes a page for search while others still run, rather than after them all."""
        for index in self._indexes if self._book.runner.is_busy() else ():
            self._saved.search_entries(index, page, reuse.page_key(page))

    def settle(self) -> None:
        """Converts again the pages whose results or includes a page changed after their turn."""
        book = self._book
        for _ in self._sources:
            again = book.runner.settle(partial(book.changed_files, self._config.site_dir))
            outdated = [
                self._files.src_uris[uri].page
                for uri, source in self._sources.items()
                if source.file in again or book.world.change(source.included)
            ]
            if not outdated:
                break
            for page in filter(None, outdated):
                mkdocs_build._populate_page(page, self._config, self._files)

    def build(self, build: Callable[..., None], page: Page, *args: Any, **kwargs: Any) -> None:
        source, path = self.source(page.file), page.file.abs_dest_path
        source.content, source.written_to = page.content or "", path
        if source.problems and not self._shows_problems:
            return self._output.discard(path)
        self._write_downloads(page, source)
        if self._stranger:
            self._output.discard(path)
            return build(page, *args, **kwargs)
        key = reuse.page_key(page)
        entries = [(index, self._saved.search_entries(index, page, key)) for index in self._indexes]
        for index in self._indexes:  # Done above, once for both ways on.
            index.add_entry_from_context = lambda page: None
        try:
            self._saved.page(
                page, digest(self._site_key, key), partial(build, page, *args, **kwargs)
            )
        finally:
            for index, found in entries:
                del index.add_entry_from_context
                reuse.entries_of(index).extend(found)

    def build_template(self, build: Callable[..., str], name: str, *args: Any) -> str:
        is_own = name in self._config.extra_templates
        if self._stranger or is_own or settings.stranger(self._config, settings.TEMPLATE_EVENTS):
            return build(name, *args)
        slot = f"template:{language.of_site(self._config)}/{name}"
        return self._saved.template(slot, self._site_key, partial(build, name, *args))

    @cached_property
    def _site_key(self) -> str:
        return settings.site_key(
            self._config, self._nav, self._files, self._all_files, self._book.world
        )

    def _rendering(self, page: Page, source: Source) -> Rendering:
        site = Surroundings(
            files_folder=_files_folder(page),
            claim_label=words(source.language)["claim"],
            link_to_section=partial(self.sections.link, page.file),
            run_alone=partial(self._book.run_alone, source),
        )
        return Rendering(self._book.live, source.plan, source.result, site)

    def _add_written_files(self, source: Source) -> None:
        """Publishes what the page wrote under docs/, which MkDocs listed before it ran."""
        config = self._config
        for path in map(self._book.world.path, source.result.reads.written):
            if within(path, config.docs_dir) and os.path.isfile(path):
                name = os.path.relpath(path, config.docs_dir)
                file = File(name, config.docs_dir, config.site_dir, config.use_directory_urls)
                set_exclusions([file], config)
                if not file.is_documentation_page():
                    if file.src_uri not in self._files.src_uris:
                        self._files.append(file)
                elif file.inclusion.is_included():
                    read = self._book.sources.get(name := self._book.world.name(path))
                    if not read or read.text != file.content_string:
                        message = f"it wrote the page {name} too late for this build: {_INCLUDE_IT}"
                        source.problems.append(Problem(source.file, 1, message))

    def _write_downloads(self, page: Page, source: Source) -> None:
        folder = os.path.join(os.path.dirname(page.file.abs_dest_path), _files_folder(page))
        for part in source.parts():
            if part["kind"] == "download":
                content = partial(base64.b64decode, part["base64"])
                self._output.write(os.path.join(folder, part["name"]), part["base64"], content)


def _files_folder(page: Page) -> str:
    return f"{posixpath.basename(page.file.dest_uri).removesuffix('.html')}_files"
