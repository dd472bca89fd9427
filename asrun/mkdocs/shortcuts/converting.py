"""Skips Markdown for a page whose inputs are unchanged, or else for its unchanged fences."""

import logging
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from markdown import Markdown
from markdown_exec import MarkdownConverter
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from asrun.execute.dependencies import from_json
from asrun.markup import fences
from asrun.markup.plan import included
from asrun.markup.render import Rendering
from asrun.mkdocs.shortcuts import keys
from asrun.mkdocs.shortcuts.patches import heard, verbosity
from asrun.model import Fence, digest

if TYPE_CHECKING:
    from asrun.mkdocs.edition import Edition

# What makes converting a fence's output reach beyond it, and headings, which join the contents.
_REACHES_OUT = re.compile("section:|8<|```|~~~|@fig|@tbl")
_HEADING = re.compile("<h[1-6]")


class Converting:
    def __init__(self, edition: "Edition") -> None:
        self._edition, self._world, self._store = edition, edition.build.world, edition.build.store
        # The HTML of each fence, with markdown-exec's count of anchors after it.
        self._earlier: dict[str, tuple[str, int]] = {}
        self._fences: dict[str, tuple[str, int]] = {}

    def render(
        self, render: Callable[..., None], page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        build, file = self._edition.build, page.file
        done = build.live.current
        is_known = build.syntax.key and self._store.is_on_disk
        if not (is_known and isinstance(done, Rendering)) or done.printed or done.plan.problems:
            return render(page, config, files)
        site = f"{build.syntax.key} {verbosity()} {done.plan.included}"
        own = [file.src_uri, file.dest_uri, file.inclusion.value, done.page.language]
        content = [page.markdown, done.plan.labelled or "", done.result.digest]
        key = digest(site, self._edition.sections.key, repr(own), *content)
        self._store.keep(slot := f"fences:{page.url}")
        if self._restore(page, done, files, key):
            return
        earlier = self._store.get(slot, remember=False)
        self._earlier, self._fences = (
            earlier["fences"] if earlier and earlier["key"] == site else {},
            {},
        )
        links = _Links(files)
        with heard(logging.INFO) as said:
            render(page, config, links)
        said += self._edition.held_messages.get(file.src_uri, ())
        if not (said or done.problems or done.wanted):
            self._save(page, done, links, key)
            if self._fences:
                self._store.put(slot, {"key": site, "fences": self._fences}, remember=False)
        self._earlier = {}

    def fence(self, fence: Fence, output: str, md: Markdown) -> str:
        key = digest(MarkdownConverter.counter, fence, output)  # The count goes into its anchors.
        if key in self._earlier:
            markup, MarkdownConverter.counter = self._fences[key] = self._earlier[key]
            return markup
        markup = fences.with_output(fence, output, md)
        if not (_REACHES_OUT.search(output) or "8<" in fence.source or _HEADING.search(markup)):
            self._fences[key] = markup, MarkdownConverter.counter
        return markup

    def _restore(self, page: Page, done: Rendering, files: Files, key: str) -> bool:
        saved = self._store.get(f"body:{page.url}")
        if (
            not saved
            or saved["key"] != key
            or self._world.change(read := from_json(saved["included"]))
        ):
            return False
        if any(_target(files, path) != target for path, target in saved["targets"].items()):
            return False
        done.looked_for.update(
            self._world.path(file.name) for file in read.keys() - done.plan.included
        )
        page.content, page._title_from_render = saved["content"], saved["title"]
        page.toc = get_toc(saved["toc"])
        page.present_anchor_ids = set(saved["anchors"])
        page.links_to_anchors = {
            files.src_uris[uri]: links for uri, links in saved["links"].items()
        }
        return True

    def _save(self, page: Page, done: Rendering, links: "_Links", key: str) -> None:
        saved = {
            "key": key,
            "included": included(done.looked_for, self._world),
            "targets": links.targets,
            "content": page.content,
            "title": page._title_from_render,
            "toc": keys.toc_tokens(page.toc),
            "anchors": sorted(page.present_anchor_ids or ()),
            "links": {file.src_uri: to for file, to in (page.links_to_anchors or {}).items()},
        }
        self._store.put(f"body:{page.url}", saved)


class _Links:
    """Stands in for the site's files, to learn which of them a page's links rest on."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.targets: dict[str, object] = {}

    def get_file_from_path(self, path: str) -> File | None:
        self.targets[path] = _target(self._files, path)
        return self._files.get_file_from_path(path)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._files, name)


def _target(files: Files, path: str) -> object:
    file = files.get_file_from_path(path)
    return file and [file.src_uri, file.url, file.inclusion.value]
