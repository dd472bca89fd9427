"""Supplies mermaid2 with its script, and spares it from parsing and rewriting whole pages."""

import logging
import re
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from asrun import mermaid
from asrun.mkdocs.plain import strangers

_DIAGRAM = re.compile(r"""(?s)<pre\s[^>]*\bmermaid\b[^>]*>.*?</pre>""")


class Diagrams:
    """With its custom fence mermaid2 only counts diagrams and adds scripts, so it sees no more."""

    _plugin: Any = None
    _page: tuple[str, str] | None = None

    def begin(self, config: MkDocsConfig) -> None:
        if plugin := config.plugins.get("mermaid2"):
            logging.getLogger("mkdocs.plugins.mermaid2.util").addFilter(_is_for_authors)
            mermaid.provide(config.docs_dir, plugin.config["javascript"])
        # Any other plugin at its priority has to see the whole page.
        self._plugin = None if strangers(config, "post_page") else plugin

    def take_out(self, output: str) -> str:
        before, end, after = output.rpartition("</body>")
        is_spared = end and self._plugin and self._plugin.activate_custom_loader
        self._page = (before, after) if is_spared else None
        return f"<body>{''.join(_DIAGRAM.findall(before))}<hr/></body>" if is_spared else output

    def put_back(self, output: str) -> str:
        return output.rpartition("<hr/>")[2].join(self._page) if self._page else output


def _is_for_authors(record: logging.LogRecord) -> bool:
    """It logs its internals as information. They stay for `--verbose`."""
    is_verbose = logging.getLogger("mkdocs").isEnabledFor(logging.DEBUG)
    return is_verbose or record.levelno > logging.INFO or "WARNING" in record.getMessage()
