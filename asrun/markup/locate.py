"""Finds where something stands in the files as the author sees them.

Markdown keeps no line numbers, and front matter and includes shift them, so this goes by text.
It is only asked once something is wrong.
"""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrun.model import Failure, Problem, Step

_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}|~{3,})(.*)")
_STEP_FRAME = re.compile(r'<step (\d+)>(", line |:)(\d+)')
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])")


class Place(NamedTuple):
    file: str
    line: int


class Sources:
    """A page's text, then that of the files it includes, by their names in the project."""

    def __init__(self, texts: dict[str, str], steps: Sequence[Step], root: str) -> None:
        self._texts, self._steps, self._root = texts, steps, root
        self._page = next(iter(texts))

    def failure(self, failure: Failure) -> Problem:
        place = self.step(failure.step, failure.line)
        details = self.named(failure.details)
        if self._steps[failure.step].kind == "claim":
            details = f'in "{self._sentence(place, self._steps[failure.step])}"\n{details}'
        return self.problem(place, failure.message, details)

    def named(self, text: str) -> str:
        """A traceback or warning, with the author's files and lines in place of step numbers."""
        return _STEP_FRAME.sub(self._frame, text).replace(self._root + "/", "")

    def problem(self, place: Place, message: str, details: str = "") -> Problem:
        """Always names the page, since that is what fails, and the included file after it."""
        if place.file == self._page:
            return Problem(*place, message, details)
        message = f"{message} (at {place.file}:{place.line})"
        return Problem(self._page, self._including_line(place), message, details)

    def step(self, number: int, line: int = 1) -> Place:
        step = self._steps[number]
        nth = sum(other[:2] == step[:2] for other in self._steps[:number])
        if step.is_fence:
            return self.code(step.code, line, nth)
        return self.prose(_span_pattern(step), nth)

    def code(self, code: str, line: int = 1, nth: int = 0) -> Place:
        """Where a line of a block stands: the match whose neighbours also match best."""
        wanted = ["".join(text.split()) for text in code.split("\n")]
        at = next((n for n in range(min(line, len(wanted)) - 1, len(wanted)) if wanted[n]), None)
        if at is None:
            return Place(self._page, 1)
        scored = []
        for file, text in self._texts.items():
            lines = ["".join(line.split()) for line in text.split("\n")]
            for number in (n for n, found in enumerate(lines) if wanted[at] in found):
                start = number - at
                near = dict(enumerate(lines[max(0, start - 1) :], max(-1, -start)))
                score = sum(near.get(n, "").endswith(want) for n, want in enumerate(wanted))
                score += "exec=" in near.get(-1, "")
                score += bool(_FENCE.match(near.get(len(wanted), "")))
                scored.append((score, Place(file, number + 1)))
        best = max((score for score, _ in scored), default=0)
        return self._pick([place for score, place in scored if score == best], nth)

    def prose(self, pattern: str, nth: int = 0) -> Place:
        """Where a pattern matches, outside fences if it does there."""
        places = []
        for file, whole in self._texts.items():
            text = re.sub(r"(?s)<!--.*?-->", lambda found: "\n" * found[0].count("\n"), whole)
            ends = [found.start() for found in re.finditer("\n", text)]
            places += [
                Place(file, bisect_left(ends, m.start()) + 1) for m in re.finditer(pattern, text)
            ]
        fenced = {place for file in self._texts for place in self._fenced(file)}
        return self._pick([place for place in places if place not in fenced] or places, nth)

    def _pick(self, places: list[Place], nth: int) -> Place:
        return places[min(nth, len(places) - 1)] if places else Place(self._page, 1)

    def _fenced(self, file: str) -> Iterator[Place]:
        opener = ""
        for number, line in enumerate(self._texts[file].split("\n"), 1):
            fence = _FENCE.match(line)
            if opener:
                yield Place(file, number)
                opener = "" if fence and fence[1] == opener and not fence[2].strip() else opener
            elif fence and "`" not in fence[2]:
                opener = fence[1]

    def _frame(self, found: re.Match[str]) -> str:
        file, line = self.step(int(found[1]), int(found[3]))
        return f"{file}{found[2]}{line}"

    def _including_line(self, place: Place) -> int:
        above = "\n".join(self._texts[place.file].split("\n")[: place.line])
        name = posixpath.basename(place.file)
        regions = re.findall(r"\[start: *([\w-]+)", above)
        lines = self._texts[self._page].split("\n")
        for wanted in (*(f"{name}:{region}" for region in reversed(regions)), name, "8<-"):
            for must_have in ("8<-", ""):
                for number, line in enumerate(lines, 1):
                    if wanted in line and must_have in line:
                        return number
        return 1

    def _sentence(self, place: Place, claim: Step) -> str:
        text = self._texts[place.file]
        line_start = sum(len(line) + 1 for line in text.split("\n")[: place.line - 1])
        found = re.compile(_span_pattern(claim)).search(text, line_start)
        paragraph = text[: found.start() if found else line_start].rpartition("\n\n")[2]
        sentences = _SENTENCE_END.split(" ".join(paragraph.split()))
        return next(filter(None, reversed(sentences)), "")


def _span_pattern(step: Step) -> str:
    tag = "claim" if step.kind == "claim" else "python"
    code = r"\s+".join(map(re.escape, step.code.split()))
    return rf"(?<!`` )` ?\{{{tag}\}}\s*{code}\s*`"
