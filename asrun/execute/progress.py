"""Tells how a long build is going."""

import logging
import time

EVERY_SECONDS = 3


class Progress:
    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._told = time.monotonic()
        self._total = 0
        self._running: list[str] = []
        self._done: list[str] = []

    def add(self) -> None:
        self._total += 1

    def start(self, page: str) -> None:
        self._running.append(page)

    def finish(self, page: str) -> None:
        self._running.remove(page)
        self._done.append(page)
        self.tell()

    def is_starting(self) -> bool:
        return self._total > 0 and not self._done

    def tell(self) -> None:
        if time.monotonic() - self._told >= EVERY_SECONDS and (running := list(self._running)):
            self._told = time.monotonic()
            count = f"{len(self._done)} of {self._total}"
            self._log.info(f"asrun: {count} pages done, running {', '.join(running)}")
