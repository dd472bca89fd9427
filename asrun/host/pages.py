"""Stands between MkDocs and its pages: runs each before it is converted, and reuses what it can."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, get_files
from mkdocs.structure.pages import Page
from mkdocs.utils import meta

from asrun.book import Book, Source
from asrun.host import language, reuse, settings
from asrun.host.sections import Sections
from asrun.host.writing import Writing, files_folder
from asrun.markup import shown
from asrun.markup.render import Blocks, Rendering, Surroundings
from asrun.model import Problem, Reads, digest
from asrun.sections import identity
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
        listed: set[str],
    ) -> None:
        self._book, self._saved, self._config, self._files = book, saved, config, files
        self._serving, self._listed = serving, listed
        self._held: dict[str, list[logging.LogRecord]] = {}
        self._saves: dict[str, object] = {}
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
        for problem in identity.build_problems(self._sources.values()):
            if problem not in (standing := self._book.sources[problem.file].standing):
                standing.append(problem)

    def source(self, file: File) -> Source:
        if file.src_uri not in self._sources:
            world = self._book.world
            name = world.name(os.path.join(self._config.docs_dir, file.src_path))
            text, standing = "", []
            try:
                text = file.content_string
            except UnicodeDecodeError as error:
                line = error.object.count(b"\n", 0, error.start) + 1
                standing = [Problem(name, line, "this is not UTF-8 text; save the file as UTF-8")]
            except OSError as error:
                standing = [Problem(name, 1, f"it cannot be read: {error.strerror}")]
            if standing:
                file.content_string = ""
            whose = language.original_uri(file), *language.of_file(file, self._config)
            source = Source(name, *whose, text, *meta.get_data(text), world, standing=standing)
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
        key, self._held[source.file] = self._key(page, source), []
        if key and not source.problems and self._saved.restore(page, source, files, key):
            return
        spy = reuse.LinkSpy(files)

        def convert() -> str:
            render(page, config, spy)
            return page.content or ""

        earlier = self._saved.blocks(page, self._syntax.key)
        rendering = self._rendering(page, source, earlier, files_folder(page))
        with reuse.heard() as messages, _holding_link_messages() as self._held[source.file]:
            page.content = self._book.render(source, rendering, convert)
        is_quiet = not (source.problems or messages.told or self._held[source.file])
        if source.problems and not self._shows_problems:
            page.content = ""
        elif key and source.is_repeatable() and is_quiet:
            self._saved.save(page, source, spy, key)
            self._saved.save_blocks(page, self._syntax.key, rendering.blocks)

    def convert_stray(self, markdown: str, convert: Callable[[], str]) -> str:
        source = self._book.run_stray(markdown, self._syntax)
        page = self._config._current_page or self._files.documentation_pages()[0].page
        assert page
        folder = f"{files_folder(page)}/{digest(markdown)[:8]}"  # One page shows many excerpts.
        self.writing.downloads(page, source, folder)
        return self._book.render(source, self._rendering(page, source, {}, folder), convert)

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
            names = self._follow_docs_folder()
            outdated = [
                self._files.src_uris[uri].page
                for uri, source in self._sources.items()
                if source.file in again
                or book.world.change(source.included)
                or self._mentions(uri, names)
            ]
            if not outdated:
                break
            for page in filter(None, outdated):
                mkdocs_build._populate_page(page, self._config, self._files)
        for record in (record for records in self._held.values() for record in records):
            logging.getLogger(record.name).handle(record)

    def cancel_outdated(self) -> None:
        """Looks for saves to the pages that are still running."""
        world, running = self._book.world, set(self._book.runner.unfinished())
        for uri, source in self._sources.items():
            if source.file not in running or not (path := self._files.src_uris[uri].abs_src_path):
                continue
            questions = [f"file:{source.file}", *source.included]
            answers = list(map(world.ask, questions))
            if self._saves.get(source.file) == answers:
                continue
            self._saves[source.file] = answers
            try:
                text = Path(path).read_text("utf-8-sig")
            except (OSError, ValueError):
                text = ""
            if text != source.text or answers[1:] != list(source.included.values()):
                self._book.cancel_outdated(source, meta.get_data(text)[0], self._syntax)

    def build(self, build: Callable[..., None], page: Page, *args: Any, **kwargs: Any) -> None:
        source = self.source(page.file)
        source.content, source.written_to = page.content or "", page.file.abs_dest_path
        if problems := source.all_problems():
            if not self._shows_problems:
                return self.writing.withhold(page)
            page.content = shown.problems(problems) + source.content
        self.writing.downloads(page, source, files_folder(page))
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

    def _rendering(self, page: Page, source: Source, earlier: Blocks, folder: str) -> Rendering:
        site = Surroundings(
            files_folder=folder,
            claim_label=words(source.language)["claim"],
            link_to_section=partial(self.sections.link, page.file),
            run_alone=partial(self._book.run_alone, source),
        )
        return Rendering(self._book.live, source.plan, source.result, site, earlier)

    def _mentions(self, uri: str, names: set[str]) -> bool:
        page = self._files.src_uris[uri].page
        content = unquote(page.content or "") if page and names else ""
        return any(name in content for name in names)

    def _follow_docs_folder(self) -> set[str]:
        """Publishes what pages left in docs/ after MkDocs listed it. Gives the names."""
        results = self._book.runner.results()
        writers = {
            page: r.reads for page, r in results.items() if r.reads.written or r.reads.unseen
        }
        if not writers:
            return set()
        found = get_files(self._config).src_uris
        new, gone = found.keys() - self._listed, self._listed - found.keys()
        self._listed = set(found)
        for file in filter(None, map(self._files.get_file_from_path, gone)):
            if not file.is_documentation_page():
                self._files.remove(file)
        for uri, file in found.items():
            if not file.is_documentation_page():
                if uri in new and uri not in self._files.src_uris:
                    self._files.append(file)
            elif file.inclusion.is_included() and (uri in new or self._was_rewritten(file)):
                self._blame_late_page(self._book.world.name(str(file.abs_src_path)), writers)
        return {uri.rpartition("/")[2] for uri in new | gone if not uri.endswith(".md")}

    def _was_rewritten(self, file: File) -> bool:
        read = self._sources.get(file.src_uri)
        try:
            return bool(read and read.text != file.content_string)
        except (OSError, ValueError):
            return False

    def _blame_late_page(self, name: str, writers: dict[str, Reads]) -> None:
        known = [page for page, reads in writers.items() if name in reads.written]
        # While serving, it is more likely the author's own save, and the next build has it anyway.
        blind = [] if self._serving else [page for page, reads in writers.items() if reads.unseen]
        for page in (known or blind)[:1]:
            who = "it wrote" if known else "it, or another page that runs a program, wrote"
            message = f"{who} the page {name} too late for this build: {_INCLUDE_IT}"
            if source := self._book.sources.get(page.partition("#")[0]):
                source.standing.append(Problem(source.file, 1, message))


@contextmanager
def _holding_link_messages() -> Iterator[list[logging.LogRecord]]:
    """A link that is broken now may lead to a file that a later page writes."""
    held: list[logging.LogRecord] = []
    logger = logging.getLogger(Page.__module__)
    logger.addFilter(held.append)  # type: ignore[arg-type]
    try:
        yield held
    finally:
        logger.removeFilter(held.append)  # type: ignore[arg-type]
