"""Tells of a failed step in the author's terms: their files, their lines, their sentence."""

import os
import re
from pathlib import Path

from asrun import sentences
from asrun.execute.world import World
from asrun.model import Failure, Page, Plan, Problem

_STEP_FRAME = re.compile(r'<step (\d+)>(", line |:)(\d+)')
_LONGEST_PARAGRAPH = 2000


def problem(failure: Failure, page: Page, plan: Plan, world: World) -> Problem:
    step, place = plan.steps[failure.step], plan.positions[failure.step].of_line(failure.line)
    details = named(failure.details, plan, world)
    if step.kind == "claim":
        is_own = place.file == page.file
        text = page.text if is_own else Path(world.path(place.file)).read_text("utf-8", "replace")
        details = f'in "{_sentence(text, place.line, step.code)}"\n{details}'
    return page.problem(place, failure.message, details)


def named(text: str, plan: Plan, world: World) -> str:
    """A traceback or warning, with the author's files and lines in place of step numbers."""

    def frame(found: re.Match[str]) -> str:
        if int(found[1]) >= len(plan.positions):
            return found[0]
        place = plan.positions[int(found[1])].of_line(int(found[3]))
        return f"{place.file}{found[2]}{place.line}"

    return _STEP_FRAME.sub(frame, text).replace(world.real_root + os.sep, "")


def _sentence(text: str, line: int, claim: str) -> str:
    start = len(text) - len(text.split("\n", line - 1)[-1])
    code = r"\s+".join(map(re.escape, claim.split()))
    found = re.compile(rf"` ?\{{claim\}}\s*{code}\s*`").search(text, start)
    end = found.start() if found else start
    paragraph = text[max(0, end - _LONGEST_PARAGRAPH) : end].rpartition("\n\n")[2]
    return next(filter(None, reversed(sentences.split(" ".join(paragraph.split())))), "")
