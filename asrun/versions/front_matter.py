"""Front matter as text: where its keys stand, its faults, and how to change its version."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import yaml

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # As MkDocs: the two differ over tabs.
_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
# As MkDocs finds it, but in a file's own text, before its BOM and line endings are changed.
_BLOCK = re.compile(
    rf"\ufeff?---[ \t]*{_NEWLINE}(.*?{_NEWLINE})(?:---|\.\.\.)[ \t]*{_NEWLINE}", re.DOTALL
)
_OPENER = re.compile(r"((?:\s|<!--(?:(?!-->).)*-->)*+)---[ \t]*\n", re.DOTALL)
_END = re.compile(r"(?m)^(?:(?:---|\.\.\.)[ \t]*$|[ \t]*(?:```|~~~))")
_IDENTITY = re.compile(
    r"""(?m)^[-{ \t"']*(?:section[:= \t"']+[A-Za-z0-9]+-\d|version[:= \t"']+v\d{4}\.)"""
)
_FIRST_KEY = re.compile(r"""(?:[ \t]*#.*\n)*[{ \t"']*([\w.-]+)["']?[ \t]*:\s""")


@lru_cache(maxsize=4096)
def faults(text: str) -> list[tuple[int, str]]:
    """With their lines. MkDocs silently takes front matter that it cannot read for prose."""
    return list(_faults(text))


def _faults(text: str) -> Iterator[tuple[int, str]]:
    if not (opener := _OPENER.match(text)):
        return
    end = _END.search(text, opener.end())
    inside = text[opener.end() : end.start() if end else None]
    if opener[1]:
        if _IDENTITY.search(inside):
            yield opener[1].count("\n") + 1, "front matter must start the file, with nothing before"
    elif not (block := _BLOCK.match(text)):
        if _is_meant_as_yaml(inside, is_closed=False):
            yield 1, "the front matter is never closed: end it with `---` and a line break"
    elif not (fault := _unreadable(block[1])):
        yield from _duplicate_keys(text)
    elif _is_meant_as_yaml(inside, is_closed=True):
        yield fault


def line_of(text: str, key: str, item: int | None = None) -> int:
    """The line of a top-level key, or of an item in its list; 1 if the page has no such key."""
    if entry := _entry(text, key):
        node, value = entry
        if item is not None and isinstance(value, yaml.SequenceNode) and item < len(value.value):
            node = value.value[item]
        return node.start_mark.line + 2
    found = _plain_entry(text, key)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def with_version(text: str, old: str, new: str, split: Callable[[str], Any]) -> str | None:
    """The text with only its own top-level `version` changed; None if that cannot be done."""
    if (block := _BLOCK.match(text)) and (entry := _entry(text, "version")):
        start, end = (block.start(1) + at.index for at in (entry[1].start_mark, entry[1].end_mark))
    elif found := _plain_entry(text, "version"):
        start, end = found.span()
    else:
        return None
    before, value, after = text[start:end].rpartition(old)
    changed = text[:start] + before + new + after + text[end:]
    (body, data), edited = (
        split(re.sub(_NEWLINE, "\n", t.removeprefix("\ufeff"))) for t in (text, changed)
    )
    # Through an anchor, one edit can change two keys. By `repr`, since NaN is not equal to itself.
    expected = body, data | {"version": new}
    return changed if value and repr(edited) == repr(expected) else None


def _is_meant_as_yaml(inside: str, is_closed: bool) -> bool:
    """Or else the page starts with a horizontal rule, which a blank line or prose follows."""
    key = _FIRST_KEY.match(inside)
    if _IDENTITY.search(inside) or (key and key[1].islower()):
        return True
    return is_closed and "\n\n" not in inside and bool(key or inside.startswith(("- ", "[")))


def _unreadable(block: str) -> tuple[int, str] | None:
    try:
        data = yaml.load(block, _LOADER)
    except Exception as error:  # A date such as 2027-13-01 raises ValueError.
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        return mark.line + 2 if mark else 2, f"the front matter is not valid YAML: {cause}"
    return None if isinstance(data, dict) else (2, "the front matter is not `key: value` pairs")


def _duplicate_keys(text: str) -> Iterator[tuple[int, str]]:
    seen = set()
    for key, _ in _entries(text):
        if key.value in seen and key.value != "<<":
            yield key.start_mark.line + 2, f"the front matter has `{key.value}:` twice"
        seen.add(key.value)


def _entries(text: str) -> list[tuple[yaml.Node, yaml.Node]]:
    try:
        root = yaml.compose(block[1], _LOADER) if (block := _BLOCK.match(text)) else None
    except yaml.YAMLError:
        return []
    return list(root.value) if isinstance(root, yaml.MappingNode) else []


def _entry(text: str, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    return next((entry for entry in reversed(_entries(text)) if entry[0].value == key), None)


def _plain_entry(text: str, key: str) -> re.Match[str] | None:
    """In MultiMarkdown's style, which has no delimiters and ends at the first blank line."""
    header = re.split(rf"{_NEWLINE}[ \t]*{_NEWLINE}", text, maxsplit=1)[0]
    return re.search(rf"(?i)(?<![^\r\n\ufeff]) {{0,3}}{key}:[^\r\n]*", header)
