"""Decides whether files that changed during a build call for another, when reads were unseen.

The author may have saved one after it was read. Or a page's program writes it in every run, and
building again would never end. Nothing says who wrote a file, so this goes by what follows.
"""

import time
from collections import Counter
from collections.abc import Iterable, Mapping

_PROOFS_NEEDED = 2
_BUILDS_AT_ONCE = 5


class Doubts:
    def __init__(self) -> None:
        self._authors: set[str] = set()
        self._proofs: Counter[str] = Counter()  # That a file is the build's own.
        self._changed: Mapping[str, str] = {}
        self._shown: object = None
        self._builds = 0
        self._due: float | None = None

    def saved(self, names: Iterable[str]) -> None:
        """These changed while nothing was running, so they are the author's."""
        self._authors.update(names)
        self._builds = 0

    def after_build(self, changed: Mapping[str, str], shown: object) -> None:
        """Takes the hash of each file that changed meanwhile, and what the pages then showed."""
        for name in changed.keys() & self._changed.keys():
            if changed[name] == self._changed[name]:
                self._proofs[name] = _PROOFS_NEEDED
            elif shown == self._shown:  # Its last change made no difference.
                self._proofs[name] += 1
        self._changed, self._shown, self._due = changed, shown, None
        if any(name in self._authors or self._proofs[name] < _PROOFS_NEEDED for name in changed):
            # A page that both shows and writes the time is never settled, so it waits ever longer.
            self._builds += 1
            pause = 2 ** (self._builds - _BUILDS_AT_ONCE) if self._builds > _BUILDS_AT_ONCE else 0
            self._due = time.monotonic() + pause
        else:
            self._builds = 0

    def wants_build(self) -> bool:
        """True once for each build that left a doubt."""
        if self._due is None or time.monotonic() < self._due:
            return False
        self._due = None
        return True
