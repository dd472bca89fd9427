"""A worker's end of the line to the build, and its forks, each of which gets a line of its own."""

import json
import os
import select
import socket
from contextlib import suppress
from typing import Any

from asrun.model import to_json

_LOOK_EVERY_SECONDS = 0.05


class Channel:
    """Moved off the standard streams, which the page will use."""

    def __init__(self, can_fork: bool) -> None:
        self._inbox, self._outbox = os.dup(0), os.dup(1)
        self._socket = socket.socket(fileno=self._inbox) if can_fork else None
        self._pipe = None if can_fork else open(self._inbox, "rb")  # noqa: SIM115
        self._passed: list[int] = []
        self._copies: dict[int, int] = {}  # The line to each running fork, by its process ID.
        with open(os.devnull, "r+b") as nothing:
            for stream in (0, 1, 2):
                os.dup2(nothing.fileno(), stream)

    def receive(self) -> dict[str, Any]:
        """The next order. The process ends here once the build has hung up."""
        line = bytearray()
        while not line.endswith(b"\n"):
            data = self._pipe.readline() if self._pipe else self._next_order()
            if not data:
                while self._copies:
                    self._tell_of_ends(0)
                os._exit(0)
            line += data
        order: dict[str, Any] = json.loads(line)
        return order

    def send(self, **message: Any) -> None:
        data = memoryview(to_json(message).encode() + b"\n")
        while data:
            data = data[os.write(self._outbox, data) :]

    def fork(self) -> bool:
        """Forks onto the line that came with the order. True in the copy."""
        line = self._passed.pop()
        if pid := os.fork():
            self._copies[pid] = line
            return False
        self._move_to(line)
        return True

    def fork_apart(self) -> bool:
        """Likewise, but the copy is no child, so that nothing which ends this process ends it."""
        line = self._passed.pop()
        if pid := os.fork():
            os.close(line)
            with suppress(ChildProcessError):  # The page may be ignoring its children.
                os.waitpid(pid, 0)
            return False
        self._move_to(line)
        if os.fork():
            os._exit(0)
        return True

    def _move_to(self, line: int) -> None:
        os.setsid()
        for ours in (self._inbox, self._outbox):
            os.dup2(line, ours, inheritable=False)
        for other in (line, *self._copies.values()):
            os.close(other)
        self._copies = {}

    def _next_order(self) -> bytes:
        line = self._socket
        assert line
        while self._copies:
            self._tell_of_ends(os.WNOHANG)
            if select.select([line], [], [], _LOOK_EVERY_SECONDS)[0]:
                break
        # One order at a time, because the socket for a fork belongs to its order.
        waiting = line.recv(1 << 16, socket.MSG_PEEK)
        data, passed, *_ = socket.recv_fds(line, waiting.find(b"\n") + 1 or len(waiting) or 1, 1)
        self._passed += passed
        return data

    def _tell_of_ends(self, options: int) -> None:
        """Only a parent can learn how a process ended, so it says so on that process's line."""
        while self._copies:
            pid, status = os.waitpid(-1, options)
            if not pid:
                return
            if line := self._copies.pop(pid, None):
                with suppress(OSError):
                    os.write(line, b'\n{"ended": %d}\n' % os.waitstatus_to_exitcode(status))
                os.close(line)
