"""One build's pages, from their Markdown to their results and problems. No MkDocs here."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any

from asrun.markup.extension import LiveCode
from asrun.markup.locate import Sources
from asrun.markup.plan import Plan, find_steps
from asrun.markup.render import Rendering
from asrun.model import (
    DEFAULT_MEMORY_MB,
    DEFAULT_TIMEOUT_SECONDS,
    Failure,
    Job,
    Part,
    Problem,
    Result,
    Step,
    digest,
)
from asrun.run import authored
from asrun.run.runner import Runner
from asrun.run.store import Store
from asrun.run.world import World

NO_PLAN = Plan((), (), (), "")
_IN_RAW_HTML = "it is in raw HTML; give the element a `markdown` attribute (md_in_html)"
_NOT_A_FENCE = (
    'write ```python exec="on", in a language that markdown-exec has enabled, and close it'
)


@dataclass
class Source:
    """A Markdown file, and what became of it in this build."""

    file: str  # From the project's folder.
    original: str  # The same for a page and its translations.
    language: str
    is_translation: bool
    text: str
    markdown: str
    meta: Mapping[str, Any]
    world: World
    plan: Plan = NO_PLAN
    job: Job | None = None
    is_started: bool = False  # Its job was made ahead of its turn, and has not been taken yet.
    result: Result = field(default_factory=Result)
    rendering: Rendering | None = None  # None if its HTML was reused.
    problems: list[Problem] = field(default_factory=list)
    standing: list[Problem] = field(default_factory=list)  # Those that no new run would mend.
    included: dict[str, str] = field(default_factory=dict)
    published: list[Part] = field(default_factory=list)  # Found only by `check` and `accept`.
    content: str = ""
    written_to: str = ""

    @property
    def places(self) -> Sources:
        paths = {name[5:]: Path(self.world.path(name[5:])) for name in self.included}
        texts = {
            name: path.read_text("utf-8", "replace")
            for name, path in paths.items()
            if path.is_file()
        }
        return Sources({self.file: self.text} | texts, self.plan.steps, self.world.real_root)

    @cached_property
    def text_hash(self) -> str:
        """Of what a translator translates: neither the version nor the line endings count."""
        return digest(str(self.meta.get("title", "")), *self.markdown.split())[:16]

    def is_cut_short(self) -> bool:
        """Whether its results are incomplete. A false claim leaves them whole."""
        steps = self.plan.steps
        return self.plan is NO_PLAN or any(
            steps[f.step].kind != "claim" for f in self.result.failures
        )

    def is_repeatable(self) -> bool:
        """False if its code printed a fence, which runs outside the page's own result."""
        return not self.rendering or self.rendering.is_repeatable

    def parts(self) -> list[Part]:
        """All that the page's code put out."""
        unplanned = self.rendering.unplanned if self.rendering else []
        return [part for output in self.result.outputs for part in output] + unplanned

    def all_problems(self) -> list[Problem]:
        return self.standing + self.problems

    def problem_at(self, pattern: str, message: str, nth: int = 0) -> Problem:
        places = self.places
        return places.problem(places.prose(pattern, nth), message)

    def front_matter_problem(self, key: str, message: str) -> Problem:
        return self.problem_at(rf"(?m)^{key}\s*:", message)


@dataclass(frozen=True)
class Syntax:
    """The site's Markdown settings. `key` is empty if converting may depend on more than text."""

    extensions: Sequence[Any]
    settings: dict[str, Any]
    key: str


class Book:
    def __init__(self, world: World, store: Store, runner: Runner, live: LiveCode) -> None:
        self.world, self.store, self.runner, self.live = world, store, runner, live
        self.began = authored.now()
        self.is_outdated = False  # A save has cancelled one of its runs.
        self.general_problems: list[Problem] = []
        self.sources: dict[str, Source] = {}
        self.in_all_languages: list[Source] = []  # An untranslated page comes once for each.

    def add(self, source: Source) -> None:
        self.sources[source.file] = source
        self.in_all_languages.append(source)

    def start(self, source: Source, syntax: Syntax) -> None:
        """Sets a page running, ahead of its turn."""
        source.job = self._job(source, source.markdown, syntax)
        source.is_started = not source.problems
        if not source.job.runs_programs:
            self.runner.submit(source.job)

    def run(self, source: Source, markdown: str, syntax: Syntax) -> None:
        """Waits for the result of the page as the site's other plugins have left it."""
        is_as_started = source.is_started and markdown == source.markdown
        if not (source.job and is_as_started) or self.world.change(source.included):
            source.job = self._job(source, markdown, syntax)
        source.is_started = False
        source.result = self.runner.result(source.job)
        if source.result.failures:
            source.problems += map(source.places.failure, source.result.failures)
        if clashes := list(_clashing_downloads(source.result)):
            source.problems += map(source.places.failure, clashes)

    def render(self, source: Source, rendering: Rendering, convert: Callable[[], str]) -> str:
        source.rendering = rendering
        content = ""
        if source.plan is not NO_PLAN:
            try:
                with self.live.running(rendering):
                    content = rendering.finish(convert())
            except Exception as error:
                self._blame(source, error)
        source.included |= self._answers(rendering.looked_for)
        if rendering.failures or rendering.faults:
            places = source.places
            source.problems += map(places.failure, rendering.failures)
            source.problems += [
                places.problem(places.code(at), *what) for at, *what in rendering.faults
            ]
        return content

    def run_stray(self, markdown: str, syntax: Syntax) -> Source:
        """Runs Markdown that is no page. If a page has the same code, that page's run serves."""
        name = f"(Markdown from a plugin, {digest(markdown)[:8]})"
        stray = Source(name, name, "en", False, markdown, markdown, {}, self.world)
        steps = self._job(stray, markdown, syntax).steps
        for source in self.sources.values():
            if source.job and source.job.steps == steps:
                stray.result = self.runner.result(source.job)
                return stray
        self.run(stray, markdown, syntax)
        self.general_problems += stray.problems
        return stray

    def run_alone(self, source: Source, step: Step) -> Result:
        return self.runner.result(Job(f"{source.file}#{digest(step)[:8]}", (step,)))

    def changed_files(self, site_dir: str) -> list[str]:
        """The project's files that anything has written since this build began."""
        files = authored.signatures(self.world.root, site_dir)
        return list(map(self.world.name, authored.changed_since(self.began, files)))

    def cancel_outdated(self, source: Source, markdown: str, syntax: Syntax) -> None:
        """Stops the page's run where its Markdown, saved meanwhile, starts to differ."""
        with suppress(Exception):  # The next build will say what is wrong.
            old = source.plan.steps
            new = find_steps(self.live, markdown, syntax.extensions, syntax.settings, set()).steps
            same = len(list(takewhile(bool, map(eq, old, new))))
            if same < len(old):
                self.is_outdated = True
                self.runner.cancel(source.file, same)

    def problems(self) -> list[Problem]:
        found = {problem for source in self.in_all_languages for problem in source.all_problems()}
        return sorted(found.union(self.general_problems))

    def _job(self, source: Source, markdown: str, syntax: Syntax) -> Job:
        source.problems = []
        try:
            source.plan = self._plan(source, markdown.rstrip("\n"), syntax)
        except Exception as error:  # A missing include, say.
            source.plan = NO_PLAN
            self._blame(source, error)
        for text in source.plan.unread:
            _, tick, span = text.partition("`")
            message = (
                f"`{span} is not run: {_IN_RAW_HTML}"
                if tick
                else f"{text} is not run: {_NOT_A_FENCE}"
            )
            source.problems.append(source.problem_at(re.escape(text), message))
        if not source.plan.steps:
            return Job(source.file, ())
        for key, value in source.meta.items():
            meant = get_close_matches(str(key).lower(), ("cache", "timeout", "memory"), 1, 0.8)
            if meant and key not in meant and isinstance(value, int | float):
                message = f"asrun has no `{key}:`; did you mean `{meant[0]}:`?"
                source.problems.append(source.front_matter_problem(re.escape(key), message))
        timeout = self._limit(source, "timeout", DEFAULT_TIMEOUT_SECONDS, "seconds")
        memory = self._limit(source, "memory", DEFAULT_MEMORY_MB, "megabytes")
        cache = source.meta.get("cache", True)
        if not isinstance(cache, bool):
            message = f"`cache:` must be true or false, not {cache!r}"
            source.problems.append(source.front_matter_problem("cache", message))
        return Job(source.file, source.plan.steps, timeout, memory, cache is True)

    def _limit(self, source: Source, key: str, default: float, unit: str) -> float:
        value = source.meta.get(key, default)
        if type(value) in (int, float) and value > 0:
            return float(value)
        message = f"`{key}:` must be a positive number of {unit}, not {value!r}"
        source.problems.append(source.front_matter_problem(key, message))
        return default

    def _plan(self, source: Source, markdown: str, syntax: Syntax) -> Plan:
        slot = f"plan:{digest(syntax.key, source.file, markdown)}"
        saved = self.store.get(slot) if syntax.key else None
        if saved and not self.world.change(saved["included"]):
            source.included = dict(saved["included"])
            calls = [(Step(*step), place) for step, place in saved["calls"]]
            return Plan(
                tuple(Step(*step) for step in saved["steps"]),
                calls,
                saved["unread"],
                saved["prose"],
            )
        looked_for: set[str] = set()
        try:
            plan = find_steps(self.live, markdown, syntax.extensions, syntax.settings, looked_for)
        finally:
            source.included = self._answers(looked_for)
        if syntax.key:
            prose = "" if self.store.is_on_disk else plan.prose  # Only `asrun check` reads it.
            self.store.put(slot, plan._asdict() | {"prose": prose, "included": source.included})
        return plan

    def _answers(self, paths: set[str]) -> dict[str, str]:
        questions = [f"file:{self.world.name(path)}" for path in sorted(paths)]
        return {question: self.world.answer(question) for question in questions}

    def _blame(self, source: Source, error: Exception) -> None:
        """Reports an error from a Markdown extension, at the first thing that it quotes."""
        quoted = re.search(r"'(.+?)'", str(error))
        pattern = re.escape(quoted[1]) if quoted else "^"
        source.problems.append(source.problem_at(pattern, f"{type(error).__name__}: {error}"))


def _clashing_downloads(result: Result) -> Iterator[Failure]:
    """Names that differ only in case would be one file on some systems."""
    first: dict[str, tuple[str, str]] = {}
    for step, output in enumerate(result.outputs):
        for part in (part for part in output if part["kind"] == "download"):
            file = part["name"], part["base64"]
            if first.setdefault(part["name"].casefold(), file) != file:
                yield Failure(step, f"the page already has another download named {part['name']}")
