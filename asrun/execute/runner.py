"""Gives every job a result: the stored one if all that it read is unchanged, else a new run."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from asrun.display.outputs import Output
from asrun.execute.cache import Cache
from asrun.execute.dependencies import Python
from asrun.execute.interference import disturbed
from asrun.execute.progress import Progress
from asrun.execute.store import Store
from asrun.execute.world import World
from asrun.model import Failure, Job, Result

if TYPE_CHECKING:
    from asrun.execute.pool import Pool

log = logging.getLogger("mkdocs.plugins.asrun")

_LOOK_EVERY_SECONDS = 0.2
_WORTH_RESTING_SECONDS = 1
_ONE_THREAD = ("OPENBLAS", "OMP", "MKL", "NUMEXPR")


def page_environ() -> dict[str, str]:
    """The build's environment, made repeatable and fit for one process a core."""
    threads = {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD}
    fixed = {"VECLIB_MAXIMUM_THREADS": "1", "PYTHONHASHSEED": "0"}
    return {
        "MPLBACKEND": "agg",
        "PLOTLY_RENDERER": "plotly_mimetype",
        **os.environ,
        **threads,
        **fixed,
    }


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    def __init__(
        self, world: World, store: Store, earlier: Store | None, *, can_fork: bool, serving: bool
    ) -> None:
        """`earlier` is a cache that is not used, but held to what new runs give."""
        self._world, self._earlier = world, earlier and Cache(world, earlier)
        self._records = not store.is_on_disk  # Only `asrun check` and `accept` read records.
        self.meanwhile: Callable[[], None] = lambda: None  # Called while waiting for a page.
        self._stops: dict[str, int] = {}
        self._saved = Cache(world, store)
        self._can_fork, self._serving = can_fork, serving
        self._threads = ThreadPoolExecutor(cores(), "asrun")
        self._pool: Pool | None = None
        self._jobs: dict[str, tuple[Job, Result | Future[Result]]] = {}
        self._ran: set[str] = set()
        self._apart: set[str] = set()
        self._progress = Progress(log)

    def begin(self) -> None:
        """Starts a build. Within one, a job runs once however often it is asked for."""
        self._jobs, self._ran, self._apart = {}, set(), set()
        self._saved.begin()
        self._progress = Progress(log)

    def submit(self, job: Job) -> None:
        if job.page in self._jobs and self._jobs[job.page][0] == job:
            return
        found = self._saved.find(job) if job.steps else Result()
        self._jobs[job.page] = job, (self._start(job, found) if isinstance(found, str) else found)

    def result(self, job: Job) -> Result:
        self.submit(job)
        outcome = self._jobs[job.page][1]
        while isinstance(outcome, Future) and wait([outcome], _LOOK_EVERY_SECONDS).not_done:
            self._progress.tell()
            self.meanwhile()
        return outcome.result() if isinstance(outcome, Future) else outcome

    def unfinished(self) -> list[str]:
        jobs = self._jobs.items()
        return [page for page, (_, run) in jobs if isinstance(run, Future) and not run.done()]

    def cancel(self, page: str, step: int) -> None:
        """Stops the page's run once it has got to this step."""
        self._stops[page] = step

    def unrepeated_step(self, page: str) -> int | None:
        """The first step for which a build would reuse what this run did not give."""
        job = self._jobs[page][0]
        if not self._earlier or isinstance(earlier := self._earlier.find(job), str):
            return None
        pairs = enumerate(zip(earlier.outputs, self.result(job).outputs, strict=False))
        return next(
            (step for step, (old, new) in pairs if old != new and _records(old) != _records(new)),
            None,
        )

    def is_starting(self) -> bool:
        return self._progress.is_starting()

    def results(self) -> dict[str, Result]:
        return {page: self.result(job) for page, (job, _) in self._jobs.items() if job.steps}

    def settle(self, changed_files: Callable[[], Iterable[str]]) -> set[str]:
        """Runs again, one at a time, the pages that another page's writing got in the way of."""
        again: set[str] = set()
        self._apart |= {page for page, (job, _) in self._jobs.items() if job.runs_programs}
        for turns_left in range(len(self._jobs), -1, -1):
            results = self.results()
            reads = {page: result.reads for page, result in results.items()}
            found = disturbed(reads, self._ran, self._apart, self._world, changed_files)
            for page, name in found.items():
                job = self._jobs[page][0]
                self._apart.add(page)
                if turns_left:
                    self._jobs[page] = job, self._start(job, f"another page wrote {name}")
                    self.result(job)
                else:
                    failure = Failure(0, f"it reads {name}, which other pages keep rewriting")
                    self._jobs[page] = job, replace(results[page], failures=[failure])
            again |= found.keys()
            if not found:
                break
        return again

    def summary(self) -> str:
        results = self.results()
        ran = {page: results[page].seconds for page in self._ran if page in results}
        line = f"{len(ran)} run, {len(results) - len(ran)} reused"
        if ran:
            slowest = max(ran, key=lambda page: ran[page])
            line += f"; slowest {slowest} ({ran[slowest]:.2f} s)"
        return line

    def warm_up(self) -> None:
        """Brings the slowest reused pages to rest in the background, ready for a first edit."""
        slow = [
            (result.seconds, self._jobs[page][0])
            for page, result in self.results().items()
            if page not in self._ran and not result.reads.written
        ]
        jobs = [job for seconds, job in sorted(slow)[::-1][:4] if seconds > _WORTH_RESTING_SECONDS]
        if jobs and self._can_fork:
            threading.Thread(target=_run_all, args=[self._open_pool(), jobs], daemon=True).start()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._pool:
            self._pool.close()

    def _open_pool(self) -> "Pool":
        from asrun.execute.pool import Pool  # A build that runs nothing need not import it.

        self._pool = self._pool or Pool(
            self._world, can_fork=self._can_fork, serving=self._serving, records=self._records
        )
        return self._pool

    def _start(self, job: Job, reason: str) -> Future[Result]:
        log.debug(f"asrun: running {job.page}: {reason}")
        self._ran.add(job.page)
        self._progress.add()
        self._stops[job.page] = sys.maxsize
        return self._threads.submit(self._run, self._open_pool(), job, self._progress)

    def _run(self, pool: "Pool", job: Job, progress: Progress) -> Result:
        python = self._world.answer(Python())
        progress.start(job.page)
        result = pool.run(job, lambda: self._stops[job.page])
        self._saved.save(job, result, python)
        progress.finish(job.page)
        return result


def _records(outputs: Sequence[Output]) -> list[list[str]]:
    """A date or a random ID that a library puts in is no result."""
    return [output.record() for output in outputs]


def _run_all(pool: "Pool", jobs: list[Job]) -> None:
    with suppress(OSError):  # The server may stop meanwhile.
        for job in jobs:
            pool.run(job)
