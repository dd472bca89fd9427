"""The lines of results in format 1, kept so that those accepted in it can still be checked."""

import json
from collections.abc import Iterator
from typing import Any

from asrun.model import Part

_LINE_LENGTH = 200


def lines(part: Part) -> list[str]:
    kind = part["kind"]
    found = [part[key] for key in ("caption", "alt", "name") if part.get(key) and kind != "file"]
    if kind == "text":
        found += part["text"].removesuffix("\n").split("\n")
    elif kind == "table":
        rows = [part["header"], *part["rows"]]
        found += [" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows]
    elif kind == "flowchart":
        found += part["source"].split("\n")
    elif kind == "figure":
        found += part["data"]
    elif kind == "widget" and part["data"] is not None:
        found += _json_lines(json.loads(json.dumps(part["data"]), parse_float=_round), "data")
    return [f"{kind}: {line}" for line in found]


def _round(number: str) -> float:
    return float(f"{round(float(number), 12) + 0.0:.6g}")


def _json_lines(value: Any, path: str) -> Iterator[str]:
    text = json.dumps(value, ensure_ascii=False).replace('"', "'")
    if len(text) <= _LINE_LENGTH or not isinstance(value, dict | list):
        yield f"{path} = {text}"
    else:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _json_lines(item, f"{path}.{key}")
