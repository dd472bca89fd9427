"""What a page shows, as a record that reads well in a diff, and how two such records differ."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from asrun.model import Place, Shown
from asrun.versions import diff, format1

# {"values": …, "shown": …}, and {"format": 1} until one from that format is accepted again.
Record = dict[str, Any]


class Change(NamedTuple):
    place: Place | None  # None if the page no longer has the step behind it.
    about: str
    old: list[str]
    new: list[str]


def of(shown: Sequence[Shown]) -> Record:
    return {"values": _values(shown), "shown": [line for _, line in _lines(shown, False)]}


def is_format_1(record: Record) -> bool:
    return record.get("format") == 1


def changes(old: Record, shown: Sequence[Shown]) -> Iterator[Change]:
    """Compares by the format that the old record is in."""
    before, after = old.get("values", {}), _values(shown)
    places = {step.code: at.of_line() for _, step, at in reversed(shown) if step and at}
    for code in after | before:
        if before.get(code) != after.get(code):
            was, now = ([str(found[code])] if code in found else [] for found in (before, after))
            yield Change(places.get(code), f"{{python}} {code}", was, now)
    lines = list(_lines(shown, is_format_1(old)))
    for start, was, now in diff.hunks(old.get("shown", []), [line for _, line in lines]):
        yield Change(lines[min(start, len(lines) - 1)][0] if lines else None, "", was, now)


def readable_text(record: Record) -> Iterator[str]:
    """What an author could copy a number from: live values, printed text and tables."""
    for seen in record.get("values", {}).values():
        yield from [seen] if isinstance(seen, str) else seen
    yield from (
        line
        for line in record.get("shown", [])
        if line.startswith(("text:", "printed:", "table:", "html:"))
    )


def _values(shown: Sequence[Shown]) -> dict[str, str | list[str]]:
    """Live values go by their expression, so moving or repeating a sentence changes nothing."""
    values: dict[str, list[str]] = {}
    since_last_block: set[tuple[str, str]] = set()
    for outputs, step, _ in shown:
        if not step or step.is_fence:
            since_last_block.clear()
        elif step.kind == "value" and outputs:
            if (value := (step.code, outputs[0].plain())) not in since_last_block:
                values.setdefault(step.code, []).append(value[1])
            since_last_block.add(value)
    return {code: seen[0] if len(set(seen)) == 1 else seen for code, seen in sorted(values.items())}


def _lines(shown: Sequence[Shown], in_format_1: bool) -> Iterator[tuple[Place | None, str]]:
    for outputs, step, position in shown:
        place = position.of_line() if position else None
        for output in outputs if not step or step.is_fence else ():
            lines = format1.lines(output) if in_format_1 else output.record()
            yield from ((place, f"{output.kind}: {line}") for line in lines)
