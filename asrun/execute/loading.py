"""Adapts a library at the moment that a page imports it, so that no other page pays for it."""

import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

_waiting: dict[str, list[Callable[[Any], None]]] = {}
_execute = SourceFileLoader.exec_module


def when_imported(name: str, adapt: Callable[[Any], None]) -> None:
    if name in sys.modules:
        return adapt(sys.modules[name])
    _waiting.setdefault(name, []).append(adapt)
    SourceFileLoader.exec_module = _execute_and_adapt  # type: ignore[method-assign,assignment]


def _execute_and_adapt(loader: SourceFileLoader, module: ModuleType) -> None:
    _execute(loader, module)
    for adapt in _waiting.pop(loader.name, ()):
        adapt(module)
