"""One build: a page goes in, and its Rendered comes out. No MkDocs here."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import takewhile
from operator import eq

from asrun.display.outputs import as_typed
from asrun.execute import authored
from asrun.execute.runner import Runner
from asrun.execute.store import Store
from asrun.execute.world import World
from asrun.markup import failures
from asrun.markup.extension import IDLE, LiveCode
from asrun.markup.plan import Syntax, included, plan_from_json, plan_page
from asrun.markup.render import Rendering, Surroundings
from asrun.model import (
    Failure,
    Job,
    Page,
    Plan,
    Problem,
    Rendered,
    Result,
    Shown,
    TypedOutput,
    digest,
)
from asrun.versions import identity

log = logging.getLogger("mkdocs.plugins.asrun")

_LIMITS = {"timeout": "seconds", "memory": "megabytes"}
_DEEPEST_PRINTING = 20


class Build:
    def __init__(self, world: World, store: Store, runner: Runner, live: LiveCode) -> None:
        self.world, self.store, self.runner, self.live = world, store, runner, live
        self.began = authored.now()
        self.syntax = Syntax((), {})
        self.rendered: dict[str, Rendered] = {}  # By file.
        self.other_problems: set[Problem] = set()  # Those that are not of one page's making.
        self.goes_on = False  # After a block has failed, as `asrun adopt` needs.
        self.is_outdated = False  # A save has cancelled one of its runs.
        self._plans: dict[str, tuple[object, Plan]] = {}
        live.current = IDLE

    def start(self, page: Page) -> None:
        """Sets a page running, ahead of its turn."""
        if not (job := self._job(page, self.plan(page, page.body))).runs_programs:
            self.runner.submit(job)

    def plan(self, page: Page, markdown: str) -> Plan:
        markdown, original = markdown.rstrip("\n"), Plan()
        if page.original and ("id=" in markdown or "label:" in markdown):
            known = self._plans.get(page.original.file)
            original = known[1] if known else self.plan(page.original, page.original.body)
        altered = markdown != page.body.rstrip("\n") and markdown  # By another plugin.
        shared = page.is_translation and original
        inputs = self.syntax.key, page.file, page.text, [altered, shared]
        known_inputs, plan = self._plans.get(page.file, ((), None))
        if known_inputs != inputs:
            plan = self.store.get(f"plan:{digest(*inputs)}", plan_from_json)
        if not plan or self.world.change(plan.included):
            plan = plan_page(page, markdown, original, self.live, self.syntax, self.world)
            if self.store.is_on_disk and plan.prose:  # Only `asrun check` reads it.
                plan = replace(plan, prose="")
            if self.syntax.key:
                self.store.put(f"plan:{digest(*inputs)}", plan)
        self._plans[page.file] = inputs, plan
        return plan

    def prepare(self, page: Page, markdown: str, site: Surroundings) -> None:
        """Waits for the page's result, so that the next conversion can put it in."""
        plan = self.plan(page, markdown)
        self.live.current = Rendering(
            page, plan, self.runner.result(self._job(page, plan)), site, {}
        )

    def complete(self, html: str, convert_again: Callable[[], str]) -> Rendered:
        """Takes that conversion's HTML. Fences that code printed call for a run and another."""
        done = self.live.current
        assert isinstance(done, Rendering)
        page, plan, result = done.page, done.plan, done.result
        for _ in range(_DEEPEST_PRINTING):
            if not done.wanted:
                break
            jobs = [Job(f"{page.file}#{digest(s)[:8]}", (s,), page.language) for s in done.wanted]
            printed = {**done.printed, **{job.steps[0]: self.runner.result(job) for job in jobs}}
            self.live.current = done = Rendering(page, plan, result, done.site, printed)
            html = convert_again()
        self.live.current = IDLE
        rendered = self._rendered(done, html)
        if result.stderr and not rendered.problems:
            said = failures.named(result.stderr.rstrip(), plan, self.world)
            log.info(page.worded(f"asrun: {page.file} wrote to stderr:\n{said}"))
        return rendered

    def stray(self, markdown: str) -> Page:
        """A page for Markdown that is none. If a page has the same code, that page's run serves."""
        page = Page(f"(Markdown from a plugin, {digest(markdown)[:8]})", markdown, markdown, {})
        steps = self.plan(page, markdown).steps
        twins = (file for file in self.rendered if steps and self._plans[file][1].steps == steps)
        return next((self.rendered[file].page for file in twins), page)

    def cancel_if_changed(self, page: Page) -> None:
        """Stops the page's run where its code, as saved meanwhile, starts to differ."""
        old, new = self._plans[page.file][1].steps, self._plan_now(page).steps
        if (same := len(list(takewhile(bool, map(eq, old, new))))) < len(old):
            self.is_outdated = True
            self.runner.cancel(page.file, same)

    def files_behind(self, page: Page) -> list[str]:
        """The files that its steps were found in."""
        plan = self._plans.get(page.file, ("", Plan()))[1]
        return [page.file, (page.original or page).file, *(file.name for file in plan.included)]

    def changed_files(self, site_dir: str) -> list[str]:
        """The project's files that anything has written since this build began."""
        files = authored.signatures(self.world.root, site_dir)
        return list(map(self.world.name, authored.changed_since(self.began, files)))

    def problems(self) -> list[Problem]:
        return sorted(self.other_problems.union(*(r.problems for r in self.rendered.values())))

    def worded(self, problem: object) -> str:
        """With places in notebooks as their authors know them."""
        text = str(problem)
        for page in (r.page for r in self.rendered.values() if r.page.origins):
            text = page.worded(text)
        return text

    def _job(self, page: Page, plan: Plan) -> Job:
        limits = {key: float(page.meta[key]) for key in _LIMITS if _is_limit(page.meta.get(key))}
        cache = page.meta.get("cache", True) is True
        return Job(page.file, plan.steps, page.language, page.folder, cache, self.goes_on, **limits)

    def _plan_now(self, page: Page) -> Plan:
        original = self._plan_now(page.original) if page.original else Plan()
        return plan_page(page, page.body, original, self.live, self.syntax, self.world)

    def _rendered(self, done: Rendering, html: str) -> Rendered:
        page, plan, result = done.page, done.plan, done.result
        failed = [*result.failures, *_clashing_files(result)]
        if (step := self.runner.unrepeated_step(page.file)) is not None and not failed:
            message = "this gave another result last time: seed it, or set `cache: false`"
            failed += [] if identity.section_id(page.meta) else [Failure(step, message)]
        problems = [*plan.problems, *done.problems, *_bad_settings(page, plan)]
        problems += [failures.problem(failure, page, plan, self.world) for failure in failed]
        if done.wanted:
            problems.append(Problem(page.file, 1, "its fences print fences without end"))
        return Rendered(
            page,
            html,
            plan.prose or "",
            [*map(Shown, result.outputs, plan.steps, plan.positions), *done.shown_by_printed],
            [
                TypedOutput(opener, typed, as_typed(result.outputs[number]))
                for number, typed, opener in plan.typed
                if number < len(result.outputs) and not result.failures
            ],
            done.diagrams,
            {**plan.included, **included(done.looked_for, self.world)},
            result.reads,
            problems,
            plan.prose is not None
            and all(plan.steps[f.step].kind == "claim" for f in result.failures),
            [shared.lines for shared in plan.labelled.values() if page.is_translation],
        )


def _is_limit(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value > 0


def _bad_settings(page: Page, plan: Plan) -> Iterator[Problem]:
    for key, value in page.meta.items() if plan.steps else ():
        message = ""
        if key in _LIMITS and not _is_limit(value):
            message = f"`{key}:` must be a positive number of {_LIMITS[key]}, not {value!r}"
        elif key == "cache" and not isinstance(value, bool):
            message = f"`cache:` must be true or false, not {value!r}"
        elif isinstance(value, int | float) and key not in (known := ("cache", *_LIMITS)):
            for meant in get_close_matches(str(key).lower(), known, 1, 0.8):
                message = f"asrun has no `{key}:`; did you mean `{meant}:`?"
        if message:
            yield identity.problem(page, key, message)


def _clashing_files(result: Result) -> Iterator[Failure]:
    """Names that differ only in case would be one file on some systems."""
    first: dict[str, tuple[str, bytes]] = {}
    for step, outputs in enumerate(result.outputs):
        for file in (file for output in outputs for file in output.files().items()):
            if first.setdefault(file[0].casefold(), file) != file:
                yield Failure(step, f"the page already has another download named {file[0]}")
