"""Writes converted pages, their downloads and their search entries, reusing what it can."""

import base64
import logging
import os
import posixpath
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from asrun.book import Source
from asrun.host import language, reuse, settings
from asrun.host.output import Output
from asrun.model import digest

log = logging.getLogger("mkdocs.plugins.asrun")


class Writing:
    """For one language. `site_key` is asked for once every page has been converted."""

    def __init__(
        self, saved: reuse.Reuse, output: Output, config: MkDocsConfig, site_key: Callable[[], str]
    ) -> None:
        self._saved, self._output, self._config = saved, output, config
        self._find_site_key = site_key
        self._stranger = settings.stranger(config, settings.PAGE_EVENTS)
        self._indexes = [] if self._stranger else reuse.search_indexes(config)
        if self._stranger:
            log.debug(f"asrun: every page is templated again, because of {self._stranger}")

    def index(self, page: Page) -> None:
        """Prepares the page's search entries, so that `page` finds them saved."""
        for index in self._indexes:
            self._saved.search_entries(index, page, reuse.page_key(page))

    def page(self, page: Page, build: Callable[[], None]) -> None:
        if self._stranger:
            self.withhold(page)
            return build()
        key = reuse.page_key(page)
        for index in self._indexes:
            reuse.entries_of(index).extend(self._saved.search_entries(index, page, key))
            index.add_entry_from_context = lambda page: None  # Or `build` would add them again.
        try:
            self._saved.page(page, digest(self._site_key, key), build)
        finally:
            for index in self._indexes:
                del index.add_entry_from_context

    def withhold(self, page: Page) -> None:
        self._output.discard(page.file.abs_dest_path)

    def downloads(self, page: Page, source: Source, folder: str) -> None:
        folder = os.path.normpath(os.path.join(os.path.dirname(page.file.abs_dest_path), folder))
        for part in source.parts():
            if part["kind"] == "download":
                content = partial(base64.b64decode, part["base64"])
                self._output.write(os.path.join(folder, part["name"]), part["base64"], content)

    def template(self, build: Callable[..., str], name: str, *args: Any) -> str:
        is_own = name in self._config.extra_templates
        if self._stranger or is_own or settings.stranger(self._config, settings.TEMPLATE_EVENTS):
            return build(name, *args)
        slot = f"template:{language.of_site(self._config)}/{name}"
        return self._saved.template(slot, self._site_key, partial(build, name, *args))

    @cached_property
    def _site_key(self) -> str:
        return self._find_site_key()


def files_folder(page: Page) -> str:
    """Where a page's downloads go, from the page's own address."""
    return f"{posixpath.basename(page.file.dest_uri).removesuffix('.html')}_files"
