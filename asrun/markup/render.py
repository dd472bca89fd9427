"""The second pass: puts each step's outputs in its place, through markdown-exec's rendering."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from markdown import Markdown

from asrun.display import html
from asrun.display.outputs import Canvas, Output, Text
from asrun.markup import exec_internals, fences
from asrun.markup.extension import Pass
from asrun.markup.plan import blame
from asrun.model import Fence, Page, Plan, Position, Problem, Result, Shown, Step, digest

_TOKEN = f"asrun{digest('shown')[:16]}x"


class Surroundings(NamedTuple):
    """What rendering needs to know of the site."""

    files_folder: str  # Where the page's downloads go, from the page's own address.
    claim_label: str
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
        return re.sub(f"<p>{token}</p>|{token}", lambda m: self._drawn[int(m[1] or m[2])], content)

    def fence(self, fence: Fence, md: Markdown) -> str:
        if self.page.is_translation:
            fence = fences.filled(fence, self.plan.labelled)
        if fence.language not in fences.RUN:
            return fences.rearranged(fence, md)
        depth = len(self._printing)
        try:
            step = fences.step(fence)
            if depth or not (numbers := self._numbers[_untabbed(step)]):
                self._printing.append(self._position(step.code))
                return self._with_outputs(fence, self._printed_outputs(step), md)
            if (number := numbers.popleft()) is None:  # It is commented out, or only an example.
                return "<div></div>"
            self._printing.append(self.plan.positions[number])
            return self._with_outputs(fence, self._outputs(number), md)
        except Exception as error:  # SuperFences would swallow it and show the fence as text.
            self._fail(fence.source, f"{type(error).__name__}: {error}")
            return "<div></div>"
        finally:
            del self._printing[depth:]

    def mermaid(self, source: str, draw: Callable[[], str]) -> str:
        self.diagrams.append((source, self.plan.diagrams.get(source) or self._position(source)))
        return draw()

    def span(self, step: Step) -> str | None:
        if self._printing or not self._numbers[step]:  # What code prints is never run as a value.
            return None
        if not (outputs := self._outputs(self._numbers[step].popleft())):
            return None
        if step.kind == "claim":
            return html.claim(step.code, self.site.claim_label)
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

    def _with_outputs(self, fence: Fence, outputs: Sequence[Output], md: Markdown) -> str:
        if not fence.given.get("source") and not any(isinstance(o, Text) for o in outputs):
            return "".join(f"<div>{self._stand_in(o)}</div>" for o in outputs) or "<div></div>"
        markdown = [
            o.text if isinstance(o, Text) else f"\n\n{self._stand_in(o)}\n\n" for o in outputs
        ]
        return self.site.convert_fence(fence, "".join(markdown), md)

    def _stand_in(self, output: Output) -> str:
        """A word that Markdown leaves alone, for `convert` to replace."""
        self._drawn.append(output.html(self._canvas()))
        return f"{_TOKEN}{len(self._drawn) - 1}x"

    def _canvas(self) -> Canvas:
        return Canvas(len(self._drawn), self.site.files_folder, self.site.draw_mermaid)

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
