"""The second pass: puts each step's output in its place, through markdown-exec's rendering."""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import markdown_exec
from markdown import Markdown
from markdown_exec._internal import rendering as exec_internals

from asrun.markup import fences, shown
from asrun.markup.extension import LiveCode, Pass
from asrun.markup.fences import Options
from asrun.markup.plan import Plan
from asrun.model import Failure, Part, Result, Step, digest

# Each block's HTML, with markdown-exec's anchor counter after it.
Blocks = dict[str, tuple[str, int]]

_HEADING = re.compile("<h[1-6]")
_TOKEN = f"asrun{digest('shown')[:16]}x"


@dataclass(frozen=True)
class Surroundings:
    """What rendering needs to know of the site."""

    files_folder: str  # Where the page's downloads go, from the page's own address.
    claim_label: str
    link_to_section: Callable[[str, str], str]
    run_alone: Callable[[Step], Result]


class Rendering(Pass):
    def __init__(
        self, live: LiveCode, plan: Plan, result: Result, site: Surroundings, earlier: Blocks
    ) -> None:
        super().__init__()
        self.blocks: Blocks = {}  # For the next conversion to take as `earlier`.
        self._earlier_blocks = earlier
        self._is_entangled = False
        self.failures: list[Failure] = []
        # Faults and diagrams outside the plan's steps are known only by their text.
        self.faults: list[tuple[str, str, str]] = []
        self.diagrams: list[tuple[str, int | None]] = []
        self.unplanned: list[Part] = []  # Output that the page's result does not hold.
        self.is_repeatable = True
        self._live, self._result, self._site = live, result, site
        self._places: dict[Step, deque[int | None]] = defaultdict(deque)
        for step, place in plan.calls:
            self._places[_untabbed(step)].append(place)
        self._printing: list[int | None] = []
        self._shown: list[str] = []
        # markdown-exec numbers anchors through the whole site, which ties a page to those before
        # it, and keeps every page's Markdown object alive.
        markdown_exec.MarkdownConverter.counter = 0
        exec_internals._register_headings_processors.cache_clear()

    def fence(self, language: str, source: str, options: Options, md: Markdown) -> str:
        step = fences.step(language, source, options)
        if self._printing or not (places := self._places[_untabbed(step)]):
            place, parts = None, self._run_alone(step)
        else:
            place = places.popleft()
            parts = self._output(place)
        self._printing.append(place)
        try:
            return self._format(language, source, step, parts, options, md)
        except Exception as error:  # SuperFences would swallow it and show the fence as text.
            self._fail(place, source, f"{type(error).__name__}: {error}")
            return "<div></div>"
        finally:
            self._printing.pop()

    def mermaid(self, source: str, draw: Callable[[], str]) -> str:
        self._is_entangled = True
        self.diagrams.append((source, self._printing[-1] if self._printing else None))
        return draw()

    def span(self, step: Step) -> str | None:
        if self._printing or not self._places[step]:  # What code prints is never run as a value.
            return None
        if not (parts := self._output(self._places[step].popleft())):
            return None
        if step.kind == "claim":
            return shown.claim(step.code, self._site.claim_label)
        return shown.text(parts[0]["text"])

    def section_link(self, target: str, origin: str) -> str:
        self._is_entangled = True
        try:
            return self._site.link_to_section(target, origin)
        except LookupError as error:
            self.faults.append((f"section:{target}", str(error), ""))
            return "#"

    def finish(self, content: str) -> str:
        """The converted page with its tables, figures and the like filled in."""
        # With a space before it, a claim's mark could wrap onto a line of its own.
        content = re.sub(r'(?<!\s)\s+(?=<span class="asrun-claim">)', "", content)
        token = rf"{_TOKEN}(\d+)x"
        pattern = rf"<p>{token}</p>|{token}"
        return re.sub(pattern, lambda found: self._shown[int(found[1] or found[2])], content)

    def _output(self, place: int | None) -> list[Part]:
        outputs = self._result.outputs
        return outputs[place] if place is not None and place < len(outputs) else []

    def _run_alone(self, step: Step) -> list[Part]:
        self.is_repeatable, self._is_entangled = False, True
        result = self._site.run_alone(step)
        for failure in result.failures:
            place = self._printing[-1] if self._printing else None
            self._fail(place, step.code, f"in a fence that it printed: {failure.message}")
        parts = [part for output in result.outputs for part in output]
        self.unplanned += parts
        return parts

    def _fail(self, place: int | None, source: str, message: str) -> None:
        if place is None:
            self.faults.append((source, message, ""))
        else:
            self.failures.append(Failure(place, message))

    def _format(
        self,
        language: str,
        source: str,
        step: Step,
        parts: list[Part],
        options: Options,
        md: Markdown,
    ) -> str:
        is_text = any(part["kind"] == "text" for part in parts)
        if not is_text and not options["source"]:  # No Markdown to convert.
            return "".join(f"<div>{self._stand_in(part)}</div>" for part in parts) or "<div></div>"
        output = "".join(
            part["text"] if part["kind"] == "text" else f"\n\n{self._stand_in(part)}\n\n"
            for part in parts
        )
        if step.kind == "console":
            output = markdown_exec.code_block("pycon", output)
        options = options | {"workdir": None, "width": None}  # They have been applied.
        convert = partial(
            markdown_exec.base_format,
            language="python" if language == "py" else language,
            run=lambda *_, **__: output,
            code=fences.shown_source(language, source, options),
            md=md,
            **options,
        )
        return self._converted(digest(language, source, output, options), convert)

    def _converted(self, key: str, convert: Callable[[], str]) -> str:
        """A block's HTML from the page's last conversion, if the block is all that it rested on."""
        converter = markdown_exec.MarkdownConverter
        key = f"{converter.counter} {key}"  # The counter goes into the block's anchors.
        if key not in self._earlier_blocks:
            self._is_entangled = False
            looked_for, self.looked_for = self.looked_for, set()
            markup = convert()
            # Headings also go to the page's contents list, which reused HTML would not tell.
            is_plain = not (self._is_entangled or self.looked_for or _HEADING.search(markup))
            self.looked_for |= looked_for
            self._is_entangled |= len(self._printing) > 1  # So is the block that printed this one.
            if not is_plain:
                return markup
            self._earlier_blocks[key] = markup, converter.counter
        markup, converter.counter = self.blocks[key] = self._earlier_blocks[key]
        return markup

    def _stand_in(self, part: Part) -> str:
        """A word that Markdown leaves alone, for `finish` to replace."""
        number = len(self._shown)
        self._shown.append(
            shown.part(part, number, self._site.files_folder, self._live.draw_mermaid)
        )
        return f"{_TOKEN}{number}x"


def _untabbed(step: Step) -> Step:
    """The plan keeps a fence's tabs, and this pass sees them as spaces."""
    return step._replace(code="".join(step.code.split())) if step.is_fence else step
