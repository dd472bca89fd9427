"""Decides which shortcuts a site's configuration allows, and fingerprints what they rest on."""

import os
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme
from mkdocs.utils import get_build_date

from asrun.execute.dependencies import Python, Tree, Variable
from asrun.execute.world import World
from asrun.markup.extension import LiveCode
from asrun.mkdocs.plain import strangers
from asrun.mkdocs.shortcuts import theme
from asrun.mkdocs.shortcuts.patches import verbosity
from asrun.model import digest

if TYPE_CHECKING:
    from asrun.mkdocs.edition import Edition

_KNOWN_PACKAGES = ("markdown", "pymdownx", "material.extensions", "markdown_exec", "mermaid2")
_KNOWN_MARKUP = tuple(f"{name}." for name in (*_KNOWN_PACKAGES, "asrun"))
_BUILT_IN_EXTENSIONS = frozenset(
    """abbr admonition attr_list codehilite def_list extra fenced_code footnotes legacy_attrs
    legacy_em md_in_html meta nl2br sane_lists smarty tables toc wikilinks""".split()  # noqa: SIM905
)
_NOT_SHOWN = ("site_dir", "nav", "watch", "strict", "dev_addr", "hooks", "mdx_configs")


def stranger(config: MkDocsConfig, *events: str) -> str:
    """The name of one that has not said that it depends only on the page and the configuration."""
    found = strangers(config, *events).items()
    return next((name for name, plugin in found if not getattr(plugin, "asrun_pure", False)), "")


def of_syntax(config: MkDocsConfig, world: World, python: str) -> str:
    extensions, settings = config.markdown_extensions, config.mdx_configs
    snippets = settings.get("pymdownx.snippets", {})
    is_pure = (
        all(map(_is_known_extension, extensions))
        and all(module.startswith(_KNOWN_MARKUP) for module in _modules_called(settings))
        and not snippets.get("url_download")
    )
    icons = settings.get("pymdownx.emoji", {}).get("options", {}).get("custom_icons", [])
    site = config.use_directory_urls, config.validation, config.docs_dir, config.hooks
    scripts = list(map(str, config.extra_javascript))  # One may typeset the formulas.
    key = digest(
        repr(_plain([extensions, settings, site, scripts])).replace(world.root, ""),
        os.path.relpath(os.getcwd(), world.root),  # Includes are looked for from there.
        [world.answer(Tree(world.name(os.path.abspath(folder)))) for folder in icons],
        *map(world.answer, (Python(), Variable("MARKDOWN_EXEC_AUTO"))),
        python,
    )
    return key if is_pure else ""


def of_site(edition: "Edition", nav: Navigation, python: str) -> str:
    """A hash of all that a template can see, except the bodies of pages."""
    config, files, world = edition.config, edition.files, edition.build.world
    shown = {name: value for name, value in config.items() if name not in _NOT_SHOWN}
    pages = [
        (file.src_uri, file.url, file.inclusion.value, file.page.title, file.page.meta)
        for file in files
        if file.page
    ]
    in_all_languages = sorted(uri for uri in edition.docs.listed if uri.endswith(".md"))
    return digest(
        repr(_plain([shown, config.mdx_configs])).replace(world.root, ""),
        repr([pages, _outline(nav.items), in_all_languages, get_build_date()]),
        theme.fingerprint(config.theme, world),
        world.answer(Python()),
        python,
    )


def of_page(page: Page) -> str:
    facts = repr([page.url, page.title, page.meta, toc_tokens(page.toc), verbosity()])
    return digest(facts, page.content or "", page.markdown or "")


def toc_tokens(links: Any) -> list[Any]:
    return [
        {"name": a.title, "id": a.id, "level": a.level, "children": toc_tokens(a.children)}
        for a in links
    ]


def _outline(items: list[Any]) -> list[Any]:
    return [
        (item.title, getattr(item, "url", None), _outline(item.children or [])) for item in items
    ]


def _is_known_extension(extension: object) -> bool:
    if not isinstance(extension, str):
        return isinstance(extension, LiveCode)
    # b64 reads images into the page.
    return extension in _BUILT_IN_EXTENSIONS or (
        extension.startswith(_KNOWN_MARKUP) and extension != "pymdownx.b64"
    )


def _modules_called(value: Any) -> Iterator[str]:
    if isinstance(value, partial):
        yield from _modules_called(value.func)
    elif callable(value):
        yield f"{getattr(value, '__module__', '')}."
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _modules_called(item)


def _plain(value: Any) -> Any:
    """A form whose repr is the same in every process. An unknown object's may not be: no harm."""
    match value:
        case str() | int() | float() | None:
            return value
        case Theme():
            return value.name, value.dirs, sorted(value.static_templates), _plain(dict(value))
        case BasePlugin():
            return type(value).__module__, _plain(value.config)
        case ModuleType():
            return _loaded_source(value)
        case Mapping():
            return [(key, _plain(item)) for key, item in value.items()]
        case list() | tuple():
            return list(map(_plain, value))
        case partial():
            return _plain([value.func, value.args, value.keywords])
        case LiveCode():
            return "asrun"
        case _ if hasattr(value, "__qualname__"):
            return value.__module__, value.__qualname__
        case _ if hasattr(value, "patterns"):  # exclude_docs and the like.
            return [pattern.pattern for pattern in value.patterns]
        case _ if type(value).__name__.endswith("DirPlaceholder"):  # !relative
            return type(value).__name__, value.suffix
        case _:
            return value


@cache
def _loaded_source(hook: ModuleType) -> str:
    """MkDocs loads a hook once, so what counts is its text at first sight."""
    return digest(Path(str(hook.__file__)).read_text("utf-8"))
