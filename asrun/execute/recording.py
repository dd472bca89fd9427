"""Records a page's figures as it shows or saves them. Only `check` and `accept` ask for it."""

import hashlib
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

from asrun.execute.loading import when_imported

# A saved figure's bytes hold dates, random IDs and the machine's fonts. Its record does not.
saved: dict[str, list[str]] = {}
_unobserved: Callable[[], AbstractContextManager[None]] | None = None


def start(unobserved: Callable[[], AbstractContextManager[None]]) -> None:
    global _unobserved
    _unobserved = unobserved
    when_imported("matplotlib.figure", partial(_follow_saves, unobserved))


def of_figure(figure: Any) -> tuple[list[str], list[str]]:
    """Its record, and its record in format 1."""
    if not _unobserved:
        return [], []
    from asrun.figures.format1 import plotted_data
    from asrun.figures.record import record

    return record(figure), plotted_data(figure)


def _follow_saves(unobserved: Callable[[], AbstractContextManager[None]], module: Any) -> None:
    save = module.Figure.savefig

    @wraps(save)
    def savefig(figure: Any, fname: Any, *args: Any, **kwargs: Any) -> None:
        save(figure, fname, *args, **kwargs)
        with unobserved():
            if content := _content(fname):
                from asrun.figures import record

                saved[hashlib.sha256(content).hexdigest()] = record.record(figure)

    module.Figure.savefig = savefig


def _content(target: Any) -> bytes:
    """Empty if it is no file."""
    with suppress(OSError, TypeError, AttributeError):
        if not isinstance(target, str | os.PathLike):
            target.flush()
            target = target.name
        path = Path(target)
        return (path if path.suffix else path.with_suffix(".png")).read_bytes()
    return b""
