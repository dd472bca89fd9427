"""Follows one job through its process and holds it to its limits."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrun.display.outputs import Output
from asrun.execute.cache import reads_from_json
from asrun.execute.process import Ended, Process
from asrun.model import OUTPUT_LIMIT_MB, Failure, Job, Reads, Result

_LOOK_EVERY = 0.05
_STDERR_SHOWN = 4000


class Stopped(Exception):
    """Says why the page may not go on."""


@dataclass
class Attempt:
    """What a job has produced so far."""

    job: Job
    outputs: list[list[Output]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    reads: Reads = field(default_factory=Reads)
    stderr: str = ""
    seconds: float = 0.0
    size: int = 0

    def copy(self, job: Job) -> "Attempt":
        return replace(self, job=job, outputs=list(self.outputs), failures=list(self.failures))

    def result(self) -> Result:
        return Result(self.outputs, self.failures, self.reads, self.stderr, self.seconds)

    def advance(
        self, process: Process, scratch: str, check: Callable[[], None], rest_after: float
    ) -> bool:
        """Runs further steps. True if the process then pauses, so that it can leave a copy."""
        streams = Path(f"{scratch}.out"), Path(f"{scratch}.err")
        began, said = time.monotonic(), os.path.getsize(streams[1])
        process.send("run", first=len(self.outputs), rest_after=rest_after)
        try:
            return self._follow(process, began, streams, check)
        except (Ended, Stopped) as error:
            process.kill(with_children=True)
            details = _tail(streams[1], said) if isinstance(error, Ended) else ""
            step = min(len(self.outputs), len(self.job.steps) - 1)
            self.failures.append(Failure(step, str(error), details=details))
            self.reads = replace(self.reads, unseen="it was cut short")
            return False
        finally:
            self.seconds += time.monotonic() - began
            self.stderr += _tail(streams[1], said)

    def _follow(
        self, process: Process, began: float, streams: tuple[Path, Path], check: Callable[[], None]
    ) -> bool:
        looks = 0
        while True:
            message = process.receive(_LOOK_EVERY) or {}
            if "reads" in message:
                reads, known = reads_from_json(message["reads"]), self.reads.libraries
                # Mostly they are the template's, and one copy of those is enough.
                libraries = {**known, **reads.libraries} if reads.libraries else known
                self.reads = replace(reads, libraries=libraries)
                return bool(message["resting"])
            self.size += sum(len(str(part)) for part in message.get("output", ()))
            if max(self.size, sum(map(os.path.getsize, streams))) > OUTPUT_LIMIT_MB * 2**20:
                raise Stopped(f"the page's output passed the limit of {OUTPUT_LIMIT_MB} MB")
            if "output" in message:
                self.outputs.append(list(map(Output.from_json, message["output"])))
                if message["failure"]:
                    self.failures.append(Failure(*message["failure"]))
            elapsed = time.monotonic() - began
            if self.seconds + elapsed > self.job.timeout:
                raise Stopped(
                    f"the page ran past its limit of {self.job.timeout:g} s "
                    "(`timeout:` in its front matter raises it)"
                )
            if elapsed > (looks + 1) * _LOOK_EVERY:
                looks += 1
                # Finding the children means reading every process, so it is done less often.
                if process.megabytes(with_children=looks % 20 == 0) > self.job.memory:
                    raise Stopped(
                        f"the page used more than its limit of {self.job.memory:g} MB of memory "
                        "(`memory:` in its front matter raises it)"
                    )
                if looks % 5 == 0:
                    check()


def _tail(path: Path, start: int) -> str:
    with path.open("rb") as file:
        file.seek(max(start, os.path.getsize(path) - _STDERR_SHOWN))
        return file.read(_STDERR_SHOWN).decode(errors="replace")
