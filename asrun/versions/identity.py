"""Section IDs and versions, as front matter gives them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

from asrun.model import Page, Problem
from asrun.versions import front_matter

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


def by_id(pages: Iterable[Page]) -> dict[str, list[Page]]:
    """Each section's pages, the original first."""
    sections: dict[str, list[Page]] = {}
    for page in _originals_first(pages):
        if id_ := section_id(page.meta):
            sections.setdefault(id_, []).append(page)
    return sections


def build_problems(pages: Iterable[Page]) -> Iterator[Problem]:
    """What fails any build. A site may use `section:` and `version:` for ends of its own."""
    first_with_id: dict[str, Page] = {}
    for page in _originals_first(pages):
        yield from (Problem(page.file, *fault) for fault in front_matter.faults(page.text))
        if id_ := section_id(page.meta):
            # Two IDs that differ only in case would share a file on some systems.
            first = first_with_id.setdefault(id_.lower(), page)
            if first.uri != page.uri:
                yield problem(page, "section", f"the ID {id_} is also that of {first.file}")


def problems(pages: Iterable[Page]) -> Iterator[Problem]:
    """Those of a build, and whatever else keeps a page from being a versioned section."""
    pages = _originals_first(pages)
    yield from build_problems(pages)
    originals: dict[str, Page] = {}
    for page in pages:
        original = originals.setdefault(page.uri, page)
        yield from (problem(page, *fault) for fault in _faults(page, original))


def problem(page: Page, key: str, message: str) -> Problem:
    """At a key of the page's front matter."""
    return Problem(page.file, front_matter.line_of(page.text, key), message)


def _originals_first(pages: Iterable[Page]) -> list[Page]:
    return sorted(pages, key=lambda page: (page.is_translation, page.file))


def _faults(page: Page, original: Page) -> Iterator[tuple[str, str]]:
    keys = ("section", "version")
    if not any(key in one.meta for key in keys for one in (page, original)):
        return
    id_, version = map(page.meta.get, keys)
    if id_ is None:
        yield "version", "the front matter has no `section:` ID"
    elif not section_id(page.meta):
        yield "section", f"the ID {id_!r} is not of the form P7-4.1"
    elif id_ != original.meta.get("section"):
        yield "section", f"the ID {id_} is not that of its original, {original.file}"
    if version is None:
        yield "section", "the front matter has no `version:`"
    elif not parse_version(version):
        yield "version", f"the version {version!r} is not of the form v2027.01.31 or v2027.01.31.2"
