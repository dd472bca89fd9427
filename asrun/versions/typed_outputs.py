"""Outputs that are typed for those who read the Markdown, and must be what the code gives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from asrun.display.outputs import without_addresses
from asrun.model import Problem, Rendered, TypedOutput
from asrun.versions import accepted, diff, listings, record, report
from asrun.versions.built import Built

_OPENER = re.compile(r"([\s>]*)(`{3,}|~{3,})")


def problems(rendered: Rendered) -> Iterator[Problem]:
    message = "the typed output is not what the code gives (- typed, + real)"
    for output in _untrue([rendered]):
        hunks = diff.hunks(_lines(output.typed), _lines(output.real))
        changes = [record.Change(None, "", was, now) for _, was, now in hunks]
        yield rendered.page.problem(output.opener, message, report.changes_by_place(changes)[None])


def rewrite(built: Built, pages: Iterable[Rendered]) -> Iterator[str]:
    """Changes only the lines inside their fences, and those fences' length if need be."""
    by_file: dict[str, dict[int, TypedOutput]] = defaultdict(dict)
    for output in _untrue(pages):
        by_file[output.opener.file].setdefault(output.opener.line, output)
    for file, outputs in by_file.items():
        path = Path(built.path_of(file))
        lines = listings.lines_of(path.read_bytes().decode())
        for number, output in sorted(outputs.items(), reverse=True):
            end = number + output.typed.count("\n") + 2
            if replaced := _fence(lines[number - 1 : end], output):
                lines[number - 1 : end] = replaced
                yield f"{file}:{number}: typed output rewritten"
            else:
                yield f"{file}:{number}: not rewritten, since the fence's text comes from elsewhere"
        accepted.rewrite(path, "".join(lines))


def _fence(old: list[str], output: TypedOutput) -> list[str] | None:
    opener = _OPENER.match(old[0].removeprefix("\ufeff")) if len(old) > 2 else None
    if not opener:
        return None
    indent, ticks = opener.groups()
    if _lines("".join(line[len(indent) :] or "\n" for line in old[1:-1])) != _lines(output.typed):
        return None
    longest = max(map(len, re.findall(f"{ticks[0]}+", output.real)), default=0)
    first, last = (
        line.replace(ticks, ticks[0] * max(len(ticks), longest + 1), 1)
        for line in (old[0], old[-1])
    )
    ending = old[0][len(old[0].rstrip("\r\n")) :]
    real = output.real.strip("\n").replace("--8<--", ";--8<--").split("\n")
    return [first, *((indent + line).rstrip() + ending for line in real), last]


def _untrue(pages: Iterable[Rendered]) -> Iterator[TypedOutput]:
    for rendered in pages:
        yield from (o for o in rendered.typed_outputs if _lines(o.typed) != _lines(o.real))


def _lines(text: str) -> list[str]:
    """Editors change blank lines and the spaces at the end of a line, so those do not count."""
    return [line.rstrip() for line in without_addresses(text).splitlines() if line.strip()]
