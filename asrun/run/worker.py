"""A page's process, or the template that it is forked from. `process` is the other end.

Orders come in as lines of JSON: `load` packages, `fork` onto the socket sent along, `run` steps.
"""

import atexit
import faulthandler
import gc
import io
import json
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from importlib import invalidate_caches
from typing import Any

from asrun import show
from asrun.model import Failure, Part, Step
from asrun.run import preload, spies
from asrun.run.steps import run_step
from asrun.run.tracker import Tracker, is_installed
from asrun.run.world import GUARD_VARIABLE, Hashes, World


class Channel:
    """The line to the build, moved off the standard streams that the page will use."""

    def __init__(self, can_fork: bool) -> None:
        self.inbox, self.outbox = os.dup(0), os.dup(1)
        self.socket = socket.socket(fileno=self.inbox) if can_fork else None
        self.passed: list[int] = []
        with open(os.devnull, "r+b") as nothing:
            for stream in (0, 1, 2):
                os.dup2(nothing.fileno(), stream)

    def receive(self) -> dict[str, Any]:
        """The next order. The process ends here once the build has gone."""
        line = bytearray()
        while not line.endswith(b"\n"):
            if self.socket:
                # One order at a time, because the socket for a fork belongs to its order.
                waiting = self.socket.recv(1 << 16, socket.MSG_PEEK)
                size = waiting.find(b"\n") + 1 or len(waiting) or 1
                data, passed, *_ = socket.recv_fds(self.socket, size, 1)
                self.passed += passed
            else:
                data = os.read(self.inbox, 1 << 16)
            if not data:
                os._exit(0)
            line += data
        order: dict[str, Any] = json.loads(line)
        return order

    def send(self, **message: Any) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        while data:
            data = data[os.write(self.outbox, data) :]


class Worker:
    def __init__(self, can_fork: bool) -> None:
        self.channel = Channel(can_fork)
        environ = {name: value for name, value in os.environ.items() if name != GUARD_VARIABLE}
        self.tracker = Tracker(World(os.getcwd(), environ, {}))
        self.started = False
        self.parts: list[Part] = []
        self.printed: io.BufferedReader | None = None
        self.reported_libraries = 0

    def serve(self) -> None:
        """Obeys orders until the build hangs up."""
        for stream in ("stdout", "stderr"):
            # Unbuffered, to keep order with what C code and other programs print.
            raw = io.FileIO(getattr(sys, stream).fileno(), "w", closefd=False)
            text = io.TextIOWrapper(raw, "utf-8", "backslashreplace", "\n", write_through=True)
            setattr(sys, stream, text)
            setattr(sys, f"__{stream}__", text)
        faulthandler.enable(all_threads=False)
        show.sink = self._show
        spies.install(self.tracker)
        while True:
            order = self.channel.receive()
            getattr(self, order.pop("order"))(**order)

    def load(self, packages: list[str], hashes: Hashes) -> None:
        self.tracker.world.hashes = hashes
        gc.disable()  # Imports make many objects and little garbage.
        preload.load(packages)
        # Building its font list once is matplotlib's own business.
        self.tracker.unseen = ""
        self.tracker.shares_state = False
        self.tracker.written.clear()
        self.tracker.imports.clear()
        gc.freeze()  # Or each fork's collector would copy every page of memory.
        gc.enable()
        self._report(pid=os.getpid())

    def fork(self) -> None:
        with self.tracker.deaf():
            line = self.channel.passed.pop()
            # Python reseeds `random` in a child, which would break a page resumed half-way.
            random = sys.modules.get("random") if self.started else None
            state = random and random.getstate()
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # No zombies.
            if os.fork():
                os.close(line)
                return
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.setsid()
            os.dup2(line, self.channel.inbox, inheritable=False)
            os.dup2(line, self.channel.outbox, inheritable=False)
            os.close(line)
            if random:
                random.setstate(state)
            self.channel.send(pid=os.getpid())

    def run(
        self,
        steps: list[list[Any]],
        first: int,
        stdout: str,
        stderr: str,
        hashes: Hashes,
        rest_after: float,
    ) -> None:
        """Runs `steps[first:]`. After `rest_after` seconds it may stop and wait to be forked."""
        with self.tracker.deaf():
            self._redirect(stdout, stderr)
            self._start()
        self.tracker.world.hashes |= hashes
        began, pid = time.monotonic(), os.getpid()
        for number in range(first, len(steps)):
            step = Step(*steps[number])
            outcome = run_step(number, step)
            with self.tracker.deaf():
                if os.getpid() != pid:  # The page forked, and its child came this far.
                    os._exit(0)
                self._take_printed()
                parts, self.parts = self.parts, []
                failure = outcome if isinstance(outcome, Failure) else None
                output = parts if step.is_fence else [{"kind": "text", "text": outcome}]
                self.channel.send(output=[] if failure else output, failure=failure)
                if failure and step.is_fence:
                    break
                if rest_after and time.monotonic() - began > rest_after and self._can_fork():
                    return self._report(resting=True)
        self._finish()
        self._report(resting=False)

    def _start(self) -> None:
        if not self.started:
            self.started = True
            sys.path.insert(0, self.tracker.world.root)
            sys.argv = [""]
            if "numpy.random" in sys.modules:  # Forks would all share the template's seed.
                sys.modules["numpy.random"].seed()
        invalidate_caches()

    def _redirect(self, stdout: str, stderr: str) -> None:
        for stream, path in ((1, stdout), (2, stderr)):
            with open(path, "ab") as file:
                os.dup2(file.fileno(), stream)
        if self.printed:
            self.printed.close()
        self.printed = open(stdout, "rb")  # noqa: SIM115

    def _take_printed(self) -> None:
        assert self.printed
        with suppress(ValueError, AttributeError):  # The page may have closed or replaced it.
            sys.stdout.flush()
        if text := self.printed.read().decode(errors="replace"):
            self.parts.append({"kind": "text", "text": text.replace("\r\n", "\n")})

    def _show(self, part: Part) -> None:
        with self.tracker.deaf():
            self._take_printed()
            self.parts.append(part)

    def _can_fork(self) -> bool:
        """Whether a fork of this process would go on exactly as a run from the top would."""
        import psutil

        me = psutil.Process()
        ours = {1, 2, self.printed and self.printed.fileno()}
        shared = [
            file for file in me.open_files() if file.fd not in ours and not is_installed(file.path)
        ]
        reads = self.tracker.report()
        alone = threading.active_count() == me.num_threads() == 1
        timed = any(signal.getitimer(signal.ITIMER_REAL))
        tied = shared or timed or self.tracker.shares_state
        return alone and not (tied or reads.unseen or reads.written)

    def _finish(self) -> None:
        """Does what Python does at exit, so that the files written are whole."""
        if self.tracker.written:
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
            for held in gc.get_objects():
                if issubclass(type(held), io.IOBase):
                    with suppress(Exception):
                        held.flush()

    def _report(self, **message: Any) -> None:
        reads = vars(self.tracker.report())
        # The template's own are known to the build already.
        libraries = dict(list(reads["libraries"].items())[self.reported_libraries :])
        if not self.started:
            self.reported_libraries = len(libraries)
        hashes = {} if self.started else self.tracker.world.hashes
        self.channel.send(reads=reads | {"libraries": libraries}, hashes=hashes, **message)
