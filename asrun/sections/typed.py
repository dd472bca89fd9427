"""Finds results typed into a section: decimals and percentages, in any script's digits."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from asrun.book import Source
from asrun.model import Problem

_EXEMPT_TAGS = ("a", "code", "kbd", "pre", "script", "style")
_RESULT = re.compile(
    r"""
      \d+(?:[.,٫．]\d+)?\s?(?:[%٪％]|per\s?cent\b|درصد)
    | (?:[%٪]|百分之)\d+(?:[.,٫．]\d+)?
    | (?<![\d.])\d+[.٫．]\d+(?!\.?\d)      # Not 3.11.7, which is a version.
    | (?<![\w.)\]])\.\d+
    | (?<![\d,])(?:0,\d+|\d+,\d\d?)(?!,?\d)  # A decimal comma, but not 13,083.
    | (?<!\d)[۰٠]/\d+                        # Persian also writes its decimal point as a slash.
    """,
    re.VERBOSE,
)
# No "](" closes a link after it, and an even number of backticks follows on its line.
_NOT_IN_LINK_OR_CODE = r"(?![^\[\n]*\]\()(?=[^`\n]*(?:`[^`\n]*`[^`\n]*)*$)"


class _Prose(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._exempt = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._exempt += tag in _EXEMPT_TAGS
        if tag == "img":
            self.handle_data(dict(attrs).get("alt") or "")

    def handle_endtag(self, tag: str) -> None:
        self._exempt -= bool(self._exempt) and tag in _EXEMPT_TAGS

    def handle_data(self, data: str) -> None:
        if not self._exempt:
            self.texts.append(data)


def problems(source: Source, section_ids: Iterable[str]) -> Iterator[Problem]:
    prose = _Prose()
    prose.feed(source.plan.prose)
    names = [r"https?://\S+", r"[A-Z]+[0-9]+-[0-9]+(?:\.[0-9]+)*", *map(re.escape, section_ids)]
    text = re.sub(f"(?:{'|'.join(names)})(?![0-9])", " ", "\n\n".join(prose.texts))
    seen: Counter[str] = Counter()
    for number in _RESULT.findall(text):
        pattern = rf"(?m)(?<![\d/])(?<!\d-){re.escape(number)}(?!\d){_NOT_IN_LINK_OR_CODE}"
        message = (
            f"{number} is typed; use `{{python}} …` for a result, or a code span for a constant"
        )
        yield source.problem_at(pattern, message, seen[number])
        seen[number] += 1
