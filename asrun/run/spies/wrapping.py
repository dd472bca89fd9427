"""Listens in on functions that raise no audit event."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

from asrun.run.tracker import Tracker


def before(tracker: Tracker, owner: Any, name: str, spy: Callable[..., None]) -> None:
    """Has `spy` see the arguments of every call to `owner.name`."""
    original = getattr(owner, name)

    @wraps(original)
    def spied(*args: Any, **kwargs: Any) -> Any:
        if tracker.listening:
            with tracker.deaf():
                spy(*args, **kwargs)
        return original(*args, **kwargs)

    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in supported:
            supported.add(spied)
    # A builtin stored on a class does not bind, and libraries count on that.
    setattr(owner, name, spied if isinstance(owner, type) else staticmethod(spied))
