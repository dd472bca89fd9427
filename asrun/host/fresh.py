"""Builds a site from nothing into a temporary folder, for the `asrun` command to examine."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from asrun.book import Book
from asrun.model import Problem
from asrun.plugin import AsrunPlugin


class CannotBuild(Exception):
    """There is no site to examine."""


@dataclass(frozen=True)
class Built:
    book: Book
    site_dir: str
    base_path: str
    warnings: list[Problem]  # From MkDocs and the other plugins.


class _Listener(logging.Handler):
    def __init__(self, config_name: str) -> None:
        super().__init__()
        self.config_name = config_name
        self.warnings: list[Problem] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.warnings.append(Problem(self.config_name, 1, record.getMessage()))
        elif record.name.endswith(".asrun"):
            print(record.getMessage(), file=sys.stderr)


@contextmanager
def fresh_build(config_file: str) -> Iterator[Built]:
    folder, name = os.path.split(os.path.abspath(config_file))
    listener = _Listener(name)
    logging.getLogger("mkdocs").addHandler(listener)
    logging.getLogger("mkdocs").setLevel(logging.INFO)
    # `asrun check` follows the links itself, and can then give each a line number.
    ignored = dict.fromkeys(("not_found", "anchors", "unrecognized_links"), logging.DEBUG)
    with tempfile.TemporaryDirectory(prefix="asrun-site-") as site_dir, chdir(folder):
        try:
            config = load_config(name, site_dir=site_dir, strict=False)
            config.validation.links.update(ignored)
            if not isinstance(plugin := config.plugins.get("asrun"), AsrunPlugin):
                raise CannotBuild(f"{name} does not list asrun under `plugins`")
            plugin.checking = True
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
                book = plugin.project.book
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            raise CannotBuild("\n".join([*map(str, listener.warnings), error.message])) from None
        except UnicodeDecodeError as error:  # MkDocs has logged which file.
            raise CannotBuild("\n".join(map(str, listener.warnings)) or str(error)) from None
        base_path = urlsplit(config.site_url or "/").path.rstrip("/") + "/"
        yield Built(book, site_dir, base_path, listener.warnings)
