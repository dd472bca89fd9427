"""The first pass: finds a page's steps by letting the site's own Markdown extensions parse it."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from markdown import Markdown

from asrun.markup.extension import LiveCode, Options, Pass, block_step
from asrun.model import Step

_MARK = re.compile("\ue000(\\d+)\ue001")


class Plan(NamedTuple):
    steps: tuple[Step, ...]  # In reading order.
    # Markdown does not meet them in that order: each step as met, and its place in `steps`.
    calls: Sequence[tuple[Step, int | None]]
    prose: str  # The page as HTML, with nothing run.


class _Collecting(Pass):
    def __init__(self) -> None:
        super().__init__()
        self.met: list[Step] = []

    def python(self, language: str, source: str, options: Options, md: Markdown) -> str:
        return f"<div>{self.span(block_step(language, source, options))}</div>"

    def other(self, language: str, source: str, run: Callable[[], str]) -> str:
        return "<div></div>"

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
    md = Markdown(extensions=extensions, extension_configs=settings)
    # A contents list would repeat the headings, and colouring code takes most of a conversion.
    md.treeprocessors.deregister("toc", strict=False)
    fences: Any = md.preprocessors["fenced_code_block"]
    fences.extension.superfences[0]["formatter"] = lambda **_: "<pre></pre>"
    collecting = _Collecting()
    collecting.looked_for = looked_for
    with live.running(collecting):
        prose = md.convert(markdown)
    # A fence in an indented code block is formatted and then put back, so it leaves no mark.
    order = dict.fromkeys(n for n in map(int, _MARK.findall(prose)) if n < len(collecting.met))
    steps, session = [], ""
    for step in map(collecting.met.__getitem__, order):
        if step.kind in ("block", "console"):
            session = step.session
        steps.append(step._replace(session=session))
    places = {number: place for place, number in enumerate(order)}
    calls = [(step, places.get(number)) for number, step in enumerate(collecting.met)]
    return Plan(tuple(steps), calls, _MARK.sub(" ", prose))
