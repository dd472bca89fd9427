"""Reads MkDocs' files as asrun's pages, each in its language."""

import os
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.utils import meta

from asrun.mkdocs.notebooks import Notebooks
from asrun.model import Page
from asrun.versions.languages import Languages

if TYPE_CHECKING:
    from asrun.mkdocs.project import Project

split_front_matter = lru_cache(maxsize=4096)(meta.get_data)


def text_of(file: File, notebooks: Notebooks) -> str:
    """A file that cannot be read is an empty page."""
    try:
        return (
            notebooks.read(file.src_uri).text
            if file.src_uri in notebooks.sources
            else file.content_string
        )
    except (OSError, ValueError):
        return ""


def read(
    file: File, config: MkDocsConfig, project: "Project", original: Page | None = None
) -> Page:
    world, notebooks = project.build.world, project.notebooks
    source = notebooks.sources.get(file.src_uri)
    path = os.path.normpath(os.path.join(config.docs_dir, source or file.src_uri))
    text, (uri, language) = text_of(file, notebooks), project.languages.split(file.src_uri)
    whose = uri, language, language != project.languages.default, original
    body, given = split_front_matter(text)
    page = Page(world.name(path), text, body, given, *whose)
    if not source:
        return page
    # As Jupyter and Quarto do, it runs in its own folder.
    folder = world.name(os.path.dirname(path))
    return replace(page, folder=folder, origins=notebooks.read(file.src_uri).origins)


def language_being_built(config: MkDocsConfig) -> str:
    if i18n := config.plugins.get("i18n"):
        return str(getattr(i18n, "current_language", "en"))
    return str(config.theme.get("language") or config.theme.locale)


def languages(config: MkDocsConfig) -> Languages:
    """As mkdocs-static-i18n, or else the theme, is configured."""
    i18n: Any = config.plugins.get("i18n")
    if not i18n:
        return Languages(language_being_built(config))
    default = i18n.default_language
    if i18n.config.build_only_locale:  # It has been made the default, in place of the real one.
        default = _default_as_written(config.config_file_path) or default
    return Languages(default, i18n.all_languages, i18n.config.docs_structure == "folder")


def _default_as_written(config_file: str) -> str | None:
    written = MkDocsConfig(config_file)
    with open(config_file, "rb") as file:
        written.load_file(file)
    plugins = written["plugins"]
    entries = plugins if isinstance(plugins, list) else [plugins]
    i18n = next(entry["i18n"] for entry in entries if isinstance(entry, dict) and "i18n" in entry)
    return next((entry["locale"] for entry in i18n["languages"] if entry.get("default")), None)
