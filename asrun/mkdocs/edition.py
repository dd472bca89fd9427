"""The site in one language: takes each of MkDocs' pages through the build."""

import logging
import os
import posixpath
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as SitePage

from asrun.display import html
from asrun.execute.runner import page_environ
from asrun.markup import maths
from asrun.markup.plan import Syntax
from asrun.markup.render import Surroundings
from asrun.mkdocs import docs_folder, pages
from asrun.mkdocs.notebooks import Notebooks, give_text
from asrun.mkdocs.plain import SOURCE_EVENTS, strangers
from asrun.mkdocs.project import Project
from asrun.mkdocs.sections import Sections
from asrun.model import Page, Problem, Rendered, digest
from asrun.reader import notes
from asrun.versions import identity

_LINK_LOG = logging.getLogger(SitePage.__module__)


class Edition:
    def __init__(
        self, project: Project, config: MkDocsConfig, files: Files, docs: docs_folder.DocsFolder
    ) -> None:
        self.config, self.files, self.docs, self.build = config, files, docs, project.build
        self.sections = Sections(self.build, config, files)
        self.withheld: set[str] = set()
        # A link that is broken now may lead to a file that a later page writes.
        self.held_messages: dict[str, list[logging.LogRecord]] = defaultdict(list)
        self._project = project
        self._pages: dict[str, Page] = {}  # By MkDocs' name for the file, as is the next.
        self._rendered: dict[str, Rendered] = {}

    def start(self, nav: Navigation, dirty: bool) -> None:
        build, config, project = self.build, self.config, self._project
        # Read now, since other plugins set variables for pages as they are configured.
        build.world.use_environ(page_environ())
        scripts = str([config.markdown_extensions, list(map(str, config.extra_javascript))]).lower()
        build.live.has_maths_script = any(
            name in scripts for name in ("arithmatex", "mathjax", "katex")
        )
        key = project.path.syntax_key(config)
        build.syntax = Syntax(config.markdown_extensions, config.mdx_configs, key)
        build.live.convert_stray = self._convert_stray
        if project.preview:
            build.runner.meanwhile = partial(
                project.preview.cancel_outdated, build, self._pages, self._reread
            )
        _LINK_LOG.addFilter(self._hold)
        project.until_end.callback(_LINK_LOG.removeFilter, self._hold)
        is_ahead = not strangers(config, *SOURCE_EVENTS)  # Or they may yet change the code.
        built = InclusionLevel.is_in_serve if project.serving else InclusionLevel.is_included
        for file in self.files.documentation_pages(inclusion=built):
            self.sections.add(file, page := self._page(file))
            if dirty:  # MkDocs would skip a page whose data, but not its text, has changed.
                with suppress(FileNotFoundError):
                    os.remove(file.abs_dest_path)
            if is_ahead and file.page:
                config._current_page = file.page  # For `!relative` in mkdocs.yml.
                build.start(page)
        config._current_page = None
        build.other_problems.update(identity.build_problems(self._pages.values()))
        project.path.started(self, nav)

    def prepare(self, site_page: SitePage, markdown: str) -> None:
        page = replace(self._page(site_page.file), meta=site_page.meta)
        self.held_messages.pop(site_page.file.src_uri, None)
        self.build.prepare(page, markdown, self._surroundings(site_page, page, _folder(site_page)))

    def complete(self, site_page: SitePage, content: str) -> str:
        def convert_again() -> str:
            self.held_messages.pop(site_page.file.src_uri, None)
            site_page.render(self.config, self.files)
            return site_page.content or ""

        rendered = self.build.complete(content, convert_again)
        self._rendered[site_page.file.src_uri] = self.build.rendered[rendered.page.file] = rendered
        return rendered.html

    def annotate(self, site_page: SitePage, content: str) -> str:
        return self.sections.annotate(content, site_page, self._rendered[site_page.file.src_uri])

    def settle(self) -> None:
        """Converts again each page whose result, includes or links changed after its turn."""
        build = self.build
        for _ in self._rendered:
            again = build.runner.settle(partial(build.changed_files, self.config.site_dir))
            results = build.runner.results().items()
            writers = {page: r.reads for page, r in results if r.reads.written or r.reads.unseen}
            if not writers:
                break
            names = self.docs.publish_changes(self.files)
            for file in self.docs.late_pages(self._pages):
                name = build.world.name(str(file.abs_src_path))
                build.other_problems.update(docs_folder.blame(name, writers, self._project.serving))
            outdated = [
                self.files.src_uris[uri].page
                for uri, rendered in self._rendered.items()
                if rendered.page.file in again
                or build.world.change(rendered.included)
                or any(name in unquote(rendered.html) for name in names)
            ]
            if not outdated:
                break
            for site_page in filter(None, outdated):
                self._convert(site_page)
        _LINK_LOG.removeFilter(self._hold)
        for record in (record for records in self.held_messages.values() for record in records):
            _LINK_LOG.handle(record)

    def publish(self) -> None:
        """Writes what goes beside the pages. A failed page shows its problems, or is withheld."""
        problems = defaultdict(list)
        for problem in self.build.problems():
            problems[problem.file].append(problem)
        for uri, rendered in self._rendered.items():
            site_page = self.files.src_uris[uri].page
            assert site_page
            content, own = site_page.content or "", problems[rendered.page.file]
            self._project.written.append(
                (replace(rendered, html=content), site_page.file.abs_dest_path)
            )
            if own and not (self._project.serving or self._project.checking):
                self.withheld.add(uri)
                site_page.content = "<!-- withheld -->"
            else:
                site_page.content = (
                    html.problems([*map(self.build.worded, own)]) if own else ""
                ) + content
                self._write_files(rendered, site_page, _folder(site_page))
        for path, redirect in self.sections.redirects():
            self._project.path.write(path, redirect.encode())

    def _page(self, file: File) -> Page:
        if file.src_uri not in self._pages:
            self._pages[file.src_uri] = page = self._read(file)
            if not page.text and (fault := _unreadable(file, self._project.notebooks)):
                self.build.other_problems.add(Problem(page.file, *fault))
                give_text(file, "")  # Or MkDocs would give up on the whole site.
        return self._pages[file.src_uri]

    def _read(self, file: File) -> Page:
        languages = self._project.languages
        uri, language = languages.split(file.src_uri)
        found = self._originals.get(uri) if language != languages.default else None
        original = self._read(found) if found else None
        return pages.read(file, self.config, self._project, original)

    def _reread(self, uri: str) -> Page:
        return self._read(self.files.src_uris[uri])

    @cached_property
    def _originals(self) -> dict[str, File]:
        languages = self._project.languages
        listed = self.docs.listed | self._project.notebooks.pages
        split = ((languages.split(uri), file) for uri, file in listed.items())
        return {uri: file for (uri, language), file in split if language == languages.default}

    def _convert(self, page: SitePage) -> None:
        """As MkDocs did at the page's turn."""
        config, events = self.config, self.config.plugins
        config._current_page = page
        page.read_source(config)
        given = {"page": page, "config": config, "files": self.files}
        page.markdown = events.run_event("page_markdown", page.markdown, **given)
        page.render(config, self.files)
        page.content = events.run_event("page_content", page.content, **given)
        config._current_page = None

    def _convert_stray(self, markdown: str, convert: Callable[[], str]) -> str:
        site_page = self.config._current_page or self.files.documentation_pages()[0].page
        assert site_page
        folder = f"{_folder(site_page)}/{digest(markdown)[:8]}"  # One page shows many excerpts.
        page = self.build.stray(markdown)
        self.build.prepare(page, markdown, self._surroundings(site_page, page, folder))
        rendered = self.build.complete(convert(), convert)
        if page.file not in self.build.rendered:
            self.build.other_problems.update(rendered.problems)
        self._write_files(rendered, site_page, folder)
        return rendered.html

    def _surroundings(self, site_page: SitePage, page: Page, folder: str) -> Surroundings:
        return Surroundings(
            files_folder=folder,
            phrases=notes.phrases(page.language),
            typeset=maths.for_script if self.build.live.has_maths_script else maths.mathml,
            link_to_section=partial(self.sections.link, site_page.file),
            draw_mermaid=self.build.live.draw_mermaid,
            convert_fence=self._project.path.convert_fence,
        )

    def _write_files(self, rendered: Rendered, site_page: SitePage, folder: str) -> None:
        beside = os.path.dirname(site_page.file.abs_dest_path)
        for output in (output for shown in rendered.shown for output in shown.outputs):
            for name, content in output.files().items():
                self._project.path.write(os.path.normpath(f"{beside}/{folder}/{name}"), content)

    def _hold(self, record: logging.LogRecord) -> bool:
        if page := self.config._current_page:
            self.held_messages[page.file.src_uri].append(record)
        return not page


def _folder(page: SitePage) -> str:
    """Where a page's downloads go, from the page's own address."""
    return f"{posixpath.basename(page.file.dest_uri).removesuffix('.html')}_files"


def _unreadable(file: File, notebooks: Notebooks) -> tuple[int, str] | None:
    if file.src_uri in notebooks.sources and (fault := notebooks.read(file.src_uri).fault):
        return 1, fault
    try:
        file.content_string  # noqa: B018
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return line, "this is not UTF-8 text; save the file as UTF-8"
    except OSError as error:
        return 1, f"it cannot be read: {error.strerror}"
    return None
