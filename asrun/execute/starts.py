"""Gives a job its process: spawned, or forked from a template or a resting copy of the page."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from asrun.execute import marks, preload
from asrun.execute.attempt import Attempt
from asrun.execute.cache import reads_from_json
from asrun.execute.dependencies import Python, Variable
from asrun.execute.process import Ended, Idle, Process
from asrun.execute.world import World
from asrun.model import Job, Reads

MOST_RESTING = 8
_LEAST_SECONDS_TO_START = 120  # Importing is not counted against a page, however short its limit.


def setting(world: World) -> str:
    """The interpreter and environment that a new process would get."""
    return world.answer(Python()) + world.answer(Variable("*"))


@dataclass(eq=False)
class Start:
    """An idle process, with what it has done so far."""

    idle: Idle
    done: Attempt
    setting: str

    def holds(self, world: World) -> bool:
        """Whether a new process would get to this same state."""
        return self.setting == setting(world) and _still_holds(self.done.reads, world)

    def fork(self, job: Job) -> tuple[Process, Attempt] | None:
        """None if it has been retired meanwhile, or killed by the system."""
        process = self.idle.fork()
        try:
            _greeting(process, job)
        except Ended:
            process.kill()
            return None
        return process, self.done.copy(job)


class Starts:
    def __init__(self, world: World, mark: str, can_fork: bool, records: bool) -> None:
        self._world, self._mark, self._can_fork, self._records = world, mark, can_fork, records
        self._templates: dict[tuple[str, ...], Start] = {}
        self._loading: dict[tuple[str, ...], threading.Lock] = defaultdict(threading.Lock)
        self._resting: list[Start] = []
        self._lock = threading.Lock()
        self._closed = False

    def begin(self, job: Job) -> tuple[Process, Attempt]:
        """A process that only the caller has, and how far it has got with the job."""
        packages = preload.packages_for(job.steps, self._world.path(job.folder or "."))
        if not self._can_fork:
            return self._load(packages, job)
        with self._lock:
            resting, loading = self._furthest(job), self._loading[packages]
        if resting and (forked := resting.fork(job)):
            return forked
        with loading:
            template = self._templates.get(packages)
            if template and template.holds(self._world) and (forked := template.fork(job)):
                return forked
            if template:
                template.idle.retire()
            now = setting(self._world)
            process, done = self._load(packages, job)
            template = self._templates[packages] = Start(process.into_idle(), done, now)
            if forked := template.fork(job):
                return forked
        raise Ended

    def keep(self, start: Start) -> None:
        with self._lock:
            self._resting.append(start)
            if len(self._resting) > MOST_RESTING:  # The one that saves least goes.
                self._retire(min(self._resting[:-1], key=lambda start: start.done.seconds))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for start in (*list(self._templates.values()), *self._resting):
                start.idle.retire()

    def _load(self, packages: tuple[str, ...], job: Job) -> tuple[Process, Attempt]:
        process, reads = self._spawn(packages, job)
        # On a new machine, importing writes caches. Start again, to be as on any later day.
        self._world.forget(reads.answers)
        if not _still_holds(reads, self._world):
            process.kill()
            process, reads = self._spawn(packages, job)
        return process, Attempt(job, reads=reads)

    def _spawn(self, packages: tuple[str, ...], job: Job) -> tuple[Process, Reads]:
        environ = {**self._world.environ, marks.VARIABLE: self._mark}
        with self._lock:
            if self._closed:
                raise Ended
            process = Process.spawn(self._world.root, environ, self._can_fork)
        installed = {n: entry for n, entry in list(self._world.hashes.items()) if n[0] == "$"}
        process.send("load", packages=packages, hashes=installed, records=self._records)
        try:
            message = _greeting(process, job)
        except Ended:
            process.kill()
            raise
        self._world.hashes.update(message["hashes"])
        return process, reads_from_json(message["reads"])

    def _furthest(self, job: Job) -> Start | None:
        """The resting copy that has done the most of this job. The outdated ones are retired."""
        usable = []
        for start in [start for start in self._resting if start.done.job.page == job.page]:
            done, old = len(start.done.outputs), start.done.job
            same = job._replace(steps=job.steps[:done]) == old._replace(steps=old.steps[:done])
            if same and start.holds(self._world):
                usable.append(start)
            else:
                self._retire(start)
        return max(usable, key=lambda start: len(start.done.outputs), default=None)

    def _retire(self, start: Start) -> None:
        self._resting.remove(start)
        start.idle.retire()


def _still_holds(reads: Reads, world: World) -> bool:
    return not (world.change(reads.answers) or world.change(reads.libraries))


def _greeting(process: Process, job: Job) -> dict[str, Any]:
    if not (message := process.receive(max(job.timeout, _LEAST_SECONDS_TO_START))):
        raise Ended
    return message
