"""`asrun accept`: records results, and raises the version of each section whose results changed."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from asrun.model import Page, Problem
from asrun.versions import (
    accepted,
    front_matter,
    identity,
    record,
    report,
    translations,
    typed_outputs,
)
from asrun.versions.accepted import Saved
from asrun.versions.built import Built


class UnknownSection(Exception):
    pass


class _Update(NamedTuple):
    """What accepting a section will write."""

    id: str
    old: Saved
    new: Saved
    texts: dict[Path, str]  # Of the pages whose version changes.
    unbuilt: list[str]


class _Refused(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, report.first_few_by_file(problems))))


def accept(built: Built, wanted: Sequence[str], translations_hold: bool, today: date) -> int:
    sections = identity.by_id(built.pages)
    for id_ in set(wanted) - sections.keys():
        raise UnknownSection(f"no section has the ID {id_}; this build has: {', '.join(sections)}")
    chosen = {id_: pages for id_, pages in sections.items() if id_ in wanted or not wanted}
    # By original, since a translation whose front matter is broken has no ID.
    originals = {page.uri for pages in chosen.values() for page in pages}
    files = {page.file for page in built.pages if page.uri in originals or not wanted}
    problems = (*built.problems, *identity.problems(built.pages))
    try:
        if refused := [problem for problem in problems if problem.file in files]:
            raise _Refused(*refused)
        updates = [_update(built, id_, pages, today) for id_, pages in chosen.items()]
        translated = accepted.load(built.root, accepted.TRANSLATIONS)
    except (_Refused, accepted.Unreadable) as error:
        print(built.worded(error), "asrun accept: nothing was accepted", sep="\n")
        return 1
    lines = [line for update in updates for line in _write(built.root, update)]
    lines += typed_outputs.rewrite(built, map(built.rendered.__getitem__, sorted(files)))
    lines += _accept_translations(built, files, translated, translations_hold)
    print("\n".join(lines) or "asrun accept: nothing has changed")
    return 0


def _update(built: Built, id_: str, pages: list[Page], today: date) -> _Update:
    saved = accepted.load(built.root, id_)
    old, old_version = saved.get("pages", {}), saved.get("version")
    shown = {page.language: built.rendered[page.file].shown for page in pages}
    unbuilt = {page.language: page.file for page in built.unbuilt_of(id_, pages)}
    versions = [*filter(None, [old_version]), *(page.meta["version"] for page in pages)]
    version = max(versions, key=lambda version: identity.parse_version(version) or (date.min, 0))
    # A page that is ahead of the record was raised by hand, or by an accept that was interrupted.
    if version == old_version and built.languages.has_changed(old, shown, unbuilt):
        version = identity.next_version(version, today)
    records = {language: record.of(now) for language, now in shown.items()}
    records |= built.languages.kept(old, shown, unbuilt)
    # In the order that they had, whichever languages were built.
    records = {language: records[language] for language in (*old, *records) if language in records}
    behind = [page for page in pages if page.meta["version"] != version]
    texts = dict(_with_version(built, page, version) for page in behind)
    new = {"section": id_, "version": version, "pages": records}
    return _Update(id_, saved, new, texts, list(unbuilt.values()))


def _with_version(built: Built, page: Page, version: str) -> tuple[Path, str]:
    path = Path(built.path_of(page.file))
    text = path.read_bytes().decode() if path.is_file() else ""
    if page.origins:  # A notebook, whose front matter is in JSON or in comments.
        pattern = rf"""(\bversion: *\\?["']?){re.escape(page.meta["version"])}(?![.\d])"""
        edited, count = re.subn(pattern, rf"\g<1>{version}", text)
        if count == 1:
            return path, edited
    elif changed := front_matter.with_version(
        text, page.meta["version"], version, built.split_front_matter
    ):
        return path, changed
    message = (
        f"cannot set the version to {version}: it is inherited, generated or shared with another "
        "key; give this page a plain `version:` of its own"
    )
    raise _Refused(Problem(page.file, front_matter.line_of(page.text, "version"), message))


def _write(root: str, update: _Update) -> Iterator[str]:
    id_, old, new, texts, unbuilt = update
    # The pages go first: until the record follows, `asrun check` fails and accept can go on.
    for path, text in texts.items():
        accepted.rewrite(path, text)
    if not new.items() <= old.items():
        accepted.save(root, id_, new)
    version = new["version"]
    if old and old["version"] != version:
        yield f"{id_}: {old['version']} -> {version}"
        yield from (f"{file}: not built; accept it too before you publish it" for file in unbuilt)
    elif old.get("pages") != new["pages"]:
        yield f"{id_}: recorded as {version}"
    elif texts:
        yield f"{id_}: set to {version}, as accepted"


def _accept_translations(built: Built, files: set[str], saved: Saved, all_hold: bool) -> list[str]:
    """A translation counts as up to date once it has itself been edited, or is said to hold."""
    pages = [page for page in (*built.pages, *built.unbuilt) if page.is_translation]
    records = {p.file: found for p in pages if (found := translations.as_accepted(saved, p))}
    lines = []
    for file, rendered in built.rendered.items():
        if file in files and (original := rendered.page.original):
            old, new = records.get(file, {}), translations.as_it_stands(rendered)
            if old != new and (all_hold or old.get("text") != new["text"]):
                records[file] = new
                lines.append(f"{file}: up to date with {original.file}")
    if records != saved.get("pages", {}):
        accepted.save(built.root, accepted.TRANSLATIONS, {"pages": dict(sorted(records.items()))})
    return lines
