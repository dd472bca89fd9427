"""`asrun accept`: records results, and raises the version of each section whose results changed."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from asrun.book import Source
from asrun.commands import report
from asrun.host.fresh import Built
from asrun.model import Problem
from asrun.sections import accepted, front_matter, identity, results
from asrun.sections.accepted import Saved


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
    originals = {page.original for pages in chosen.values() for page in pages}
    files = {page.file for page in built.pages if page.original in originals or not wanted}
    problems = (*built.book.problems(), *identity.problems(built.pages))
    try:
        if refused := [problem for problem in problems if problem.file in files]:
            raise _Refused(*refused)
        updates = [_update(built, id_, pages, today) for id_, pages in chosen.items()]
        translated = accepted.load(built.root, accepted.TRANSLATIONS)
    except (_Refused, accepted.Unreadable) as error:
        print(error, "asrun accept: nothing was accepted", sep="\n")
        return 1
    lines = [line for update in updates for line in _write(built.root, update)]
    lines += _accept_translations(built, files, translated, translations_hold)
    print("\n".join(lines) or "asrun accept: nothing has changed")
    return 0


def _update(built: Built, id_: str, pages: list[Source], today: date) -> _Update:
    saved = accepted.load(built.root, id_)
    old, old_version = saved.get("pages", {}), saved.get("version")
    runs = {page.language: results.run_of(page) for page in pages}
    unbuilt = {page.language: page.file for page in built.unbuilt_of(id_, pages)}
    versions = [*filter(None, [old_version]), *(page.meta["version"] for page in pages)]
    version = max(versions, key=lambda version: identity.parse_version(version) or (date.min, 0))
    # A page that is ahead of the record was raised by hand, or by an accept that was interrupted.
    if version == old_version and built.languages.has_changed(old, runs, unbuilt):
        version = identity.next_version(version, today)
    records = {language: results.record(run) for language, run in runs.items()}
    records |= built.languages.kept(old, runs, unbuilt)
    # In the order that they had, whichever languages were built.
    records = {language: records[language] for language in (*old, *records) if language in records}
    behind = [page for page in pages if page.meta["version"] != version]
    texts = dict(_with_version(built.root, page, version) for page in behind)
    new = {"section": id_, "version": version, "pages": records}
    return _Update(id_, saved, new, texts, list(unbuilt.values()))


def _with_version(root: str, page: Source, version: str) -> tuple[Path, str]:
    path = Path(root, page.file)
    text = path.read_bytes().decode() if path.is_file() else ""
    if changed := front_matter.with_version(text, page.meta["version"], version):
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
    pages = [*built.pages, *built.unbuilt]
    records = {
        page.file: record
        for page in pages
        if page.is_translation and (record := accepted.translation_record(saved, page))
    }
    lines = []
    for translation, original in accepted.translations(pages):
        record = records.get(translation.file, {})
        current = {"text": translation.text_hash, "original": original.text_hash}
        is_updated = all_hold or record.get("text") != translation.text_hash
        if translation.file in files and is_updated and record != current:
            records[translation.file] = current
            lines.append(f"{translation.file}: up to date with {original.file}")
    if records != saved.get("pages", {}):
        accepted.save(built.root, accepted.TRANSLATIONS, {"pages": dict(sorted(records.items()))})
    return lines
