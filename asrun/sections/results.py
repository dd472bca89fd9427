"""What a page shows, as lines that read well in a diff, and how two such records differ."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from asrun.book import Source
from asrun.model import Part
from asrun.precision import rounded

_LINE_LENGTH = 200

Results = dict[str, Any]


def of_page(source: Source) -> Results:
    """Live values go by their expression, so moving or repeating a sentence changes nothing."""
    values: dict[str, list[str]] = {}
    since_last_block: set[tuple[str, str]] = set()
    for step, output in zip(source.plan.steps, source.result.outputs, strict=False):
        if step.is_fence:
            since_last_block.clear()
        elif step.kind == "value" and output:
            if (value := (step.code, output[0]["text"])) not in since_last_block:
                values.setdefault(step.code, []).append(output[0]["text"])
            since_last_block.add(value)
    return {
        "values": {code: _one(seen) for code, seen in sorted(values.items())},
        "shown": [line for _, line in _shown(source)],
    }


def differences(old: Results, source: Source) -> Iterator[tuple[int | None, str]]:
    """Each difference in words, with the step behind it if the page still has that step."""
    new = of_page(source)
    before, after = old.get("values", {}), new["values"]
    steps = {step.code: number for number, step in reversed(list(enumerate(source.plan.steps)))}
    for code in sorted(before.keys() | after.keys()):
        if before.get(code) != after.get(code):
            lines = [
                f"{sign} {found[code]}"
                for sign, found in (("-", before), ("+", after))
                if code in found
            ]
            yield steps.get(code), "\n".join([f"{{python}} {code}", *lines])
    origins = [number for number, _ in _shown(source)] or [None]
    was, now = old.get("shown", []), new["shown"]
    for tag, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
        if tag != "equal":
            lines = [
                *(f"- {line}" for line in was[start:end]),
                *(f"+ {line}" for line in now[new_start:new_end]),
            ]
            yield origins[min(new_start, len(origins) - 1)], "\n".join(lines)


def _one(seen: list[str]) -> str | list[str]:
    return seen[0] if len(set(seen)) == 1 else seen


def _shown(source: Source) -> Iterator[tuple[int | None, str]]:
    steps = source.plan.steps
    for number, output in enumerate(source.result.outputs):
        if steps[number].is_fence:
            yield from ((number, line) for part in output for line in _lines(part))
    for part in source.rendering.unplanned if source.rendering else ():
        yield from ((None, line) for line in _lines(part))


def _lines(part: Part) -> list[str]:
    kind = part["kind"]
    lines = [part[key] for key in ("caption", "alt", "name") if part.get(key)]
    if kind == "text":
        lines += part["text"].removesuffix("\n").split("\n")
    elif kind == "table":
        rows = [part["header"], *part["rows"]]
        lines += [" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows]
    elif kind == "flowchart":
        lines += part["source"].split("\n")
    elif kind == "figure":
        lines += part["data"]
    elif kind == "widget" and part["data"] is not None:
        lines += _json_lines(json.loads(json.dumps(part["data"]), parse_float=_round), "data")
    return [f"{kind}: {line}" for line in lines]


def _round(number: str) -> float:
    return float(rounded(float(number)))


def _json_lines(value: Any, path: str) -> Iterator[str]:
    text = json.dumps(value, ensure_ascii=False).replace('"', "'")
    if len(text) <= _LINE_LENGTH or not isinstance(value, dict | list):
        yield f"{path} = {text}"
    else:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _json_lines(item, f"{path}.{key}")
