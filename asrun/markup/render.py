"""The second pass: puts each step's outputs in its place, through markdown-exec's rendering."""

import logging
import re
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from markdown import Markdown

from asrun.display import html
from asrun.display.outputs import Canvas, Echo, Output, Text
from asrun.markup import cells, exec_internals, fences, maths
from asrun.markup.extension import Pass
from asrun.markup.plan import blame
from asrun.model import Fence, Page, Plan, Position, Problem, Result, Shown, Step, digest

log = logging.getLogger("mkdocs.plugins.asrun")

_TOKEN = f"asrun{digest('shown')[:16]}x"


class Surroundings(NamedTuple):
    """What rendering needs to know of the site."""

    files_folder: str  # Where the page's downloads go, from the page's own address.
    phrases: Mapping[str, str]
    typeset: maths.Typeset
    link_to_section: Callable[[str, str], str]
    draw_mermaid: Callable[[str], str]
    convert_fence: Callable[[Fence, str, Markdown], str] = fences.with_output


class Rendering(Pass):
    """It runs nothing. A fence that code printed stays `wanted` until it is among `printed`."""

    def __init__(
        self,
        page: Page,
        plan: Plan,
        result: Result,
        site: Surroundings,
        printed: Mapping[Step, Result],
    ) -> None:
        super().__init__()
        self.page, self.plan, self.result = page, plan, result
        self.site, self.printed = site, printed
        self.wanted: list[Step] = []
        self.problems: list[Problem] = []
        self.diagrams: list[tuple[str, Position]] = []
        self.shown_by_printed: list[Shown] = []
        self._numbers: dict[Step, deque[int | None]] = defaultdict(deque)
        self._printing: list[Position] = []
        self._drawn: list[str] = []
        self._placed = {number for step, number in plan.calls if step.kind == "output"}
        self._placed_later: dict[int, Fence] = {}

    def convert(self, convert: Callable[[], str]) -> str:
        for step, number in self.plan.calls:
            self._numbers[_untabbed(step)].append(number)
        exec_internals.start_page()
        try:
            content = "" if self.plan.prose is None else convert()
        except Exception as error:
            self.problems.append(blame(self.page, error))
            return ""
        # With a space before it, a claim's mark could wrap onto a line of its own.
        content = re.sub(r'(?<!\s)\s+(?=<span class="asrun-claim">)', "", content)
        token = rf"{_TOKEN}(\d+)x"
        return re.sub(
            f"<p>{token}</p>|<div>{token}</div>|{token}",
            lambda m: self._drawn[int(m[1] or m[2] or m[3])],
            content,
        )

    def fence(self, fence: Fence, md: Markdown) -> str:
        depth = len(self._printing)
        try:
            fence = cells.read(fence)[0] if fence.language == cells.CELL else fence
            if self.page.is_translation:
                fence = fences.filled(fence, self.plan.labelled)
            if fence.language not in (*fences.RUN, cells.OUTPUT):
                return fences.rearranged(fence, md)
            step = Step("output", "") if fence.language == cells.OUTPUT else fences.step(fence)
            if depth or not (numbers := self._numbers[_untabbed(step)]):
                self._printing.append(self._position(step.code))
                return self._with_outputs(fence, self._printed_outputs(step), md)
            if (number := numbers.popleft()) is None:  # It is commented out, or only an example.
                return "<div></div>"
            self._printing.append(self.plan.positions[number])
            if step.kind == "output":
                block = self._placed_later.pop(number)
                hidden = {"echo": False} if block.language == cells.CELL else {"source": ""}
                fence = block._replace(given={**block.given, **hidden})
            elif number in self._placed:
                self._placed_later[number] = fence
                return self._with_outputs(
                    fence._replace(given={**fence.given, "result": ""}), None, md
                )
            return self._with_outputs(fence, self._outputs(number), md)
        except Exception as error:  # SuperFences would swallow it and show the fence as text.
            self._fail(fence.source, f"{type(error).__name__}: {error}")
            return "<div></div>"
        finally:
            del self._printing[depth:]

    def formula(self, tex: str, values: Sequence[str], is_displayed: bool) -> str:
        try:
            return self.site.typeset(tex, values, is_displayed)
        except ValueError as error:
            place = self._position(tex.partition(maths.VALUE)[0]).of_line()
            problem = self.page.problem(place, f"this formula is shown as TeX: {error}")
            log.warning(self.page.worded(str(problem)))
            return f"<code>{super().formula(tex, values, is_displayed)}</code>"

    def reference(self, label: str) -> str:
        if label not in self.plan.numbers:
            self._fail(f"@{label}", f"no cell on this page has the label {label}")
            return f"@{label}"
        return f'<a class="asrun-reference" href="#{label}">{self._name(label)}</a>'

    def mermaid(self, source: str, draw: Callable[[], str]) -> str:
        self.diagrams.append((source, self.plan.diagrams.get(source) or self._position(source)))
        return draw()

    def span(self, step: Step) -> str | None:
        if self._printing or not self._numbers[step]:  # What code prints is never run as a value.
            return None
        if not (outputs := self._outputs(self._numbers[step].popleft())):
            return None
        if step.kind == "claim":
            return html.claim(step.code, self.site.phrases["claim"])
        return outputs[0].html(self._canvas())

    def section_link(self, target: str, origin: str) -> str:
        try:
            return self.site.link_to_section(target, origin)
        except LookupError as error:
            self._fail(f"section:{target}", str(error))
            return "#"

    def _outputs(self, number: int | None) -> Sequence[Output]:
        outputs = self.result.outputs
        return outputs[number] if number is not None and number < len(outputs) else ()

    def _printed_outputs(self, step: Step) -> Sequence[Output]:
        if not (result := self.printed.get(step)):
            self.wanted.append(step)
            return ()
        for failure in result.failures:
            self._fail(step.code, f"in a fence that it printed: {failure.message}")
        outputs = [output for outputs in result.outputs for output in outputs]
        self.shown_by_printed.append(Shown(outputs, step, self._position("")))
        return outputs

    def _with_outputs(self, fence: Fence, outputs: Sequence[Output] | None, md: Markdown) -> str:
        """With None, they stand further down, in an `{output}`."""
        shown = [output for output in outputs or () if not isinstance(output, Echo)]
        given, is_cell = fence.given, fence.language == cells.CELL
        if is_cell and (alt := given.get("fig-alt") or given.get("fig-cap")):
            shown = [replace(o, alt=alt) if hasattr(o, "alt") else o for o in shown]  # type: ignore[call-arg]
        pieces = [
            o.text if type(o) is Text else self._drawn_as(o.html(self._canvas())) for o in shown
        ]
        if is_cell:
            fence = cells.listing(fence)
            if outputs is not None and len(self.result.outputs) == len(self.plan.steps):
                pieces = self._captioned(pieces, shown, given, md)
        if not fence.given.get("source") and not any(type(o) is Text for o in shown):
            return "".join(f"<div>{piece.strip()}</div>" for piece in pieces) or "<div></div>"
        return self.site.convert_fence(fence, "".join(pieces), md)

    def _captioned(
        self, pieces: list[str], shown: Sequence[Output], given: Mapping[str, Any], md: Markdown
    ) -> list[str]:
        """Puts what a cell displayed, but not what it printed, under its number and caption."""
        label, caption = given["id"], given.get("fig-cap") or given.get("tbl-cap") or ""
        if not (caption or label in self.plan.numbers):
            return pieces
        displayed = [n for n, output in enumerate(shown) if not isinstance(output, Text)]
        if not (displayed := displayed or list(range(len(shown)))):
            if label in self.plan.numbers or all(cells.is_on(given, s) for s in ("output", "eval")):
                raise ValueError("the cell has a number or a caption, but shows nothing")
            return pieces
        printing, self._printing = self._printing, []  # A caption is the author's own text.
        words, self._printing = cells.caption(given, md), printing
        name = self._name(label) if label in self.plan.numbers else ""
        title = self.site.phrases["colon"].join(filter(None, [name, words]))
        anchor = f' id="{html.text(label)}"' if label else ""
        start = self._drawn_as(f'<figure class="asrun-captioned"{anchor}>')
        first, last = displayed[0], displayed[-1] + 1
        end = self._drawn_as(f"<figcaption>{title}</figcaption></figure>")
        return [*pieces[:first], start, *pieces[first:last], end, *pieces[last:]]

    def _name(self, label: str) -> str:
        return self.site.phrases[label[:3]].format(number=self.plan.numbers[label])

    def _drawn_as(self, markup: str) -> str:
        """A paragraph that Markdown leaves alone, for `convert` to replace."""
        self._drawn.append(markup)
        return f"\n\n{_TOKEN}{len(self._drawn) - 1}x\n\n"

    def _canvas(self) -> Canvas:
        def typeset(tex: str) -> str:
            return self.formula(tex, (), True)

        return Canvas(len(self._drawn), self.site.files_folder, self.site.draw_mermaid, typeset)

    def _position(self, text: str) -> Position:
        """Of the fence that is being shown, or else of this text in the page."""
        place = self._printing[0].of_line() if self._printing else self.page.find(text)
        # Every line of what was printed stands at that one place.
        return Position([(line, place) for line in range(1, text.count("\n") + 2)])

    def _fail(self, text: str, message: str) -> None:
        self.problems.append(self.page.problem(self._position(text).of_line(), message))


def _untabbed(step: Step) -> Step:
    """The plan keeps a fence's tabs, and this pass sees them as spaces."""
    return step._replace(code="".join(step.code.split())) if step.is_fence else step
