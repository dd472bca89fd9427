"""The nouns, passed one way: a page's steps make a job, and running it gives a result."""

import hashlib
import json
import sys
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_MEMORY_MB = 8192
OUTPUT_LIMIT_MB = 50
# Starts every ID in a figure's SVG, until the page gives each figure a prefix of its own.
FIGURE_ID_PREFIX = "asrun-figure-"


def digest(*values: object) -> str:
    """A hash of strings and JSON-ready values."""
    hashed = hashlib.sha256()
    for value in values:
        text = value if isinstance(value, str) else json.dumps(value)
        hashed.update(f"{len(text)}:{text}".encode(errors="surrogatepass"))
    return hashed.hexdigest()


class Step(NamedTuple):
    """One thing to run. It holds no line number, so that editing prose leaves it equal."""

    kind: Literal["block", "console", "program", "value", "claim"]
    code: str
    session: str = ""
    workdir: str = ""
    width: int = 0
    program: str = ""  # For a fence in another language: which, and its expected exit status.
    status: int = 0

    @property
    def is_fence(self) -> bool:
        return self.kind not in ("value", "claim")


class Job(NamedTuple):
    """A page's steps in reading order, with its limits."""

    page: str
    steps: tuple[Step, ...]
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    memory: float = DEFAULT_MEMORY_MB
    cache: bool = True

    @property
    def runs_programs(self) -> bool:
        """Such a page waits for its turn: shell fences often build on those of earlier pages."""
        return any(step.kind == "program" for step in self.steps)


@dataclass
class Cancellation:
    """Set from outside a run, once the steps from this one on are no longer the page's."""

    step: int = sys.maxsize


# One piece of a step's output: {"kind": "text", "text": ...}, or what `asrun.show` was given.
Part = dict[str, Any]


def as_shown(part: Part) -> Part:
    return part | {"data": [], "record": []} if part["kind"] == "figure" else part


class Failure(NamedTuple):
    """Why a step failed. `line` counts from the step's first line."""

    step: int
    message: str
    line: int = 1
    details: str = ""


@dataclass(frozen=True)
class Reads:
    """What a run depended on. Keys are `World` questions, values the answers that it got."""

    answers: dict[str, str] = field(default_factory=dict)
    # Installed files, kept apart because they are many and most pages share them.
    libraries: dict[str, str] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    read_back: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    # Why some reads could not be seen; empty if all were.
    unseen: str = ""
    suspected: list[str] = field(default_factory=list)  # What those reads may have been.


@dataclass(frozen=True)
class Result:
    """A job's outputs, one list of parts for each step that ran."""

    outputs: list[list[Part]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    reads: Reads = field(default_factory=Reads)
    stderr: str = ""
    seconds: float = 0.0
    # The record of each figure that it saved, by the hash of the bytes.
    figures: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """Of what readers get. A figure's records are only made for `asrun check`."""
        return digest([list(map(as_shown, output)) for output in self.outputs])


class Problem(NamedTuple):
    """Something for the author to mend, at a place in a file as they see it."""

    file: str
    line: int
    message: str
    details: str = ""

    def __str__(self) -> str:
        details = "".join(f"\n    {line}" for line in self.details.splitlines())
        return f"{self.file}:{self.line}: {self.message}{details}"
