"""Listens in on functions that raise no audit event."""

import os
from collections.abc import Callable
from functools import update_wrapper, wraps
from typing import Any

from asrun.execute.tracker import Tracker


class _Builtin:
    """Like a builtin, it does not bind when stored on a class, and is pickled by its name."""

    def __init__(self, call: Callable[..., Any], address: str) -> None:
        update_wrapper(self, call)
        self._call, self._address = call, address

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        from pkgutil import resolve_name

        return resolve_name, (self._address,)

    def __repr__(self) -> str:
        return repr(self._call.__wrapped__)  # type: ignore[attr-defined]


def replace(owner: Any, name: str, function: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    function = wraps(original)(function)
    if not isinstance(owner, type):
        function = _Builtin(function, f"{owner.__name__}:{name}")
    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in supported:
            supported.add(function)
    setattr(owner, name, function)


def before(tracker: Tracker, owner: Any, name: str, spy: Callable[..., None]) -> None:
    """Has `spy` see the arguments of every call to `owner.name`."""
    original = getattr(owner, name)

    def spied(*args: Any, **kwargs: Any) -> Any:
        if tracker.listening:
            with tracker.deaf():
                spy(*args, **kwargs)
        return original(*args, **kwargs)

    replace(owner, name, spied)
