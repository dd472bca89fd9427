"""The build's end of the line to a `worker`.

A process either runs or is forked from, never both. Only the thread that runs a `Process` can reach
it, and so kill it. Threads share an `Idle` one, which has no way to be killed: it can only be hung
up on, and it finds that out after the last order that was sent to it.
"""

import json
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

import psutil

from asrun.execute import guard

_WORKER = (
    "import sys; from asrun.execute.worker import Worker; Worker(sys.argv[1] == 'fork').serve()"
)
_LAST_WORDS_SECONDS = 2


class Ended(Exception):
    """The process has gone, with this status as `subprocess` gives it, if that is known."""

    def __init__(self, status: int | None = None) -> None:
        how = ""
        if status is not None and status < 0:
            names = {known.value: known.name for known in signal.Signals}
            how = f": signal {names.get(-status, -status)} ({signal.strsignal(-status)})"
        elif status is not None:
            how = f": exit status {status if status < 256 else hex(status)}"
        super().__init__(f"the Python process crashed or exited{how}")


class Idle:
    """A process that waits to be forked."""

    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self._sending = threading.Lock()

    def fork(self) -> "Process":
        """A copy of it. If it was retired or has died, the copy has `Ended` before its greeting."""
        with self._sending:
            return Process(_new_line(self._line, "fork"), None)

    def retire(self) -> None:
        with self._sending, suppress(OSError), self._line:
            self._line.shutdown(socket.SHUT_WR)


class Process:
    def __init__(self, line: socket.socket | None, child: "subprocess.Popen[bytes] | None") -> None:
        self._line, self._child = line, child
        self._system = psutil.Process(child.pid) if child else None
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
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

    def into_idle(self) -> Idle:
        """Gives this process up, to be forked from."""
        assert self._line
        line, self._line, self._system = self._line, None, None
        return Idle(line)

    def leave_copy(self) -> Idle:
        """A copy of this process as it stands, which does not end with it."""
        assert self._line
        return Idle(_new_line(self._line, "rest"))

    def send(self, order: str, **details: Any) -> None:
        data = json.dumps({"order": order, **details}).encode() + b"\n"
        with suppress(OSError):  # `receive` will tell that it has gone.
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
            if self._is_alive():
                return None
            line = self._last_words()
        try:
            message: dict[str, Any] = json.loads(line)
        except ValueError:  # Cut off, or empty.
            if line:
                return None
            raise Ended(self._child.wait() if self._child else None) from None
        if "ended" in message:
            raise Ended(message["ended"])
        if "pid" in message:
            with suppress(psutil.Error):
                self._system = psutil.Process(message["pid"])
        return message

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

    def _is_alive(self) -> bool:
        try:
            return not self._system or self._system.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def _last_words(self) -> bytes:
        """A child of the page can hold the line open after the page itself has died."""
        try:
            return self._messages.get(timeout=_LAST_WORDS_SECONDS)
        except queue.Empty:
            return b""

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, suppress(OSError, ValueError):
            for line in replies:
                self._messages.put(line)
        self._messages.put(b"")
        if self._child:
            self._child.wait()


def _new_line(line: socket.socket, order: str) -> socket.socket:
    """Orders a fork, and returns the line to it."""
    ours, theirs = socket.socketpair()
    with theirs, suppress(OSError):
        socket.send_fds(line, [b'{"order": "%b"}\n' % order.encode()], [theirs.fileno()])
    return ours
