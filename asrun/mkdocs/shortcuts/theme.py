"""Spares each build from compiling the theme again and from listing its thousands of icons."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import jinja2
from mkdocs.theme import Theme

from asrun.execute.dependencies import File, Tree
from asrun.execute.world import SITE_DIRS, World, walk
from asrun.model import digest

_TEMPLATE_NAME = re.compile(r'(?:extends|include|import) "([\w/-]+\.html)"')


# Jinja checks each entry against its template's text.
_CODE: dict[str, bytes] = {}
_COMPILED = jinja2.MemcachedBytecodeCache(SimpleNamespace(get=_CODE.get, set=_CODE.__setitem__))


class _Loader(jinja2.FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Without hidden folders, which MkDocs would drop from the list anyway."""
        found = {os.path.relpath(path, top) for top in self.searchpath for path in _visible(top)}
        return sorted(name.replace(os.sep, "/") for name in found)


def quick_env(get_env: Callable[[Theme], jinja2.Environment], theme: Theme) -> jinja2.Environment:
    env = get_env(theme)
    env.loader, env.bytecode_cache = _Loader(theme.dirs), _COMPILED
    return env


def compile_while(is_waiting: Callable[[], bool], theme: Theme) -> None:
    """Compiles the page template and its parts in time that would go to waiting."""
    if not is_waiting() or not (env := theme.get_env()).bytecode_cache:
        return
    pending, seen = ["main.html", "404.html"], set()
    while pending and is_waiting():
        seen.add(name := pending.pop())
        with suppress(jinja2.TemplateError, OSError, ValueError):  # Rendering will report it.
            text = Path(str(env.get_template(name).filename)).read_text("utf-8")
            pending += set(_TEMPLATE_NAME.findall(text)) - seen


def fingerprint(theme: Theme, world: World) -> str:
    installed = [top for top in dict.fromkeys(theme.dirs) if top.startswith(SITE_DIRS)]
    templates = [path for top in installed for path in _visible(top) if path.endswith(".html")]
    own = [Tree(world.name(top)) for top in theme.dirs if top not in installed]
    return digest([world.answer(file) for file in (*own, *map(File, map(world.name, templates)))])


def _visible(top: str) -> list[str]:
    return list(walk(str(top), skip=lambda path: os.path.basename(path).startswith(".")))
