"""Gives each job a fresh process: spawned, or forked from a template or a resting page."""

import itertools
import os
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from dataclasses import dataclass

from asrun.model import Failure, Job, Reads, Result
from asrun.run import preload
from asrun.run.attempt import Attempt
from asrun.run.process import Ended, Process
from asrun.run.world import GUARD_VARIABLE, World

_REST_AFTER_SECONDS = 0.5
MOST_RESTING = 8
_LARGE_FILE = 2**20


def _setting(world: World) -> str:
    """The interpreter and environment that a new process would get."""
    return world.answer("python:") + world.answer("env:*")


@dataclass(eq=False)
class Start:
    """An idle process to fork from, with what it has done so far."""

    process: Process
    done: Attempt
    setting: str

    def holds(self, world: World) -> bool:
        """Whether a new process would get to this same state."""
        reads = self.done.reads
        return (
            self.process.is_alive()
            and self.setting == _setting(world)
            and not (world.change(reads.answers) or world.change(reads.libraries))
        )


class Pool:
    def __init__(self, world: World, can_fork: bool, keeps_resting: bool) -> None:
        self._world = world
        self._can_fork = can_fork
        self._rest_after = _REST_AFTER_SECONDS if can_fork and keeps_resting else 0
        self._templates: dict[tuple[str, ...], Start] = {}
        self._loading: dict[tuple[str, ...], threading.Lock] = defaultdict(threading.Lock)
        self._resting: list[Start] = []
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._closed = False
        self._scratch = tempfile.mkdtemp(prefix="asrun-")
        self._guard = subprocess.Popen(
            [sys.executable, "-P", "-m", "asrun.run.guard", GUARD_VARIABLE, self._scratch],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def run(self, job: Job) -> Result:
        try:
            process, attempt = self._begin(job)
        except Ended:
            reason = "Python crashed or hung while importing this page's packages"
            return Result(failures=[Failure(0, reason)], reads=Reads(unseen=reason))
        known = list(self._world.hashes.items())
        large = {name: entry for name, entry in known if int(entry[1]) > _LARGE_FILE}
        rest_after = self._rest_after if job.cache else 0
        setting = _setting(self._world)
        try:
            while attempt.advance(process, self._name(), hashes=large, rest_after=rest_after):
                resting, process = Start(process, attempt.copy(job), setting), process.fork()
                self._keep(resting)
        finally:
            process.kill(with_children=bool(attempt.reads.unseen))
        return attempt.result()

    def close(self) -> None:
        """Ends every process, whether idle or running."""
        with self._lock:
            self._closed = True
        self._guard.communicate()
        for start in (*self._templates.values(), *self._resting):
            start.process.kill()

    def _begin(self, job: Job) -> tuple[Process, Attempt]:
        packages = preload.packages_for((step.code for step in job.steps), self._world.root)
        if not self._can_fork:
            start = self._load(packages, job)
            return start.process, start.done
        with self._lock:
            if start_ := self._resume(job):
                return start_.process.fork(), start_.done.copy(job)
            loading = self._loading[packages]
        with loading:
            template = self._templates.get(packages)
            if not template or not template.holds(self._world):
                if template:
                    template.process.kill()
                template = self._templates[packages] = self._load(packages, job)
            return template.process.fork(), template.done.copy(job)

    def _load(self, packages: tuple[str, ...], job: Job) -> Start:
        setting = _setting(self._world)
        environ = {**self._world.environ, GUARD_VARIABLE: self._scratch}
        with self._lock:
            if self._closed:
                raise Ended
            process = Process.spawn(self._world.root, environ, self._can_fork)
        installed = {n: entry for n, entry in list(self._world.hashes.items()) if n[0] == "$"}
        process.send("load", packages=packages, hashes=installed)
        try:
            # Importing is not counted against the page, however short its own limit.
            if not (message := process.receive(max(job.timeout, 120))):
                raise Ended
        except Ended:
            process.kill()
            raise
        self._world.hashes.update(message["hashes"])
        return Start(process, Attempt(job, reads=Reads(**message["reads"])), setting)

    def _resume(self, job: Job) -> Start | None:
        """The resting process that has done the most of this job. The outdated ones end."""
        best = None
        for start in [start for start in self._resting if start.done.job.page == job.page]:
            self._resting.remove(start)
            done, old = len(start.done.outputs), start.done.job
            same = job._replace(steps=job.steps[:done]) == old._replace(steps=old.steps[:done])
            if same and start.holds(self._world):
                self._resting.append(start)
                best = start if not best or done > len(best.done.outputs) else best
            else:
                start.process.kill()
        return best

    def _keep(self, start: Start) -> None:
        with self._lock:
            self._resting.append(start)
            if len(self._resting) > MOST_RESTING:
                # The one that saves least goes; never the newest, which is still forking.
                cheapest = min(self._resting[:-1], key=lambda start: start.done.seconds)
                self._resting.remove(cheapest)
                cheapest.process.kill()

    def _name(self) -> str:
        return os.path.join(self._scratch, str(next(self._numbers)))
