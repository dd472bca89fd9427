"""Marks the processes of one build, and all that they start, so that `guard` can find them."""

import os
import sys
import zlib
from contextlib import suppress

VARIABLE = "ASRUN_BUILD"
# A program can be given an empty environment, but it keeps its limits, and Linux has ignored this
# one, RLIMIT_LOCKS, since 2.4.25.
UNUSED_LIMIT = 10


def number(mark: str) -> int:
    return 2**40 + zlib.crc32(mark.encode(errors="replace"))


def take() -> dict[str, str]:
    """Marks this process, and returns its environment as pages are taken to see it."""
    environ = dict(os.environ)
    mark = environ.pop(VARIABLE)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(UNUSED_LIMIT, (number(mark), resource.getrlimit(UNUSED_LIMIT)[1]))
    return environ
