"""The build's end of the line to a `worker`."""

import json
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

import psutil

from asrun.run import guard

_WORKER = "import sys; from asrun.run.worker import Worker; Worker(sys.argv[1] == 'fork').serve()"


class Ended(Exception):
    """The process has gone."""


class Process:
    def __init__(self, line: socket.socket | None, child: "subprocess.Popen[bytes] | None") -> None:
        self._line, self._child = line, child
        self._system = psutil.Process(child.pid) if child else None
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._sending = threading.Lock()
        replies = line.makefile("rb") if line else child and child.stdout
        threading.Thread(target=self._listen, args=[replies], daemon=True).start()

    @classmethod
    def spawn(cls, root: str, environ: Mapping[str, str], can_fork: bool) -> "Process":
        ours, theirs = socket.socketpair() if can_fork else (None, None)
        stream = theirs.fileno() if theirs else subprocess.PIPE
        # -P keeps the project's folder off the path until a page starts.
        command = [sys.executable, "-P", "-c", _WORKER, "fork" if can_fork else "spawn"]
        child = subprocess.Popen(
            command, cwd=root, env=environ, stdin=stream, stdout=stream, start_new_session=True
        )
        if theirs:
            theirs.close()
        return cls(ours, child)

    def fork(self) -> "Process":
        """A copy of this process as it stands."""
        assert self._line
        ours, theirs = socket.socketpair()
        with theirs, self._sending, suppress(OSError):  # If it has gone, so has the copy.
            socket.send_fds(self._line, [b'{"order": "fork"}\n'], [theirs.fileno()])
        return Process(ours, None)

    def send(self, order: str, **details: Any) -> None:
        data = json.dumps({"order": order, **details}).encode() + b"\n"
        with self._sending, suppress(OSError):  # `receive` will tell that it has gone.
            if self._line:
                self._line.sendall(data)
            elif self._child and self._child.stdin:
                self._child.stdin.write(data)
                self._child.stdin.flush()

    def receive(self, timeout: float) -> dict[str, Any] | None:
        """The next message, or None if there is none in time."""
        try:
            line = self._messages.get(timeout=timeout)
        except queue.Empty:
            # A child of the page can hold the line open after the page itself has died.
            if self.is_alive() or not self._messages.empty():
                return None
            raise Ended from None
        if not line.endswith(b"\n"):
            raise Ended
        message: dict[str, Any] = json.loads(line)
        if "pid" in message and not self._system:
            with suppress(psutil.Error):
                self._system = psutil.Process(message["pid"])
        return message

    def is_alive(self) -> bool:
        try:
            return not self._system or self._system.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def megabytes(self, with_children: bool) -> float:
        used = 0
        with suppress(psutil.Error):
            if self._system:
                used += self._system.memory_info().rss
                for child in self._system.children(recursive=True) if with_children else ():
                    used += child.memory_info().rss
        return used / 2**20

    def kill(self, with_children: bool = False) -> None:
        if self._system:
            (guard.kill_tree if with_children else guard.kill_group)(self._system)
        with suppress(OSError):
            if self._line:
                self._line.shutdown(socket.SHUT_RDWR)
        with suppress(OSError):
            if stream := self._line or (self._child and self._child.stdin):
                stream.close()
        if self._child:
            self._child.wait()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, suppress(OSError, ValueError):
            for line in replies:
                self._messages.put(line)
        self._messages.put(b"")
