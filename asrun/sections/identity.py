"""Section IDs and versions, as front matter gives them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

import yaml

from asrun.book import Source
from asrun.model import Problem

ID = re.compile(r"[A-Za-z][A-Za-z0-9]*-[0-9]+(?:\.[0-9]+)*")
VERSION = re.compile(r"v([0-9]{4})\.([0-9]{2})\.([0-9]{2})(?:\.([1-9][0-9]*))?")


def section_id(meta: Mapping[str, Any]) -> str:
    """The page's ID; empty if it has none, or one that `asrun check` will refuse."""
    given = str(meta.get("section", ""))
    return given if ID.fullmatch(given) else ""


def parse_version(version: object) -> tuple[date, int] | None:
    """The day, and which of that day's versions this is."""
    if not (found := VERSION.fullmatch(str(version))):
        return None
    try:
        return date(int(found[1]), int(found[2]), int(found[3])), int(found[4] or 1)
    except ValueError:
        return None


def next_version(last: str | None, today: date) -> str:
    """A version later than the last, even if that was dated by a clock ahead of ours."""
    day, count = max((today, 0), parse_version(last) or (today, 0))
    return f"v{day:%Y.%m.%d}" + (f".{count + 1}" if count else "")


def with_version(text: str, version: str) -> str:
    """A page's text with only the value of its front matter's `version:` changed."""
    pattern = r"""(?ms)\A(.*?^["']?version["']?[ \t]*:[ \t]*["']?)v[0-9.]+"""
    return re.sub(pattern, rf"\g<1>{version}", text, count=1)


def by_id(sources: Iterable[Source]) -> dict[str, list[Source]]:
    """Each section's pages, the original first."""
    sections: dict[str, list[Source]] = {}
    for source in sorted(sources, key=lambda source: (source.is_translation, source.file)):
        if id_ := section_id(source.meta):
            sections.setdefault(id_, []).append(source)
    return sections


def problems(sources: Iterable[Source]) -> Iterator[Problem]:
    first_with_id: dict[str, Source] = {}
    originals: dict[str, Source] = {}
    for source in sorted(sources, key=lambda source: (source.is_translation, source.file)):
        yield from _unreadable_front_matter(source)
        original = originals.setdefault(source.original, source)
        # Two IDs that differ only in case would share a file on some systems.
        first = first_with_id.setdefault(section_id(source.meta).lower(), source)
        for key, message in _faults(source, original, first):
            yield source.front_matter_problem(key, message)


def _unreadable_front_matter(source: Source) -> Iterator[Problem]:
    """MkDocs takes front matter that is not valid YAML for prose, and says nothing."""
    if not source.meta and (block := re.match(r"(?s)---[ \t]*\n(\w+ ?:.*?)\n---", source.text)):
        try:
            yaml.safe_load(block[1])
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 2 if error.problem_mark else 1
            yield Problem(source.file, line, f"the front matter is not valid YAML: {error.problem}")


def _faults(source: Source, original: Source, first: Source) -> Iterator[tuple[str, str]]:
    keys = ("section", "version")
    if not any(key in page.meta for key in keys for page in (source, original)):
        return
    id_, version = map(source.meta.get, keys)
    if id_ is None:
        yield "version", "the front matter has no `section:` ID"
    elif not section_id(source.meta):
        yield "section", f"the ID {id_!r} is not of the form P7-4.1"
    elif first.original != source.original:
        yield "section", f"the ID {id_} is also that of {first.file}"
    elif id_ != original.meta.get("section"):
        yield "section", f"the ID {id_} is not that of its original, {original.file}"
    if version is None:
        yield "section", "the front matter has no `version:`"
    elif not parse_version(version):
        yield "version", f"the version {version!r} is not of the form v2027.01.31 or v2027.01.31.2"
