"""Which language a file is in, as mkdocs-static-i18n or else the theme tells it."""

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File


def of_site(config: MkDocsConfig) -> str:
    """The language being built."""
    if i18n := config.plugins.get("i18n"):
        return str(getattr(i18n, "current_language", "en"))
    return str(config.theme.get("language") or config.theme.locale)


def of_file(file: File, config: MkDocsConfig) -> tuple[str, bool]:
    """Its language, and whether it is a translation."""
    language = str(getattr(file, "locale", None) or of_site(config))
    return language, language != getattr(config.plugins.get("i18n"), "default_language", language)


def original_uri(file: File) -> str:
    """The path that a page shares with its translations."""
    return str(getattr(file, "norm_src_uri", file.src_uri))
