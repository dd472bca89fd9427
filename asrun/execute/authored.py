"""The project's own files, for when a page's reads or writes could not be seen."""

import os
import time
from collections.abc import Iterable

from asrun.execute.world import signature, walk

_CLOCK_TICK_NS = 20_000_000  # A file's time can lag the clock by this much.


def is_incidental(path: str) -> bool:
    """Whether a path is hidden, a log or an installed environment, not the author's work."""
    name = os.path.basename(path)
    if name.startswith(".") or name.endswith(".log") or name in ("node_modules", "nohup.out"):
        return True
    return os.path.exists(os.path.join(path, "pyvenv.cfg"))


def now() -> int:
    return time.time_ns() - _CLOCK_TICK_NS


def signatures(root: str, site_dir: str, more: Iterable[str] = ()) -> dict[str, list[int | str]]:
    own_output = {os.fstat(stream).st_ino for stream in (1, 2)}
    paths = walk(root, skip=lambda path: path == site_dir or is_incidental(path))
    found = ((path, signature(path)) for path in (*paths, *more))
    return {path: marks for path, marks in found if marks and marks[2] not in own_output}


def changed_since(began: int, files: dict[str, list[int | str]]) -> list[str]:
    """On Windows the last of a signature's times is that of creation, so both count."""
    soon = time.time_ns() + _CLOCK_TICK_NS
    return [path for path, marks in files.items() if began <= max(map(int, marks[-2:])) <= soon]
