"""Replaces parts of MkDocs for a while, and listens to what it says meanwhile."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import Any

from mkdocs import utils

_LOG = logging.getLogger(utils.__name__.partition(".")[0])  # "properdocs" under ProperDocs.
_ABSENT = object()


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = vars(owner).get(name, _ABSENT)
    setattr(owner, name, value)
    try:
        yield
    finally:
        delattr(owner, name) if original is _ABSENT else setattr(owner, name, original)


def wrapped(owner: Any, name: str, wrapper: Callable[..., Any]) -> AbstractContextManager[None]:
    """`wrapper` gets the original function ahead of the call's own arguments."""
    original = getattr(owner, name)
    return replaced(owner, name, wraps(original)(lambda *a, **k: wrapper(original, *a, **k)))


@contextmanager
def heard(level: int) -> Iterator[list[logging.LogRecord]]:
    """A message would not come again from a reused page, so such a page is not saved."""
    records: list[logging.LogRecord] = []
    handler = logging.Handler(level)
    handler.emit = records.append  # type: ignore[method-assign,assignment]
    _LOG.addHandler(handler)
    try:
        yield records
    finally:
        _LOG.removeHandler(handler)


def verbosity() -> int:
    """Part of every key: with -q no warning is heard, and with -v MkDocs keeps no links."""
    return _LOG.getEffectiveLevel()
