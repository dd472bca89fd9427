"""Follows one job through its process and holds it to its limits."""

import os
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from asrun.model import OUTPUT_LIMIT_MB, Failure, Job, Part, Reads, Result
from asrun.run.process import Ended, Process

_LOOK_EVERY = 0.05
_STDERR_SHOWN = 4000


class OverLimit(Exception):
    """Says which limit was passed."""


@dataclass
class Attempt:
    """What a job has produced so far."""

    job: Job
    outputs: list[list[Part]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    reads: Reads = field(default_factory=Reads)
    stderr: str = ""
    seconds: float = 0.0
    size: int = 0

    def copy(self, job: Job) -> "Attempt":
        return replace(self, job=job, outputs=list(self.outputs), failures=list(self.failures))

    def result(self) -> Result:
        return Result(self.outputs, self.failures, self.reads, self.stderr, self.seconds)

    def advance(self, process: Process, scratch: str, **options: Any) -> bool:
        """Runs further steps. True if the process then rests, ready to be forked."""
        stdout, stderr = streams = Path(f"{scratch}.out"), Path(f"{scratch}.err")
        for stream in streams:
            stream.touch()
        began = time.monotonic()
        paths = {"stdout": str(stdout), "stderr": str(stderr)}
        process.send("run", steps=self.job.steps, first=len(self.outputs), **paths, **options)
        try:
            return self._follow(process, began, streams)
        except (Ended, OverLimit) as error:
            process.kill(with_children=True)
            message = str(error) or "the Python process crashed or exited"
            details = _tail(stderr) if isinstance(error, Ended) else ""
            step = min(len(self.outputs), len(self.job.steps) - 1)
            self.failures.append(Failure(step, message, details=details))
            self.reads = replace(self.reads, unseen="it was cut short")
            return False
        finally:
            self.seconds += time.monotonic() - began
            self.stderr += _tail(stderr)
            for stream in streams:
                stream.unlink(missing_ok=True)

    def _follow(self, process: Process, began: float, streams: tuple[Path, Path]) -> bool:
        looks = 0
        while True:
            message = process.receive(_LOOK_EVERY) or {}
            if "reads" in message:
                libraries = self.reads.libraries
                if more := message["reads"]["libraries"]:
                    libraries = libraries | more
                self.reads = Reads(**message["reads"] | {"libraries": libraries})
                return bool(message["resting"])
            self.size += sum(len(str(part)) for part in message.get("output", ()))
            printed = sum(os.path.getsize(stream) for stream in streams)
            if max(self.size, printed) > OUTPUT_LIMIT_MB * 2**20:
                raise OverLimit(f"the page's output passed the limit of {OUTPUT_LIMIT_MB} MB")
            if "output" in message:
                self.outputs.append(message["output"])
                if message["failure"]:
                    self.failures.append(Failure(*message["failure"]))
            elapsed = time.monotonic() - began
            if self.seconds + elapsed > self.job.timeout:
                raise OverLimit(
                    f"the page ran past its limit of {self.job.timeout:g} s "
                    "(`timeout:` in its front matter raises it)"
                )
            if elapsed > (looks + 1) * _LOOK_EVERY:
                looks += 1
                # Finding the children means reading every process, so it is done less often.
                if process.megabytes(with_children=looks % 20 == 0) > self.job.memory:
                    raise OverLimit(
                        f"the page used more than its limit of {self.job.memory:g} MB of memory "
                        "(`memory:` in its front matter raises it)"
                    )


def _tail(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _STDERR_SHOWN))
        return file.read(_STDERR_SHOWN).decode(errors="replace")
