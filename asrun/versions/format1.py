"""The lines of results in format 1, kept so that those accepted in it can still be checked."""

import json
from collections.abc import Iterator
from typing import Any

from asrun.display.outputs import Download, Figure, File, Output, Text, Widget

_LINE_LENGTH = 200


def lines(output: Output) -> list[str]:
    match output:
        case Figure():
            return [*filter(None, [output.caption, output.alt]), *output.plotted]
        case Text() if output.kind == "text":
            return output.text.removesuffix("\n").split("\n")
        case Download():
            return [output.name]
        case Widget(data=None) | File():
            return []
        case Widget():
            return list(
                _json_lines(json.loads(json.dumps(output.data), parse_float=_round), "data")
            )
    return output.record()


def _round(number: str) -> float:
    return float(f"{round(float(number), 12) + 0.0:.6g}")


def _json_lines(value: Any, path: str) -> Iterator[str]:
    text = json.dumps(value, ensure_ascii=False).replace('"', "'")
    if len(text) <= _LINE_LENGTH or not isinstance(value, dict | list):
        yield f"{path} = {text}"
    else:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _json_lines(item, f"{path}.{key}")
