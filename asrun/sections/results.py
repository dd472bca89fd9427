"""What a page shows, as a record that reads well in a diff, and how two such records differ."""

import base64
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from asrun.book import Source
from asrun.model import Part, Step
from asrun.sections import diff, format1, format2, published

# {"values": …, "shown": …}, and {"format": 1} until one from that format is accepted again.
Results = dict[str, Any]


class Run(NamedTuple):
    """A page's steps and what each put out, then whatever belongs to no step."""

    steps: Sequence[Step]
    outputs: Sequence[Sequence[Part]]
    unplanned: Sequence[Part] = ()


class Change(NamedTuple):
    step: int | None  # None if the page no longer has the step behind it.
    about: str
    old: list[str]
    new: list[str]


def run_of(source: Source) -> Run:
    unplanned = source.rendering.unplanned if source.rendering else ()
    figures = source.result.figures

    def recorded(part: Part) -> Part:
        if part["kind"] != "download":
            return part
        return part | {"record": published.record(base64.b64decode(part["base64"]), figures)}

    outputs = [list(map(recorded, output)) for output in source.result.outputs]
    return Run(source.plan.steps, outputs, [*unplanned, *source.published])


def record(run: Run) -> Results:
    return {"values": _values(run), "shown": [line for _, line in _shown(run, False)]}


def is_format_1(results: Results) -> bool:
    return results.get("format") == 1


def changes(old: Results, run: Run) -> Iterator[Change]:
    """Compares by the format that the old results are in."""
    before, after = old.get("values", {}), _values(run)
    steps = {step.code: number for number, step in reversed(list(enumerate(run.steps)))}
    for code in after | before:
        if before.get(code) != after.get(code):
            was, now = ([str(found[code])] if code in found else [] for found in (before, after))
            yield Change(steps.get(code), f"{{python}} {code}", was, now)
    shown = list(_shown(run, is_format_1(old)))
    for start, was, now in diff.hunks(old.get("shown", []), [line for _, line in shown]):
        yield Change(shown[min(start, len(shown) - 1)][0] if shown else None, "", was, now)


def readable_text(results: Results) -> Iterator[str]:
    """What an author could copy a number from: live values, printed text and tables."""
    for seen in results.get("values", {}).values():
        yield from [seen] if isinstance(seen, str) else seen
    yield from (line for line in results.get("shown", []) if line.startswith(("text:", "table:")))


def _values(run: Run) -> dict[str, str | list[str]]:
    """Live values go by their expression, so moving or repeating a sentence changes nothing."""
    values: dict[str, list[str]] = {}
    since_last_block: set[tuple[str, str]] = set()
    for step, output in zip(run.steps, run.outputs, strict=False):
        text = next((part["text"] for part in output if part["kind"] == "text"), None)
        if step.is_fence:
            since_last_block.clear()
        elif step.kind == "value" and text is not None:
            if (step.code, text) not in since_last_block:
                values.setdefault(step.code, []).append(text)
            since_last_block.add((step.code, text))
    return {code: seen[0] if len(set(seen)) == 1 else seen for code, seen in sorted(values.items())}


def _shown(run: Run, in_format_1: bool) -> Iterator[tuple[int | None, str]]:
    lines = format1.lines if in_format_1 else format2.lines
    for number, output in enumerate([*run.outputs, run.unplanned]):
        step = number if number < min(len(run.steps), len(run.outputs)) else None
        for part in output:
            if step is None or run.steps[step].is_fence or part["kind"] == "file":
                yield from ((step, line) for line in lines(part))
