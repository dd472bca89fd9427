"""The nouns, frozen and passed one way: Page → Plan → Job → Result → Rendered."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from asrun.display.outputs import Output
    from asrun.execute.dependencies import Dependency

DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_MEMORY_MB = 8192
OUTPUT_LIMIT_MB = 50

Answers = Mapping["Dependency", str]


to_json = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode


def digest(*values: object) -> str:
    """A hash of strings, nouns and JSON-ready values."""
    hashed = hashlib.sha256()
    for value in values:
        text = value if isinstance(value, str) else to_json(value)
        hashed.update(f"{len(text)}:{text}".encode(errors="surrogatepass"))
    return hashed.hexdigest()


class Problem(NamedTuple):
    """Something for the author to mend, at a place in a file as they see it."""

    file: str
    line: int
    message: str
    details: str = ""

    def __str__(self) -> str:
        details = "".join(f"\n    {line}" for line in self.details.splitlines())
        return f"{self.file}:{self.line}: {self.message}{details}"


class Place(NamedTuple):
    file: str
    line: int
    via: int = 1  # If the file is not the page's own: the page's line that brings it in.


class Position(NamedTuple):
    """Where a step's code stands: for each unbroken run of its lines, the first and its place."""

    runs: Sequence[tuple[int, Sequence[Any]]]

    def of_line(self, number: int = 1) -> Place:
        first, (file, line, via) = max(run for run in self.runs if run[0] <= max(number, 1))
        return Place(file, line + number - first, via)


@dataclass(frozen=True)
class Page:
    """A Markdown file as its author wrote it, or the Markdown of a notebook."""

    file: str  # From the project's folder.
    text: str
    body: str  # The text after the front matter.
    meta: Mapping[str, Any]
    uri: str = ""  # The same for a page and its translations.
    language: str = "en"
    is_translation: bool = False
    original: "Page | None" = None
    folder: str = ""  # Where its code runs, from the project's folder.
    origins: Sequence[str] = ()  # If it was made from a notebook: where each line is in that.

    def worded(self, text: str) -> str:
        """With the notebook's own places for those of its Markdown."""

        def origin(found: re.Match[str]) -> str:
            place = self.origins[min(int(found[2]), len(self.origins)) - 1]
            between = found[1] if place.isdigit() else found[1].removesuffix("line ")
            return f"{self.file}{between}{place}"

        pattern = rf'(?<![\w/]){re.escape(self.file)}(:|", line )(\d+)'
        return re.sub(pattern, origin, text) if self.origins else text

    def problem(self, place: Place, message: str, details: str = "") -> Problem:
        """Always names the page, since that is what fails, and any other file after it."""
        if place.file == self.file:
            return Problem(self.file, place.line, message, details)
        return Problem(self.file, place.via, f"{message} (at {place.file}:{place.line})", details)

    def find(self, text: str) -> Place:
        """For what is no step, such as a link: where its text first stands."""
        return Place(self.file, self.text.count("\n", 0, max(0, self.text.find(text))) + 1)


class Step(NamedTuple):
    """One thing to run. It holds no line number, so that editing prose leaves it equal."""

    kind: Literal["block", "cell", "console", "program", "value", "claim", "output"]
    code: str
    session: str = ""
    workdir: str = ""
    width: int = 0
    program: str = ""  # For a fence in another language: which, and its expected exit status.
    status: int = 0  # For a cell, 1 if it is meant to raise.
    printing: Literal["markdown", "plain", "ansi", "nothing"] = "markdown"
    shows_warnings: bool = False
    echoes: bool = True  # Whether a console's prompts and values are shown.

    @property
    def is_fence(self) -> bool:
        return self.kind not in ("value", "claim")


class Fence(NamedTuple):
    """A cell or a fence for markdown-exec, with its options as they were written."""

    language: str
    source: str
    given: Mapping[str, Any]


class Labelled(NamedTuple):
    """A fence that translations can share, and the first and last of its lines in the page."""

    fence: Fence
    position: Position
    lines: Sequence[int]


@dataclass(frozen=True)
class Plan:
    """What a page asks to have run."""

    steps: tuple[Step, ...] = ()  # In reading order.
    positions: Sequence[Position] = ()
    # Markdown does not meet them in that order: each step as met, and its number in `steps`.
    calls: Sequence[tuple[Step, int | None]] = ()
    labelled: Mapping[str, Labelled] = field(default_factory=dict)  # Its own, and those it shares.
    diagrams: Mapping[str, Position] = field(default_factory=dict)
    numbers: Mapping[str, int] = field(default_factory=dict)  # Of figures and tables, by label.
    typed: Sequence[tuple[int, str, Place]] = ()  # A step, the output typed for it, and its fence.
    included: Answers = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    prose: str | None = None  # As HTML, with nothing run. None if the page cannot be converted.


class Job(NamedTuple):
    """All that a page's process is told."""

    page: str
    steps: tuple[Step, ...]
    language: str = "en"
    folder: str = ""
    cache: bool = True
    goes_on: bool = False
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    memory: float = DEFAULT_MEMORY_MB

    @property
    def runs_programs(self) -> bool:
        """Such a page waits for its turn: shell fences often build on those of earlier pages."""
        return any(step.kind == "program" for step in self.steps)


class Failure(NamedTuple):
    """Why a step failed. `line` counts from the step's first line."""

    step: int
    message: str
    line: int = 1
    details: str = ""


@dataclass(frozen=True)
class Reads:
    """What a run depended on, and what it left behind."""

    answers: Answers = field(default_factory=dict)
    # Installed files, kept apart because they are many and most pages share them.
    libraries: Answers = field(default_factory=dict)
    written: Sequence[str] = ()
    read_back: Sequence[str] = ()
    packages: Sequence[str] = ()
    unseen: str = ""  # Why some reads could not be seen; empty if all were.
    suspected: Sequence[str] = ()  # What those reads may have been.
    # The record of each figure that it saved, by the hash of the bytes.
    figures: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """What running a job gave: the outputs of each step that ran."""

    outputs: Sequence[Sequence["Output"]] = ()
    failures: Sequence[Failure] = ()
    reads: Reads = field(default_factory=Reads)
    stderr: str = ""
    seconds: float = 0.0

    @cached_property
    def digest(self) -> str:
        return digest(self.outputs)


class Shown(NamedTuple):
    """What readers get of one step, or of a file that the page publishes."""

    outputs: Sequence["Output"]
    step: Step | None = None
    position: Position | None = None


class TypedOutput(NamedTuple):
    opener: Place
    typed: str
    real: str


@dataclass(frozen=True)
class Rendered:
    """What became of a page. `asrun check` and `asrun accept` read nothing else."""

    page: Page
    html: str
    prose: str
    shown: Sequence[Shown]
    typed_outputs: Sequence[TypedOutput]
    diagrams: Sequence[tuple[str, Position]]
    included: Answers
    reads: Reads
    problems: Sequence[Problem]
    is_whole: bool  # Whether every step ran. A false claim does not stop them.
    shared_lines: Sequence[Sequence[int]]  # Of its original: the fences that it shares.
