"""Reads MkDocs' files as asrun's pages, each in its language."""

import os
from functools import lru_cache
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.utils import meta

from asrun.execute.world import World
from asrun.model import Page
from asrun.versions.languages import Languages

split_front_matter = lru_cache(maxsize=4096)(meta.get_data)


def read(
    file: File, config: MkDocsConfig, world: World, known: Languages, original: Page | None = None
) -> Page:
    """A file that cannot be read is an empty page."""
    try:
        text = file.content_string
    except (OSError, ValueError):
        text = ""
    name = world.name(os.path.join(config.docs_dir, file.src_path))
    uri, language = known.split(file.src_uri)
    is_translation = language != known.default
    return Page(name, text, *split_front_matter(text), uri, language, is_translation, original)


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
