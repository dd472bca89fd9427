"""Builds a site from nothing into a temporary folder, for the `asrun` command to examine."""

import io
import logging
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.structure.files import Files, InclusionLevel, get_files

from asrun.mkdocs import pages
from asrun.mkdocs.plugin import AsrunPlugin
from asrun.mkdocs.project import Project
from asrun.model import Problem, Rendered, Shown
from asrun.versions import published
from asrun.versions.built import Built


class CannotBuild(Exception):
    """There is no site to examine."""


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
def fresh_build(
    config_file: str, settings: str = "", trial: Mapping[Path, str] | None = None
) -> Iterator[Built]:
    """`settings` and `trial` stand in for the text of that file, and for those of some pages."""
    folder, name = os.path.split(os.path.abspath(config_file))
    listener = _Listener(name)
    logging.getLogger("mkdocs").handlers[:] = [listener]
    logging.getLogger("mkdocs").setLevel(logging.INFO)
    # `asrun check` follows the links itself, and can then give each a line number.
    ignored = dict.fromkeys(("not_found", "anchors", "unrecognized_links"), logging.DEBUG)
    with tempfile.TemporaryDirectory(prefix="asrun-site-") as site_dir, chdir(folder):
        try:
            given = io.StringIO(settings) if settings else name
            config = load_config(
                given, config_file_path=os.path.abspath(name), site_dir=site_dir, strict=False
            )
            config.validation.links.update(ignored)
            if not isinstance(plugin := config.plugins.get("asrun"), AsrunPlugin):
                raise CannotBuild(f"{name} does not list asrun under `plugins`")
            plugin.checking, plugin.trial = True, trial or {}
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
                project = plugin.project
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            raise CannotBuild("\n".join([*map(str, listener.warnings), error.message])) from None
        except UnicodeDecodeError as error:  # MkDocs has logged which file.
            raise CannotBuild("\n".join(map(str, listener.warnings)) or str(error)) from None
        world, files = project.build.world, get_files(config)
        rendered = _with_published_files(project, files, site_dir)
        every_page = files.documentation_pages(inclusion=InclusionLevel.all)
        every_page = [*every_page, *project.notebooks.pages.values()]
        read = [pages.read(file, config, project) for file in every_page]
        yield Built(
            root=world.root,
            site_dir=site_dir,
            base_path=urlsplit(config.site_url or "/").path.rstrip("/") + "/",
            languages=project.languages,
            rendered=rendered,
            written=project.written,
            unbuilt=[page for page in read if page.file not in rendered],
            problems=project.build.problems(),
            warnings=listener.warnings,
            path_of=world.path,
            worded=project.build.worded,
            split_front_matter=pages.split_front_matter,
        )


def markdown_files(config_file: str) -> list[Path]:
    """The site's pages, found without loading its plugins."""
    folder = os.path.dirname(os.path.abspath(config_file))
    config = MkDocsConfig(os.path.abspath(config_file))
    try:
        with open(config_file, "rb") as file, chdir(folder):
            config.load_file(file)
            config.update(plugins=[], hooks=[], markdown_extensions=[])
            config.validate()
    except MkDocsException as error:
        raise CannotBuild(error.message) from None
    return [Path(str(file.abs_src_path)) for file in get_files(config).documentation_pages()]


def _with_published_files(project: Project, files: Files, site_dir: str) -> dict[str, Rendered]:
    world, rendered = project.build.world, project.build.rendered
    reads = [page.reads for page in rendered.values()]
    made = {name for own in reads for name in own.written}
    made.update(project.build.changed_files(site_dir) if any(own.unseen for own in reads) else ())
    others = [f for f in files if f.inclusion.is_included() and not f.is_documentation_page()]
    assets = {world.name(str(file.abs_src_path)) for file in others}
    figures = {hash_: lines for own in reads for hash_, lines in own.figures.items()}

    def completed(page: Rendered) -> Rendered:
        found = list(published.files(page, assets, made, figures, world.path))
        return replace(page, shown=[*page.shown, Shown(found)])

    return {name: completed(page) for name, page in rendered.items()}
