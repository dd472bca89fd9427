"""What a page put out, as lines that change whenever what its readers get does."""

import base64
import json
from typing import Any

from asrun import file_record
from asrun.model import Part

_LINE_LENGTH = 200
_PREVIEW_LENGTH = 80
_MOST_DATA_LINES = 20


def lines(part: Part) -> list[str]:
    words = [part[key] for key in ("caption", "alt", "name") if part.get(key)]
    if "label" in part and part["label"] != part.get("name"):
        words.append(f"label = {part['label']}")
    content = part["record"] if "record" in part else _content(part)
    return [f"{part['kind']}: {line}" for line in (*words, *content)]


def _content(part: Part) -> list[str]:
    match part["kind"]:
        case "text":
            return list(part["text"].removesuffix("\n").split("\n"))
        case "table":
            rows = [part["header"], *part["rows"]]
            return [" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows]
        case "flowchart":
            return list(part["source"].split("\n"))
        case "download":
            return file_record.record(base64.b64decode(part["base64"]))
        case _:
            return _widget(part["markup"], part["data"])


def _widget(markup: str, data: Any) -> list[str]:
    steady = file_record.steady_text(markup.encode(errors="backslashreplace")).decode()
    data = json.loads(json.dumps(data), parse_float=lambda n: file_record.significant(float(n)))
    return _data_lines(steady, "markup") + ([] if data is None else _data_lines(data, "data"))


def _data_lines(value: Any, path: str) -> list[str]:
    """One line if it is short, else those of its items if they are few, else its start and hash."""
    text = json.dumps(value, ensure_ascii=False)
    readable = text.replace('"', "'")  # The file is JSON, in which each " would need a backslash.
    if len(text) <= _LINE_LENGTH:
        return [f"{path} = {readable}"]
    if isinstance(value, dict | list) and len(value) <= _MOST_DATA_LINES:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        found = [line for key, item in items for line in _data_lines(item, f"{path}.{key}")]
        if len(found) <= _MOST_DATA_LINES:
            return found
    hash_ = file_record.short_hash([json.dumps(value).encode()])
    return [f"{path} = {readable[:_PREVIEW_LENGTH]}… hash {hash_}"]
