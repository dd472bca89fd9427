"""The plain path, on which MkDocs does all its own work. `shortcuts` overrides each step of it."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markdown import Markdown
from mkdocs import utils
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation

from asrun.markup import fences
from asrun.model import Fence

if TYPE_CHECKING:
    from asrun.mkdocs.edition import Edition

_KNOWN_PLUGINS = (
    *("mkdocs.contrib.search", "properdocs.contrib.search", "material.plugins.search."),
    *("markdown_exec.", "mermaid2.", "mkdocs_static_i18n.", "asrun."),
)
SOURCE_EVENTS = ("pre_page", "page_read_source", "page_markdown")


def strangers(config: MkDocsConfig, *events: str) -> dict[str, Any]:
    """The plugins and hooks that handle one of these events in ways that we do not know."""
    return {
        name: plugin
        for name, plugin in config.plugins.items()
        if not type(plugin).__module__.startswith(_KNOWN_PLUGINS)
        and any(hasattr(plugin, f"on_{event}") for event in events)
    }


class Plain:
    def begin(self, config: MkDocsConfig, until_end: ExitStack) -> None:
        """A build starts."""

    def syntax_key(self, config: MkDocsConfig) -> str:
        """A hash of all that converting rests on besides the text; empty if nothing is reused."""
        return ""

    def started(self, edition: "Edition", nav: Navigation) -> None:
        """One language's pages are running."""

    def convert_fence(self, fence: Fence, output: str, md: Markdown) -> str:
        return fences.with_output(fence, output, md)

    def write(self, path: str, content: bytes) -> None:
        utils.write_file(content, path)

    def rebuilder(self, server: Any, until_shutdown: ExitStack) -> Callable[[], None]:
        """What has the preview server build again. All that it offers is to watch a file."""
        bell = Path(until_shutdown.enter_context(tempfile.TemporaryDirectory()), "asrun")
        bell.touch()
        server.watch(str(bell))
        return bell.touch
