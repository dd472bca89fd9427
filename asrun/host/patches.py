"""Replaces parts of MkDocs for the length of one build."""

from collections.abc import Callable
from functools import wraps
from typing import Any


class Patches:
    def __init__(self) -> None:
        self._originals: list[tuple[Any, str, Any]] = []

    def set(self, owner: Any, name: str, value: Any) -> None:
        self._originals.append((owner, name, vars(owner).get(name, self)))
        setattr(owner, name, value)

    def wrap(self, owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
        """`wrapper` gets the original function ahead of the call's own arguments."""
        original = getattr(owner, name)

        @wraps(original)
        def wrapped(*args: Any, **kwargs: Any) -> Any:
            return wrapper(original, *args, **kwargs)

        self.set(owner, name, wrapped)

    def undo(self) -> None:
        while self._originals:
            owner, name, original = self._originals.pop()
            if original is self:
                delattr(owner, name)
            else:
                setattr(owner, name, original)
