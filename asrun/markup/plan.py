"""The first pass: finds a page's steps by letting the site's own Markdown extensions parse it."""

import html
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from markdown import Markdown

from asrun.markup import fences
from asrun.markup.extension import LiveCode, Pass
from asrun.markup.fences import Options
from asrun.model import Step

_MARK = re.compile("\ue000(\\d+)\ue001")


class Plan(NamedTuple):
    steps: tuple[Step, ...]  # In reading order.
    # Markdown does not meet them in that order: each step as met, and its place in `steps`.
    calls: Sequence[tuple[Step, int | None]]
    unread: Sequence[str]  # What looks like code to run, but Markdown did not take as such.
    prose: str  # The page as HTML, with nothing run.


class _Collecting(Pass):
    def __init__(self) -> None:
        super().__init__()
        self.met: list[Step] = []

    def fence(self, language: str, source: str, options: Options, md: Markdown) -> str:
        return f"<div>{self.span(fences.step(language, source, options))}</div>"

    def span(self, step: Step) -> str:
        self.met.append(step)
        return f"\ue000{len(self.met) - 1}\ue001"


def find_steps(
    live: LiveCode,
    markdown: str,
    extensions: Sequence[Any],
    settings: dict[str, Any],
    looked_for: set[str],
) -> Plan:
    """`looked_for` gathers the paths that includes tried, even if one of them then fails."""
    # Markdown would turn tabs into spaces, even those in the code's strings.
    fences_ = {**settings.get("pymdownx.superfences", {}), "preserve_tabs": True}
    settings = settings | {"pymdownx.superfences": fences_}
    md = Markdown(extensions=extensions, extension_configs=settings)
    # A contents list would repeat the headings, and colouring code takes most of a conversion.
    md.treeprocessors.deregister("toc", strict=False)
    fenced: Any = md.preprocessors["fenced_code_block"]
    fenced.extension.superfences[0]["formatter"] = lambda **_: "<pre></pre>"
    collecting = _Collecting()
    collecting.looked_for = looked_for
    with live.running(collecting):
        # What the author has commented out is not run.
        prose = re.sub(r"(?s)<!--.*?-->", "", md.convert(markdown))
    # A fence in an indented code block is formatted and then put back, so it leaves no mark.
    order = dict.fromkeys(
        n for n in map(int, _MARK.findall(_footnotes_in_place(prose))) if n < len(collecting.met)
    )
    steps, session = [], ""
    for step in map(collecting.met.__getitem__, order):
        if step.kind in ("block", "console"):
            session = step.session
        steps.append(step if step.is_fence else step._replace(session=session))
    places = {number: place for place, number in enumerate(order)}
    calls = [(step, places.get(number)) for number, step in enumerate(collecting.met)]
    return Plan(tuple(steps), calls, _unread(prose), _MARK.sub(" ", prose))


def _footnotes_in_place(prose: str) -> str:
    """Moves each footnote from the end of the page to where it is first referred to."""
    body, *notes = prose.split('<li id="fn:')
    for note in notes:
        reference = f"""id="fnref:{note.partition('"')[0]}\""""
        body = body.replace(reference, note, 1) if reference in body else body + note
    return body


def _unread(prose: str) -> list[str]:
    text = re.sub(r"(?s)<(pre|script|textarea)\b.*?</\1>", "", prose)
    # With the text before each, which tells it from a span of the same code that does run.
    spans = re.findall(
        r"[^\n`\ue001]{0,20}`\{(?:python|claim)\}[^`\n]+`",
        re.sub(r"(?s)<code\b.*?</code>", "", text),
    )
    # A fence that SuperFences turns down becomes a code span of several lines, or plain text.
    openers = re.findall(r"(?:<code>|```|~~~) *(\{?\.?\w+ [^\n<`]*\bexec=[^\n<`]*)\n", text)
    return [html.unescape(found) for found in (*spans, *openers)]
