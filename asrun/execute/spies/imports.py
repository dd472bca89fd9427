"""Where imports look, and which packages the author's code asks for."""

import builtins
import os
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from types import CodeType
from typing import Any

from asrun.execute import unseen
from asrun.execute.dependencies import File, Module
from asrun.execute.tracker import Tracker, is_authors, is_installed


def install(tracker: Tracker) -> None:
    _note_start_up(tracker)
    sys.meta_path.insert(0, _ModuleSpy(tracker))
    sys.meta_path.append(_ModuleSpy(tracker, installed=True))
    get_code, import_name = SourceFileLoader.get_code, builtins.__import__

    def get_fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = loader.get_filename(name)
        if is_installed(os.path.abspath(path)):
            with tracker.deaf():  # Whether its .pyc is there yet makes no difference.
                tracker.read(File, path)
                return get_code(loader, name)
        # A .pyc is trusted on size and whole seconds, so it can outlive a quick edit.
        return loader.source_to_code(loader.get_data(path), path)

    def spied_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = import_name(name, globals, locals, fromlist, level)
        if globals and not level and is_authors(str(globals.get("__name__"))):
            tracker.imports.add(name.partition(".")[0])
        return module

    SourceFileLoader.get_code = get_fresh_code  # type: ignore[method-assign,assignment]
    builtins.__import__ = spied_import


def _note_start_up(tracker: Tracker) -> None:
    """The author's modules that Python imported before any spy was there, or would have."""
    for name in ("sitecustomize", "usercustomize", *sys.modules):
        if name.endswith("customize") or is_authors(name):
            _ModuleSpy(tracker).find_spec(name.partition(".")[0])
        if is_authors(name) and (file := unseen.module_file(name)).endswith(".py"):
            loader = SourceFileLoader(name, file)
            if loader.get_code(name) != loader.source_to_code(loader.get_data(file), file):
                os.remove(cache_from_source(file))  # Outdated. With it gone, the build starts over.


class _ModuleSpy:
    """Notes where an import looks, since a new file there would change what it finds.

    Installed packages are many, so for them only the last spy does, which only misses reach.
    """

    def __init__(self, tracker: Tracker, installed: bool = False) -> None:
        self._tracker, self._installed = tracker, installed

    def find_spec(self, name: str, path: Sequence[str] | None = None, *_: object) -> None:
        if self._tracker.listening:
            with self._tracker.deaf():
                for folder in sys.path if path is None else path:
                    if is_installed(os.path.abspath(folder)) != self._installed:
                        continue
                    if os.path.isfile(folder):
                        self._tracker.read(File, folder)
                    else:
                        self._tracker.read(Module, os.path.join(folder, name.rpartition(".")[2]))
