"""Runs each job in a fresh process, and sees to it that none outlives the build."""

import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from asrun.execute.attempt import Stopped
from asrun.execute.journal import Journal
from asrun.execute.process import Ended
from asrun.execute.starts import Start, Starts, setting
from asrun.execute.world import World
from asrun.model import Failure, Job, Reads, Result

REST_AFTER_SECONDS = 0.5
_LARGE_FILE = 2**20
_MOST_RESTARTS = 10  # Or a file that never stops changing would hold the page up for ever.


class _Outdated(Exception):
    """A file that the page has read was saved meanwhile."""


class Pool:
    def __init__(self, world: World, *, can_fork: bool, serving: bool, records: bool) -> None:
        self._world, self._serving = world, serving
        self._keeps_resting = can_fork and serving
        self._numbers = itertools.count()
        self._scratch = tempfile.mkdtemp(prefix="asrun-")
        self._starts = Starts(world, self._scratch, can_fork, records)
        self._guard = subprocess.Popen(
            [sys.executable, "-P", "-m", "asrun.execute.guard", self._scratch],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def run(self, job: Job, stop_at: Callable[[], int] = lambda: sys.maxsize) -> Result:
        """`stop_at` gives the first step that a save has outdated, if one has."""
        for _ in range(_MOST_RESTARTS if self._serving else 0):
            with suppress(_Outdated):
                return self._run(job, stop_at, watched=True)
        return self._run(job, stop_at, watched=False)

    def close(self) -> None:
        """Ends every process, whether idle or running."""
        self._starts.close()
        self._guard.communicate()

    def _run(self, job: Job, stop_at: Callable[[], int], watched: bool) -> Result:
        now = setting(self._world)
        try:
            process, attempt = self._starts.begin(job)
        except Ended as error:
            reason = f"while importing this page's packages, {error}"
            return Result(failures=[Failure(0, reason)], reads=Reads(unseen=reason))
        scratch = os.path.join(self._scratch, str(next(self._numbers)))
        files = [Path(f"{scratch}.{ending}") for ending in ("out", "err", "reads")]
        journal, earlier = Journal(str(files[2])), attempt.reads.answers

        def check() -> None:
            if len(attempt.outputs) >= stop_at():
                raise Stopped("a save has outdated this run")
            if watched and (saved := journal.outdated(self._world, earlier)):
                self._world.forget(saved)
                raise _Outdated

        large = {n: e for n, e in list(self._world.hashes.items()) if int(e[1]) > _LARGE_FILE}
        rest_after = REST_AFTER_SECONDS if self._keeps_resting and job.cache else 0
        try:
            for file in files[:2]:
                file.touch()
            process.send("start", job=job, scratch=scratch, hashes=large, watched=watched)
            while attempt.advance(process, scratch, check, rest_after):
                self._starts.keep(Start(process.leave_copy(), attempt.copy(job), now))
        finally:
            process.kill(with_children=bool(attempt.reads.unseen))
            for file in files:
                with suppress(OSError):  # On Windows a program may hold it; then the guard will.
                    file.unlink()
        return attempt.result()
