"""Keeps a report short: of each kind of problem on a page, the first few and a count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from asrun.model import Place, Problem
from asrun.versions.record import Change

_MOST_PROBLEMS = 15
_MOST_CHANGES = 10
_MOST_LINES = 8  # Of each side of a change.
_LINE_LENGTH = 400

T = TypeVar("T")


def first_few(found: Sequence[T], located: Callable[[T], Problem], what: str) -> list[Problem]:
    """Locates only those that it keeps, since each takes a search of the page."""
    problems = [located(item) for item in found[: _MOST_PROBLEMS + 1]]
    if len(found) > len(problems):
        rest = len(found) - _MOST_PROBLEMS
        problems[-1] = Problem(problems[-1].file, problems[-1].line, f"and {rest} more {what}")
    return problems


def first_few_by_file(problems: Iterable[Problem]) -> list[Problem]:
    by_file = defaultdict(list)
    for problem in sorted(set(problems)):
        by_file[problem.file].append(problem)
    return [
        kept for found in by_file.values() for kept in first_few(found, lambda p: p, "problems")
    ]


def changes_by_place(changes: Sequence[Change]) -> dict[Place | None, str]:
    """A page's first changes in words, under the places of the steps behind them."""
    lines: dict[Place | None, list[str]] = defaultdict(list)
    for place, about, old, new in changes[:_MOST_CHANGES]:
        lines[place] += [*filter(None, [about]), *_side("-", old), *_side("+", new)]
    if (rest := len(changes) - _MOST_CHANGES) > 0:
        lines[changes[_MOST_CHANGES - 1].place].append(f"(and {rest} more on this page)")
    return {place: "\n".join(found) for place, found in lines.items()}


def _side(sign: str, lines: list[str]) -> list[str]:
    lines = [part for line in lines for part in line.split("\n")]
    kept = [line[:_LINE_LENGTH] + "…" * (len(line) > _LINE_LENGTH) for line in lines[:_MOST_LINES]]
    more = [f"({len(lines)} lines in all)"] * (len(lines) > _MOST_LINES)
    return [f"{sign} {line}" for line in kept + more]
