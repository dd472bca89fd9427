"""The first pass: finds a page's steps by letting the site's own Markdown extensions parse it."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markdown import Markdown

from asrun.execute.dependencies import File, from_json
from asrun.execute.world import World
from asrun.markup import cells, fences
from asrun.markup.extension import LiveCode, Pass
from asrun.markup.positions import TAG, Positions, untagged
from asrun.model import Answers, Fence, Labelled, Page, Place, Plan, Position, Problem, Step

_MARK = re.compile("\ue000(\\d+)\ue001")
_IN_RAW_HTML = "it is in raw HTML; give the element a `markdown` attribute (md_in_html)"
_NOT_A_FENCE = (
    'write ```python exec="on", in a language that markdown-exec has enabled, and close it'
)


class Syntax(NamedTuple):
    """The site's Markdown settings. With a `key` for them, plans are saved."""

    extensions: Sequence[Any]
    settings: dict[str, Any]
    key: str = ""


def plan_page(
    page: Page, markdown: str, original: Plan, live: LiveCode, syntax: Syntax, world: World
) -> Plan:
    """`markdown` is the page's body as other plugins have left it."""
    # Markdown would turn tabs into spaces, even those in the code's strings.
    superfences = {**syntax.settings.get("pymdownx.superfences", {}), "preserve_tabs": True}
    settings = syntax.settings | {"pymdownx.superfences": superfences}
    md = Markdown(extensions=syntax.extensions, extension_configs=settings)
    # A contents list would repeat the headings, and colouring code takes most of a conversion.
    md.treeprocessors.deregister("toc", strict=False)
    fenced: Any = md.preprocessors["fenced_code_block"]
    fenced.extension.superfences[0]["formatter"] = lambda **_: "<pre></pre>"
    planning = _Planning(page, Positions(page, md, world.name), original.labelled)
    outer, live.current = live.current, planning
    try:
        # What the author has commented out is not run.
        prose = re.sub(r"(?s)<!--.*?-->", "", md.convert(markdown))
    except Exception as error:  # A missing include, say.
        return Plan(included=included(planning.looked_for, world), problems=[blame(page, error)])
    finally:
        live.current = outer
    shared = original.included if planning.shares else {}
    return planning.plan(prose, {**shared, **included(planning.looked_for, world)})


def included(paths: Iterable[str], world: World) -> Answers:
    return {file: world.answer(file) for file in sorted(File(world.name(p)) for p in paths)}


def blame(page: Page, error: Exception) -> Problem:
    """An error from a Markdown extension, at the first thing that it quotes."""
    quoted = re.search(r"'(.+?)'", str(error))
    return page.problem(page.find(quoted[1] if quoted else ""), f"{type(error).__name__}: {error}")


def plan_from_json(saved: Mapping[str, Any]) -> Plan:
    return Plan(
        tuple(Step(*step) for step in saved["steps"]),
        [Position(*position) for position in saved["positions"]],
        [(Step(*step), number) for step, number in saved["calls"]],
        {k: Labelled(Fence(*f), Position(*p), at) for k, (f, p, at) in saved["labelled"].items()},
        {source: Position(*position) for source, position in saved["diagrams"].items()},
        saved["numbers"],
        [(number, text, Place(*opener)) for number, text, opener in saved["typed"]],
        from_json(saved["included"]),
        [Problem(*problem) for problem in saved["problems"]],
        saved["prose"],
    )


class _Planning(Pass):
    def __init__(self, page: Page, positions: Positions, original: Mapping[str, Labelled]) -> None:
        super().__init__()
        self.shares = False
        self._page, self._positions, self._original = page, positions, original
        self._met: list[tuple[Step | Problem, Position]] = []
        self._labelled: dict[str, Labelled] = {}
        self._ambiguous: set[str] = set()
        self._diagrams: dict[str, Position] = {}
        self._typed: dict[int, tuple[str, Place]] = {}  # By mark, as is the next.
        self._numbered: dict[int, str] = {}

    def fence(self, fence: Fence, md: Markdown) -> str:
        tagged, opener = fence.source, self._positions.place(fence.source)
        position, tag = self._positions.of_fence(tagged), tagged.partition("\n")[0]
        fence = fence._replace(source=untagged("\n" + tagged)[1:])
        try:
            if fence.language == cells.OUTPUT:
                self._typed[len(self._met)] = fence.source, opener
                return f"<div>{self._mark(Step('output', ''), position)}</div>"
            length = fence.source.count("\n") + 1
            if fence.language == cells.CELL:
                fence, options = cells.read(fence)
                position = self._positions.of_fence(tagged, options)
            if not (label := fence.given.get("id")):
                pass
            elif fence.source.strip():
                self._label(label, fence, position, tagged, length)
            elif self._page.is_translation:
                fence, position = self._share(label, fence, opener.line)
                tagged = "\n" + fence.source
            if fence.language not in fences.RUN:
                return fences.rearranged(fence._replace(source=tagged.partition("\n")[2]), md)
            if fence.language == cells.CELL and label and label.startswith(("fig-", "tbl-")):
                self._numbered[len(self._met)] = label
            elif fences.has_typed_results(fence):
                self._typed[len(self._met)] = fence.source, opener
            mark = self._mark(fences.step(fence), position)
            return f"<div>{mark}{cells.caption(fence.given, md, tag)}</div>"
        except ValueError as error:
            return f"<div>{self._mark(self._page.problem(opener, str(error)), position)}</div>"

    def mermaid(self, source: str, draw: Callable[[], str]) -> str:
        self._diagrams[untagged("\n" + source)[1:]] = self._positions.of_fence(source)
        return "<pre></pre>"

    def span(self, step: Step) -> str:
        position = Position([(1, self._positions.place(step.code))])
        return self._mark(step._replace(code=untagged(step.code).strip()), position)

    def plan(self, prose: str, included: Answers) -> Plan:
        # A fence in an indented code block is formatted and then put back, so it leaves no mark.
        marks = map(int, _MARK.findall(_footnotes_in_place(prose)))
        order = list(dict.fromkeys(mark for mark in marks if mark < len(self._met)))
        faults = [fault for mark in order if isinstance(fault := self._met[mark][0], Problem)]
        problems = [*faults, *self._unread(prose)]
        if faults:
            return Plan(included=included, problems=problems)
        steps, positions, numbers = self._in_order(order, problems)
        calls = [(s, numbers.get(n)) for n, (s, _) in enumerate(self._met) if isinstance(s, Step)]
        typed = [(numbers[n], *t) for n, t in self._typed.items() if n in numbers and t[0].strip()]
        return Plan(
            tuple(steps),
            positions,
            calls,
            {k: fence for k, fence in self._labelled.items() if k not in self._ambiguous},
            self._diagrams,
            self._count_labels(order, problems),
            typed,
            included,
            problems,
            untagged(_MARK.sub(" ", prose)),
        )

    def _in_order(
        self, order: list[int], problems: list[Problem]
    ) -> tuple[list[Step], list[Position], dict[int, int]]:
        """The steps, their positions, and each mark's step. An `{output}` has its block's."""
        steps: list[Step] = []
        positions, numbers, session, unplaced = [], {}, "", None
        for mark in order:
            step, position = self._met[mark]
            assert isinstance(step, Step)
            if step.kind == "output":
                if unplaced is None:
                    message = "this `{output}` has no block of its own before it"
                    problems.append(self._page.problem(self._typed[mark][1], message))
                else:
                    numbers[mark], unplaced = unplaced, None
                continue
            session = step.session if step.kind in ("block", "cell", "console") else session
            unplaced = len(steps) if step.is_fence else unplaced
            numbers[mark] = len(steps)
            steps.append(step if step.is_fence else step._replace(session=session))
            positions.append(position)
        return steps, positions, numbers

    def _count_labels(self, order: list[int], problems: list[Problem]) -> dict[str, int]:
        numbers: dict[str, int] = {}
        for mark, label in (
            (mark, self._numbered[mark]) for mark in order if mark in self._numbered
        ):
            if label in numbers:
                place = self._met[mark][1].of_line()
                problems.append(self._page.problem(place, f"another cell has the label {label}"))
            numbers.setdefault(label, 1 + sum(other[:3] == label[:3] for other in numbers))
        return numbers

    def _mark(self, found: Step | Problem, position: Position) -> str:
        self._met.append((found, position))
        return f"\ue000{len(self._met) - 1}\ue001"

    def _label(
        self, label: str, fence: Fence, position: Position, tagged: str, length: int
    ) -> None:
        ends = [self._positions.place(tagged, on) for on in (0, length + 1)]
        lines = [end.line for end in ends] if ends[0].file == self._page.file else [0, 0]
        if self._page.is_translation:  # Only an original's fences are shared.
            return
        if self._labelled.setdefault(label, Labelled(fence, position, lines)).fence != fence:
            self._ambiguous.add(label)

    def _share(self, label: str, fence: Fence, line: int) -> tuple[Fence, Position]:
        if not (shared := self._original.get(label)):
            raise ValueError(f'this fence is empty, and its original has no one fence id="{label}"')
        self.shares, self._labelled[label] = True, shared
        runs = [(first, (*place[:2], line)) for first, place in shared.position.runs]
        return fences.filled(fence, self._original), Position(runs)

    def _unread(self, prose: str) -> Iterator[Problem]:
        """What looks like code to run, but Markdown did not take as such."""
        text = re.sub(r"(?s)<(pre|script|textarea)\b.*?</\1>", "", prose)
        outside_code = re.sub(r"(?s)<code\b.*?</code>", "", text)
        spans = re.findall(r"`\{(?:python|claim)\}[^`\n]+`", outside_code)
        # A fence that SuperFences turns down becomes a code span of several lines, or plain text.
        opener = (
            rf"(?:<code>|```|~~~) *((?:\{{python|\{{?\.?\w+ [^\n<`]*\bexec=)[^\n<`]*\n(?: *{TAG})?)"
        )
        openers = [found[0] for found in re.findall(opener, text)]
        for found, cause in ((spans, _IN_RAW_HTML), (openers, _NOT_A_FENCE)):
            for tagged in found:
                message = f"{html.unescape(untagged(tagged)).strip()} is not run: {cause}"
                yield self._page.problem(self._positions.place(tagged), message)


def _footnotes_in_place(prose: str) -> str:
    """Moves each footnote from the end of the page to where it is first referred to."""
    body, *notes = prose.split('<li id="fn:')
    for note in notes:
        reference = f"""id="fnref:{note.partition('"')[0]}\""""
        body = body.replace(reference, note, 1) if reference in body else body + note
    return body
