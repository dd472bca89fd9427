"""Stands between MkDocs and its pages: runs each before it is converted, and reuses what it can."""

import logging
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, set_exclusions
from mkdocs.structure.pages import Page
from mkdocs.utils import meta

from asrun.book import Book, Source
from asrun.host import language, reuse, settings
from asrun.host.sections import Sections
from asrun.host.writing import Writing, files_folder
from asrun.markup import shown
from asrun.markup.render import Blocks, Rendering, Surroundings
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
        writing: Writing,
        config: MkDocsConfig,
        files: Files,
        serving: bool,
    ) -> None:
        self._book, self._saved, self._config, self._files = book, saved, config, files
        self._serving = serving
        self._shows_problems = serving or not book.store.is_on_disk  # Neither is published.
        self._syntax = settings.syntax(config, book.world)
        self._sources: dict[str, Source] = {}
        self.writing = writing
        self.sections = Sections(book, config, files)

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
        key = self._key(page, source)
        if key and not source.problems and self._saved.restore(page, source, files, key):
            return
        spy = reuse.LinkSpy(files)

        def convert() -> str:
            render(page, config, spy)
            return page.content or ""

        rendering = self._rendering(page, source, self._saved.blocks(page, self._syntax.key))
        with reuse.heard() as messages:
            page.content = self._book.render(source, rendering, convert)
        if source.problems:
            report = shown.problems(source.problems) + page.content
            page.content = report if self._shows_problems else ""
        elif key and source.is_repeatable() and not messages.told:
            self._saved.save(page, source, spy, key)
            self._saved.save_blocks(page, self._syntax.key, rendering.blocks)

    def convert_stray(self, markdown: str, convert: Callable[[], str]) -> str:
        source = self._book.run_stray(markdown, self._syntax)
        page = self._config._current_page or self._files.documentation_pages()[0].page
        assert page
        self.writing.downloads(page, source)
        return self._book.render(source, self._rendering(page, source, {}), convert)

    def finish(self, page: Page, content: str) -> str:
        page.content = self.sections.annotate(content, page, self.source(page.file))
        if self._book.runner.is_busy():  # Better now, while others still run, than after them all.
            self.writing.index(page)
        return page.content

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
        source = self.source(page.file)
        source.content, source.written_to = page.content or "", page.file.abs_dest_path
        if source.problems and not self._shows_problems:
            return self.writing.withhold(page)
        self.writing.downloads(page, source)
        self.writing.page(page, partial(build, page, *args, **kwargs))

    def _key(self, page: Page, source: Source) -> str:
        """A hash of what the page's HTML rests on; empty if that cannot be known."""
        file = page.file
        site = [self._syntax.key, self.sections.key, reuse.verbosity()]
        own = [
            file.src_uri,
            file.dest_uri,
            file.inclusion.value,
            source.language,
            source.plan.steps,
        ]
        return self._syntax.key and digest(site, own, page.markdown, source.result.digest)

    def _rendering(self, page: Page, source: Source, earlier: Blocks) -> Rendering:
        site = Surroundings(
            files_folder=files_folder(page),
            claim_label=words(source.language)["claim"],
            link_to_section=partial(self.sections.link, page.file),
            run_alone=partial(self._book.run_alone, source),
        )
        return Rendering(self._book.live, source.plan, source.result, site, earlier)

    def _add_written_files(self, source: Source) -> None:
        """Publishes what the page wrote under docs/, which MkDocs listed before it ran."""
        config = self._config
        for path in map(self._book.world.path, source.result.reads.written):
            if not (within(path, config.docs_dir) and os.path.isfile(path)):
                continue
            name = os.path.relpath(path, config.docs_dir)
            file = File(name, config.docs_dir, config.site_dir, config.use_directory_urls)
            set_exclusions([file], config)
            if file.is_documentation_page():
                read = self._sources.get(file.src_uri)
                if file.inclusion.is_included() and not (read and read.text == file.content_string):
                    late = (
                        f"it wrote the page {self._book.world.name(path)} too late for this build"
                    )
                    source.problems.append(Problem(source.file, 1, f"{late}: {_INCLUDE_IT}"))
            elif file.src_uri not in self._files.src_uris:
                self._files.append(file)
