"""Skips the template and search indexing for a page whose inputs are unchanged."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mkdocs import utils
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from asrun.execute.dependencies import File
from asrun.mkdocs.pages import language_being_built
from asrun.mkdocs.plain import SOURCE_EVENTS
from asrun.mkdocs.shortcuts import keys
from asrun.mkdocs.shortcuts.output import Output
from asrun.mkdocs.shortcuts.patches import heard, replaced, wrapped
from asrun.model import digest

if TYPE_CHECKING:
    from asrun.mkdocs.edition import Edition

log = logging.getLogger("mkdocs.plugins.asrun")

_PAGE_EVENTS = (*SOURCE_EVENTS, "nav", "env", "page_content", "page_context", "post_page")
_TEMPLATE_EVENTS = ("pre_template", "template_context", "post_template")
_BODY = ("markdown", "content", "toc", "present_anchor_ids", "links_to_anchors")


class Templating:
    def __init__(self, edition: "Edition", nav: Navigation, output: Output, python: str) -> None:
        self._edition, self._nav, self._output, self._python = edition, nav, output, python
        self._config, self._world, self._store = (
            edition.config,
            edition.build.world,
            edition.build.store,
        )
        self._stranger = keys.stranger(self._config, *_PAGE_EVENTS)
        search: list[Any] = list(map(self._config.plugins.get, ("search", "material/search")))
        self._indexes = [one.search_index for one in search if hasattr(one, "search_index")]
        if self._stranger:
            log.debug(f"asrun: every page is templated again, because of {self._stranger}")

    def page(self, build: Callable[..., None], page: Page, *args: Any, **kwargs: Any) -> None:
        slot, path = f"html:{page.url}", page.file.abs_dest_path
        if self._stranger:
            self._output.discard(path)
            return build(page, *args, **kwargs)
        own_key = keys.of_page(page)
        key = digest(self._site_key, own_key)
        for index in self._indexes:
            self._add_to_index(index, page, own_key)
        self._store.keep(slot)
        if self._output.has(path, key):
            return
        if (saved := self._store.get(slot, remember=False)) and saved["key"] == key:
            return self._output.write(path, key, saved["html"].encode)
        self._output.discard(path)
        written: list[bytes] = []

        def write_file(write: Callable[[bytes, str], None], content: bytes, to: str) -> None:
            written.append(content)
            write(content, to)

        with _bodies_read(page) as read, heard(logging.WARNING) as warnings, ExitStack() as stack:
            stack.enter_context(wrapped(utils, "write_file", write_file))
            for index in self._indexes:
                stack.enter_context(replaced(index, "add_entry_from_context", lambda page: None))
            build(page, *args, **kwargs)
        if len(written) == 1 and not (read or warnings):
            self._output.note(path, key)
            self._store.put(slot, {"key": key, "html": written[0].decode()}, remember=False)

    def template(self, build: Callable[..., str], name: str, *args: Any) -> str:
        """A page that the theme makes by itself, such as 404.html."""
        is_own = name in self._config.extra_templates
        if self._stranger or is_own or keys.stranger(self._config, *_TEMPLATE_EVENTS):
            return build(name, *args)
        slot, key = f"template:{language_being_built(self._config)}/{name}", self._site_key
        if not (saved := self._store.get(slot)) or saved["key"] != key:
            with _bodies_read(None) as read:
                saved = {"key": key, "html": build(name, *args)}
            if not read:
                self._store.put(slot, saved)
        return str(saved["html"])

    @cached_property
    def _site_key(self) -> str:
        """Asked for once every page has been converted."""
        for page in filter(None, (file.page for file in self._edition.files)):
            page.title = page.title  # Or working it out would count as reading the page's body.
        return keys.of_site(self._edition, self._nav, self._python)

    def _add_to_index(self, index: Any, page: Page, key: str) -> None:
        paths = filter(None, map(index.config.get, ("jieba_dict", "jieba_dict_user")))
        answers = [self._world.answer(File(self._world.name(os.path.abspath(p)))) for p in paths]
        key = digest(key, repr(index.config), self._python, *answers)
        entries = index.entries if hasattr(index, "entries") else index._entries
        if not (saved := self._store.get(f"search:{page.url}")) or saved["key"] != key:
            count = len(entries)
            index.add_entry_from_context(page)
            self._store.put(f"search:{page.url}", saved := {"key": key, "entries": entries[count:]})
            del entries[count:]
        entries.extend(map(dict, saved["entries"]))


@contextmanager
def _bodies_read(own: Page | None) -> Iterator[set[str]]:
    """Notices a template that reads another page's body, which no key here covers."""
    read: set[str] = set()

    def watched(name: str) -> property:
        def get(page: Page) -> Any:
            if page is not own:
                read.add(name)
            return vars(page).get(name)

        return property(get, lambda page, value: vars(page).__setitem__(name, value))

    with ExitStack() as stack:
        for name in _BODY:
            stack.enter_context(replaced(Page, name, watched(name)))
        yield read
