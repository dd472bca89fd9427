"""A page's process, or the template that it is forked from. `process` is the other end.

Orders come in as lines of JSON: `load` packages, `fork` or `rest` a copy, `start` a page, `run` it.
"""

import atexit
import faulthandler
import gc
import io
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from typing import Any

import asrun
from asrun import show
from asrun.display.outputs import Output, Printed, Text
from asrun.execute import as_script, cells, marks, preload, recording, spies
from asrun.execute.channel import Channel
from asrun.execute.journal import Journal
from asrun.execute.printing import Lost, Printing, as_left_on_screen
from asrun.execute.steps import run_step
from asrun.execute.tracker import Tracker, is_installed
from asrun.execute.world import Hashes, World
from asrun.model import Failure, Job, Step


class Worker:
    def __init__(self, can_fork: bool) -> None:
        self.channel = Channel(can_fork)
        self.printing = Printing()
        self.tracker = Tracker(World(os.getcwd(), marks.take(), {}))
        self.job = Job("", ())
        self.steps: list[Step] = []
        self.step = Step("block", "")
        self.outputs: list[Output] = []
        self.reported_libraries = 0

    def serve(self) -> None:
        """Obeys orders until the build hangs up."""
        faulthandler.enable(all_threads=False)
        show.sink = self._show
        spies.install(self.tracker)
        as_script.install()
        cells.unobserved, cells.clear = self.tracker.deaf, self._clear
        cells.install()
        while True:
            with self.tracker.deaf():
                order = self.channel.receive()
            getattr(self, order.pop("order"))(**order)

    def load(self, packages: list[str], hashes: Hashes, records: bool) -> None:
        self.tracker.world.hashes = hashes
        if records:
            recording.start(self.tracker.deaf)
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
        with self._forking():
            if self.channel.fork():
                self.channel.send(pid=os.getpid())

    def rest(self) -> None:
        with self._forking():
            self.channel.fork_apart()

    def start(self, job: list[Any], scratch: str, hashes: Hashes, watched: bool) -> None:
        self.job = Job(*job)
        with self.tracker.deaf():
            self.printing.redirect(f"{scratch}.out", f"{scratch}.err")
            if not self.tracker.is_in_page:
                os.chdir(folder := self.tracker.world.path(self.job.folder or "."))
                sys.path[:0] = dict.fromkeys([folder, self.tracker.world.root])
                sys.argv = [""]
                if "numpy.random" in sys.modules:  # Forks would all share the template's seed.
                    sys.modules["numpy.random"].seed()
            invalidate_caches()
        self.steps = [Step(*step) for step in self.job.steps]
        asrun.language = self.job.language
        self.tracker.is_in_page = True
        self.tracker.journal = Journal(f"{scratch}.reads") if watched else None
        self.tracker.world.hashes |= hashes

    def run(self, first: int, rest_after: float) -> None:
        """Runs `steps[first:]`. After `rest_after` seconds it may pause, to leave a copy."""
        began, pid = time.monotonic(), os.getpid()
        for number, step in list(enumerate(self.steps))[first:]:
            self.tracker.mention(step.code)
            self.step = step
            outcome = run_step(number, step)
            with self.tracker.deaf():
                if os.getpid() != pid:  # The page forked, and its child came this far.
                    os._exit(0)
                try:
                    self._take_printed()
                except Lost as error:
                    outcome = Failure(number, str(error))
                outputs, self.outputs = self.outputs, []
                failure = outcome if isinstance(outcome, Failure) else None
                outputs = outputs if step.is_fence else [Text(str(outcome))]
                is_hidden = failure or step.printing == "nothing"
                self.channel.send(output=[] if is_hidden else outputs, failure=failure)
                if failure and step.is_fence and not self.job.goes_on:
                    break
                if rest_after and time.monotonic() - began > rest_after and self._can_fork():
                    return self._report(resting=True)
        self._finish()
        self._report(resting=False)

    @contextmanager
    def _forking(self) -> Iterator[None]:
        # Python reseeds `random` in a child, which would break a page resumed half-way.
        random = sys.modules.get("random") if self.tracker.is_in_page else None
        state = random and random.getstate()
        with self.tracker.deaf():
            yield
        if random:
            random.setstate(state)

    def _take_printed(self) -> None:
        if text := as_left_on_screen(self.printing.take(), self.step.printing == "ansi"):
            self.outputs.append(Printed(text) if self.step.printing == "plain" else Text(text))

    def _clear(self) -> None:
        with self.tracker.deaf():
            self.printing.take()
            self.outputs = []

    def _show(self, output: Output) -> None:
        with self.tracker.deaf():
            self._take_printed()
            self.outputs.append(output)

    def _can_fork(self) -> bool:
        """Whether a fork of this process would go on exactly as a run from the top would."""
        import psutil

        me, ours = psutil.Process(), self.printing.descriptors()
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
        if not self.tracker.is_in_page:
            self.reported_libraries = len(libraries)
        hashes = {} if self.tracker.is_in_page else self.tracker.world.hashes
        self.channel.send(reads=reads | {"libraries": libraries}, hashes=hashes, **message)
