"""Keeps track of where each line came from, which Markdown itself does not.

The planning pass throws its HTML away, so it is free to tag the text. Lines carry a tag through
`--8<--`. After that only fences and live spans do, and each brings its own to the extension.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from types import SimpleNamespace
from typing import Any

from markdown import Markdown

from asrun.model import Page, Place, Position

TAG = "\ue002(\\d+)\ue003"
_TAGS = re.compile(f"(?m)\n[ \t>]*{TAG}$|{TAG}")
_OPENER = re.compile(r"([\s>]*)(?:`{3,}|~{3,})\s*[^\s`~][^`]*")
_SPAN = re.compile(r"\{(?:python|claim)\}(?!\s*`)")
_INCLUDE_LIST = re.compile(r"\s*-+8<-+")
_INCLUDES_PRIORITY = 32


def untagged(text: str) -> str:
    return _TAGS.sub("", text)


class Positions:
    def __init__(self, page: Page, md: Markdown, name_of: Callable[[str], str]) -> None:
        self._page = page
        self._written: list[Place] = []  # By the tags that lines carry.
        self._lines: list[Place] = []  # For each line, once includes are in.
        preprocessors: Any = md.preprocessors
        for name, run, offset in (
            ("page", self._tag_page, 0.01),
            ("steps", self._tag_steps, -0.01),
        ):
            step = SimpleNamespace(run=lambda lines, run=run: list(run(lines)))
            preprocessors.register(step, f"asrun_{name}", _INCLUDES_PRIORITY + offset)
        if "snippet" in md.preprocessors:
            snippets: Any = md.preprocessors["snippet"]
            read = snippets.read_lines
            snippets.read_lines = lambda path: list(self._tagged(read(path), name_of(path)))

    def place(self, tagged: str, lines_on: int = 0) -> Place:
        """Of the first tag in the text, or of a line that follows it."""
        if not (tag := re.search(TAG, tagged)):
            return Place(self._page.file, 1)
        return self._lines[min(int(tag[1]) + lines_on, len(self._lines) - 1)]

    def of_fence(self, tagged: str, skipped: int = 0) -> Position:
        """Of its code, which starts after the `skipped` lines of a cell's options."""
        runs: list[tuple[int, Place]] = []
        for number in range(1, untagged("\n" + tagged)[1:].count("\n") + 2):
            place = self.place(tagged, number + skipped)
            if not runs or Position(runs[-1:]).of_line(number) != place:
                runs.append((number, place))
        return Position(runs)

    def _tag_page(self, lines: list[str]) -> Iterator[str]:
        return self._tagged(lines, self._page.file, _numbers(self._page.text, lines))

    def _tagged(self, lines: list[str], file: str, numbers: Sequence[int] = ()) -> Iterator[str]:
        """A tag would spoil an include, so the page's own have theirs on a line above."""
        is_in_list = False
        for number, line in zip(numbers or range(1, len(lines) + 1), lines, strict=True):
            tag = f"\ue002{len(self._written)}\ue003"
            self._written.append(Place(file, number))
            if numbers and "8<" in line and not is_in_list:
                yield tag
            is_in_list ^= bool(_INCLUDE_LIST.fullmatch(line))
            yield line if is_in_list or "8<" in line or not line.strip() else line + tag

    def _tag_steps(self, lines: list[str]) -> Iterator[str]:
        place, via = Place(self._page.file, 0), 1
        for tagged in lines:
            line, _, tag = tagged.removesuffix("\ue003").rpartition("\ue002")
            if not tag.isdecimal() or not tagged.endswith("\ue003"):
                line, place = tagged, place._replace(line=place.line + 1)
            elif not line:
                via = self._written[int(tag)].line
                continue
            else:
                place = self._written[int(tag)]
            self._lines.append(place if place.file == self._page.file else place._replace(via=via))
            tag = f"\ue002{len(self._lines) - 1}\ue003"
            if opener := _OPENER.fullmatch(line):
                yield from (line, opener[1] + tag)
            else:
                yield _SPAN.sub(rf"\g<0>{tag}", line) if "{" in line else line


def _numbers(text: str, lines: list[str]) -> Sequence[int]:
    """Each line's number in the file. What another plugin put in has that of what it replaced."""
    written = text.rstrip("\n").split("\n")
    if written[-len(lines) :] == lines:
        return range(len(written) - len(lines) + 1, len(written) + 1)
    return [
        max(1, min(start + 1 + offset, end))
        for _, start, end, first, last in SequenceMatcher(None, written, lines).get_opcodes()
        for offset in range(last - first)
    ]
