"""Finds results typed into a section: in its prose by their form, in its code spans by value."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from asrun.versions import front_matter, names, numbers, prose

_RESULT = re.compile(
    rf"""
      (?<![\w.])\d+(?:\.\d+)?[eE][-+]?\d{{1,3}}(?![A-Za-z0-9])
    | (?<![A-Za-z0-9.])\d+(?:\.\d+)?(?:[eE]-\d{{1,3}}(?![A-Za-z0-9])|[ ]?×[ ]?10(?=\^|⁻))
    | (?<!\d)\d+(?:[.,]\d+)?{numbers.PERCENT}
    | (?:%|百分之)\d+(?:[.,]\d+)?
    | (?<![\d.])\d+\.\d+(?!\.?\d)(?:[eE]\+?\d{{1,3}})?  # Not 3.11.7, which is a version.
    | (?<![\w.)\]\ufffc])\.\d+
    | (?<![\d,])(?:0,\d+|\d+,\d\d?)(?!,?\d)  # A decimal comma, but not 13,083.
    | (?<![\d/])0/\d+                        # Persian also writes its decimal point as a slash.
    """,
    re.VERBOSE,
)
_ADVICE = "use `{python} …` for a result, or list a constant under `constants:` in the front matter"


class Typed(NamedTuple):
    file: str
    line: int
    message: str


def find(
    html: str, texts: Mapping[str, str], constants: Collection[Decimal], shown: numbers.Shown
) -> list[Typed]:
    """`texts` are the files that the HTML was made from, by name, the page's own first."""
    page = prose.Html(html)
    markdown = {file: prose.of_markdown(text) for file, text in texts.items()}
    running = {file: text for file, (text, _) in markdown.items()}
    # A link's words may well be a heading's number, which is never below 1 or a percentage.
    linked = [number for _, number in _results(page.links) if (numbers.value_of(number) or 1) < 1]
    typed = Counter([*(number for _, number in _results(page.text)), *linked])
    quoted = Counter(number for _, number in _numbers(page.code) if shown.is_quoted_by(number))
    in_prose = _places({file: _results(text) for file, text in running.items()})
    in_code = _places({file: _numbers(code) for file, (_, code) in markdown.items()})
    # Without an extension for mathematics, Markdown drops the backslashes that mark a formula.
    for formula in names.FORMULA.findall("\n\n".join(running.values())):
        for _, number in _results(formula[2:-2]) if formula.startswith("\\") else ():
            typed[number] -= typed[number] > len(in_prose[number])
    kinds = (
        (typed, in_prose, "is typed"),
        (quoted, in_code, "in a code span is a result of the run"),
    )
    return sorted(
        Typed(*place, f"{number} {fault}; {_ADVICE}")
        for counts, places, fault in kinds
        for number, count in counts.items()
        if count and numbers.value_of(number) not in constants
        for place in dict.fromkeys(places[number][:count] or [(next(iter(texts)), 1)])
    )


def constants(meta: Mapping[str, Any]) -> set[Decimal]:
    return {value for item in _declared(meta) or () if (value := _constant(item)) is not None}


def bad_constants(text: str, meta: Mapping[str, Any]) -> Iterator[tuple[int, str]]:
    if (declared := _declared(meta)) is None:
        yield front_matter.line_of(text, "constants"), "`constants:` must be a list, as [0.05, 95%]"
    for number, item in enumerate(declared or ()):
        if _constant(item) is None:
            line = front_matter.line_of(text, "constants", number)
            yield line, f"the constant {item!r} is not a number or a percentage"


def _declared(meta: Mapping[str, Any]) -> list[Any] | None:
    given = meta.get("constants", [])
    if isinstance(given, str) and (listed := re.fullmatch(r"\[(.+)\]", given)):
        return listed[1].split(",")  # In MultiMarkdown's style, every value is text.
    return given if isinstance(given, list) else None


def _constant(item: object) -> Decimal | None:
    return numbers.value_of(str(item))


def _results(text: str) -> Iterator[tuple[int, str]]:
    found = _RESULT.finditer(names.blanked(numbers.plain(text)))
    # In ASCII digits, 0/85 is a count.
    return ((line, n) for line, n in _as_written(text, found) if not n.startswith("0/"))


def _numbers(code: str) -> Iterator[tuple[int, str]]:
    return _as_written(code, numbers.find(names.blanked(numbers.plain(code))))


def _as_written(text: str, matches: Iterator[re.Match[str]]) -> Iterator[tuple[int, str]]:
    """Each match's line, and its characters in the text."""
    line, position = 1, 0
    for found in matches:
        line += text.count("\n", position, found.start())
        position = found.start()
        yield line, text[position : found.end()]


def _places(found: Mapping[str, Iterator[tuple[int, str]]]) -> dict[str, list[tuple[str, int]]]:
    places = defaultdict(list)
    for file, in_file in found.items():
        for line, number in in_file:
            places[number].append((file, line))
    return places
