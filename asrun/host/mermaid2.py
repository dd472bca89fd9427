"""Supplies mermaid2 with its script, and spares it from parsing whole pages."""

import logging
import re
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from asrun import mermaid

_DIAGRAM = re.compile(r"""(?s)<pre\s[^>]*\bmermaid\b[^>]*>.*?</pre>""")


def _is_for_authors(record: logging.LogRecord) -> bool:
    """It logs its internals as information. They stay for `--verbose`."""
    is_verbose = logging.getLogger("mkdocs").isEnabledFor(logging.DEBUG)
    return is_verbose or record.levelno > logging.INFO or "WARNING" in record.getMessage()


def assist(config: MkDocsConfig) -> None:
    plugin: Any = config.plugins.get("mermaid2")
    if not plugin:
        return
    logging.getLogger("mkdocs.plugins.mermaid2.util").addFilter(_is_for_authors)
    mermaid.provide(config.docs_dir, plugin.config["javascript"])

    def on_post_page(output: str, **rest: Any) -> Any:
        before, end, after = output.rpartition("</body>")
        if not (end and plugin.activate_custom_loader):
            return plugin.on_post_page(output, **rest)
        # With its custom fence it only counts diagrams and appends scripts, so show it no more.
        diagrams = "".join(_DIAGRAM.findall(before))
        shown = plugin.on_post_page(f"<body>{diagrams}<hr/></body>", **rest)
        return before + shown.rpartition("<hr/>")[2] + after

    handlers = config.plugins.events["post_page"]
    handlers[:] = [on_post_page if found == plugin.on_post_page else found for found in handlers]
