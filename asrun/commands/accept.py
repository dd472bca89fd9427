"""`asrun accept`: records results, and raises the version of each section whose results changed."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from asrun.book import Book, Source
from asrun.run.store import write_atomically
from asrun.sections import accepted, identity, results
from asrun.sections.accepted import Saved


class UnknownSection(Exception):
    pass


def accept(book: Book, wanted: Sequence[str], translations_hold: bool, today: date) -> int:
    root, sources = book.world.root, list(book.sources.values())
    sections = identity.by_id(sources)
    for id_ in set(wanted) - sections.keys():
        raise UnknownSection(f"no section has the ID {id_}; there are: {', '.join(sections)}")
    chosen = {id_: pages for id_, pages in sections.items() if id_ in wanted or not wanted}
    pages = [page for pages in chosen.values() for page in pages] if wanted else sources
    files = {page.file for page in pages}
    problems = {p for p in (*book.problems(), *identity.problems(sources)) if p.file in files}
    try:
        saved = {name: accepted.load(root, name) for name in (*chosen, accepted.TRANSLATIONS)}
    except accepted.Unreadable as error:
        problems.add(error.problem)
    if problems:
        print(*sorted(problems), "asrun accept: nothing was accepted", sep="\n")
        return 1
    lines = [_accept_section(root, id_, pages, saved[id_], today) for id_, pages in chosen.items()]
    lines += _accept_translations(
        root, sources, files, saved[accepted.TRANSLATIONS], translations_hold
    )
    print("\n".join(filter(None, lines)) or "asrun accept: nothing has changed")
    return 0


def _accept_section(root: str, id_: str, pages: list[Source], saved: Saved, today: date) -> str:
    new = {page.language: results.of_page(page) for page in pages}
    old, old_version = saved.get("pages", {}), saved.get("version")
    # A new or removed translation changes nothing that a reader was promised.
    changed = any(old[language] != new[language] for language in old.keys() & new.keys())
    versions = [*filter(None, [old_version]), *(page.meta["version"] for page in pages)]
    version = max(versions, key=lambda version: identity.parse_version(version) or (date.min, 0))
    # A page that is ahead of the record was raised by hand, or by an accept that was interrupted.
    if changed and version == old_version:
        version = identity.next_version(version, today)
    behind = [page for page in pages if page.meta["version"] != version]
    # The pages go first: until the record follows, `asrun check` fails and accept can go on.
    for page in behind:
        path = Path(root, page.file).resolve()
        write_atomically(path, identity.with_version(path.read_bytes().decode(), version))
    if (new, version) == (old, old_version):
        return f"{id_}: back to {version}" if behind else ""
    accepted.save(root, id_, {"section": id_, "version": version, "pages": new})
    return (
        f"{id_}: {old_version} -> {version}"
        if saved and version != old_version
        else f"{id_}: recorded as {version}"
    )


def _accept_translations(
    root: str, sources: list[Source], files: set[str], saved: Saved, all_hold: bool
) -> list[str]:
    """A translation counts as up to date once it has itself been edited, or is said to hold."""
    records, lines = {}, []
    for translation, original in accepted.translations(sources):
        record = accepted.translation_record(saved, translation)
        current = {"text": translation.text_hash, "original": original.text_hash}
        is_updated = all_hold or record.get("text") != translation.text_hash
        if translation.file in files and is_updated and record != current:
            record = current
            lines.append(f"{translation.file}: up to date with {original.file}")
        if record:
            records[translation.file] = record
    if records != saved.get("pages", {}):
        accepted.save(root, accepted.TRANSLATIONS, {"pages": dict(sorted(records.items()))})
    return lines
