"""Skips Markdown, search indexing and templates for a page whose inputs are all unchanged."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from mkdocs import utils
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from asrun.book import Source
from asrun.host.output import Output
from asrun.host.patches import Patches
from asrun.markup.render import Blocks
from asrun.model import digest
from asrun.run.store import Store
from asrun.run.world import World

_LOGGER = utils.__name__.partition(".")[0]  # "properdocs" under ProperDocs.
_SEARCH_PLUGINS = ("search", "material/search")
_BODY = ("markdown", "content", "toc", "present_anchor_ids", "links_to_anchors")


class LinkSpy:
    """Stands in for the site's files, to learn which of them a page's links rest on."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.targets: dict[str, object] = {}

    def get_file_from_path(self, path: str) -> File | None:
        self.targets[path] = _target(self.files, path)
        return self.files.get_file_from_path(path)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.files, name)


def _target(files: Files, path: str) -> object:
    file = files.get_file_from_path(path)
    return file and [file.src_uri, file.url, file.inclusion.value]


class Reuse:
    def __init__(self, world: World, store: Store, output: Output) -> None:
        self._world, self._store, self._output = world, store, output

    def restore(self, page: Page, source: Source, files: Files, key: str) -> bool:
        """Gives the page its HTML from an earlier build, if that is still right."""
        self._store.keep(f"blocks:{page.url}")
        saved = self._store.get(f"body:{page.url}")
        if not saved or saved["key"] != key or self._world.change(saved["included"]):
            return False
        if any(_target(files, path) != target for path, target in saved["targets"].items()):
            return False
        source.included |= saved["included"]
        page.content, page._title_from_render = saved["content"], saved["title"]
        page.toc = get_toc(saved["toc"])
        page.present_anchor_ids = set(saved["anchors"])
        page.links_to_anchors = {
            files.src_uris[uri]: links for uri, links in saved["links"].items()
        }
        return True

    def save(self, page: Page, source: Source, spy: LinkSpy, key: str) -> None:
        saved = {
            "key": key,
            "included": source.included,
            "targets": spy.targets,
            "content": page.content,
            "title": page._title_from_render,
            "toc": _toc_tokens(page.toc),
            "anchors": sorted(page.present_anchor_ids or ()),
            "links": {file.src_uri: links for file, links in (page.links_to_anchors or {}).items()},
        }
        self._store.put(f"body:{page.url}", saved)

    def blocks(self, page: Page, key: str) -> Blocks:
        """The HTML of the page's blocks, which an edit to its prose need not convert again."""
        saved = self._store.get(f"blocks:{page.url}", remember=False)
        return saved["blocks"] if saved and saved["key"] == [key, verbosity()] else {}

    def save_blocks(self, page: Page, key: str, blocks: Blocks) -> None:
        if blocks:
            saved = {"key": [key, verbosity()], "blocks": blocks}
            self._store.put(f"blocks:{page.url}", saved, remember=False)

    def search_entries(self, index: Any, page: Page, key: str) -> list[Any]:
        """The page's entries for this search index, which is left as it was."""
        paths = filter(None, map(index.config.get, ("jieba_dict", "jieba_dict_user")))
        names = [self._world.name(os.path.abspath(path)) for path in paths]
        answers = [self._world.answer(f"file:{name}") for name in names]
        key = digest(key, repr(index.config), self._world.python_at_start, *answers)
        saved = self._store.get(f"search:{page.url}")
        if not saved or saved["key"] != key:
            entries = entries_of(index)
            count = len(entries)
            index.add_entry_from_context(page)
            saved = {"key": key, "entries": entries[count:]}
            del entries[count:]
            self._store.put(f"search:{page.url}", saved)
        return [dict(entry) for entry in saved["entries"]]

    def page(self, page: Page, key: str, build: Callable[[], None]) -> None:
        """Writes the page's file, by `build` only if need be."""
        slot, path = f"html:{page.url}", page.file.abs_dest_path
        self._store.keep(slot)
        if self._output.has(path, key):
            return
        saved = self._store.get(slot, remember=False)
        if saved and saved["key"] == key:
            return self._output.write(path, key, saved["html"].encode)
        self._output.discard(path)
        written: list[bytes] = []

        def write_file(write: Callable[[bytes, str], None], content: bytes, to: str) -> None:
            written.append(content)
            write(content, to)

        with _watching_bodies(page) as patches, heard() as messages:
            patches.wrap(utils, "write_file", write_file)
            build()
        if len(written) == 1 and not patches.peeked and not messages.warned:
            self._output.note(path, key)
            self._store.put(slot, {"key": key, "html": written[0].decode()}, remember=False)

    def template(self, slot: str, key: str, render: Callable[[], str]) -> str:
        """A page that the theme makes by itself, such as 404.html."""
        saved = self._store.get(slot)
        if not saved or saved["key"] != key:
            with _watching_bodies(None) as patches:
                saved = {"key": key, "html": render()}
            if not patches.peeked:
                self._store.put(slot, saved)
        return str(saved["html"])


def page_key(page: Page) -> str:
    facts = repr([page.url, page.title, page.meta, _toc_tokens(page.toc), verbosity()])
    return digest(facts, page.content or "", page.markdown or "")


def search_indexes(config: MkDocsConfig) -> list[Any]:
    plugins = [config.plugins[name] for name in _SEARCH_PLUGINS if name in config.plugins]
    return [plugin.search_index for plugin in plugins if hasattr(plugin, "search_index")]


def entries_of(index: Any) -> list[Any]:
    entries: list[Any] = index.entries if hasattr(index, "entries") else index._entries
    return entries


class _Heard(logging.Handler):
    """A message would not come again from a reused page, so such a page is not saved."""

    told = warned = False

    def emit(self, record: logging.LogRecord) -> None:
        self.told |= record.levelno >= logging.INFO and not record.getMessage().startswith("asrun")
        self.warned |= record.levelno >= logging.WARNING


def verbosity() -> int:
    """Part of every key: with -q no warning is heard, and with -v MkDocs keeps no links."""
    return logging.getLogger(_LOGGER).getEffectiveLevel()


@contextmanager
def heard() -> Iterator[_Heard]:
    logger, handler = logging.getLogger(_LOGGER), _Heard()
    logger.addHandler(handler)
    try:
        yield handler
    finally:
        logger.removeHandler(handler)


class _BodyWatch(Patches):
    peeked = False


@contextmanager
def _watching_bodies(own: Page | None) -> Iterator[_BodyWatch]:
    """Notices a template that reads another page's body, which no key here covers."""
    patches = _BodyWatch()

    def watched(name: str) -> property:
        def get(page: Page) -> Any:
            # `Page.title` looks at these only to learn whether the page has been read.
            if page is not own and sys._getframe(1).f_code.co_name != "title":
                patches.peeked = True
            return vars(page).get(name)

        return property(get, lambda page, value: vars(page).__setitem__(name, value))

    for name in _BODY:
        patches.set(Page, name, watched(name))
    try:
        yield patches
    finally:
        patches.undo()


def _toc_tokens(links: Any) -> list[Any]:
    return [
        {
            "name": link.title,
            "id": link.id,
            "level": link.level,
            "children": _toc_tokens(link.children),
        }
        for link in links
    ]
