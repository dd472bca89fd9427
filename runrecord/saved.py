"""The record as JSON, and back."""

import json
from dataclasses import fields, is_dataclass, replace
from functools import cache, partial
from types import UnionType
from typing import Any, get_args, get_origin

from runrecord import InputError
from snippets.compare import transition
from snippets.record import Run

FORMAT_VERSION = 1

encode = partial(json.dumps, default=vars, ensure_ascii=False, allow_nan=False)
fields_of = cache(fields)


def redact(run: Run) -> Run:
    """The record with its IDs, labels and numbers, but no text and no word."""
    return replace(run, rows=[replace(row, text=None, unknown_words=None) for row in run.rows])


def to_json(run: Run) -> str:
    """The whole record, with a line for each epoch and each row so that diffs are readable."""
    content = {
        "format_version": FORMAT_VERSION,
        "run_id": run.id,
        **vars(run),
        "transition": transition(run.first.errors, run.last.errors),
    }

    def lay_out(value: Any) -> str:
        if isinstance(value, list | tuple) and value and is_dataclass(value[0]):
            return "[\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
        return encode(value)

    return "{\n" + ",\n".join(f'  "{key}": {lay_out(v)}' for key, v in content.items()) + "\n}"


def build(kind: Any, value: Any, place: str) -> Any:
    """A JSON value as the annotated type. ValueError names the first field that does not fit."""
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    if isinstance(kind, UnionType):  # all of the record's unions are `X | None`
        return None if value is None else build(get_args(kind)[0], value, place)
    if (container := get_origin(kind)) and isinstance(value, list):
        item = get_args(kind)[0]
        return container(build(item, each, place) for each in value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        parts = fields_of(kind)
        return kind(*(build(f.type, value.get(f.name), f"{place}.{f.name}") for f in parts))
    raise ValueError(f"{place} is missing or has the wrong type")


def from_json(text: str, name: str) -> Run:
    """The record that `to_json` wrote."""
    try:
        content = json.loads(text)
        version = content.get("format_version") if isinstance(content, dict) else None
        if version is None:
            raise ValueError("it has no format_version")
        if version != FORMAT_VERSION:
            known = f"this program reads format {FORMAT_VERSION}"
            raise InputError(f"{name}: the record has format {version!r}, and {known}; update it")
        run: Run = build(Run, content, "record")
        if not run.history or not run.rows:
            raise ValueError("it has no epochs or no rows")
        if len({row.id for row in run.rows}) < len(run.rows):
            raise ValueError("its rows have a duplicate ID")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not a record from run_record --json: {error}") from None
    return run
