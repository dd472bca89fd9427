"""`asrun check`: every problem of a fresh build, in one report."""

import re
from collections.abc import Iterator
from pathlib import Path

from asrun import mermaid
from asrun.model import Page, Place, Problem, Rendered
from asrun.versions import (
    accepted,
    front_matter,
    identity,
    links,
    numbers,
    record,
    report,
    translations,
    typed,
    typed_outputs,
)
from asrun.versions.accepted import Saved
from asrun.versions.built import Built

_UPGRADE = (
    "note: some results were accepted in format 1, which sees less; `asrun accept` upgrades them"
)


def check(built: Built) -> int:
    sections = identity.by_id(built.pages)
    general = (*built.warnings, *built.problems, *identity.problems(built.pages), *_mermaid(built))
    found = {*report.first_few_by_file(general), *_orphans(built)}
    found.update(links.problems(built.written, built.site_dir, built.base_path))
    found.update(
        p for rendered in built.rendered.values() for p in typed_outputs.problems(rendered)
    )
    has_format_1 = False
    for id_, pages in sections.items():
        try:
            saved = accepted.load(built.root, id_)
            found.update(_against_accepted(built, id_, pages, saved))
        except accepted.Unreadable as error:
            found.add(error.problem)
            saved = {}
        originals = [p for p in (*pages, *built.unbuilt_of(id_, pages)) if not p.is_translation]
        for page in pages:
            old = saved.get("pages", {}).get(page.language, {})
            found.update(_typed(built, built.rendered[page.file], originals, old))
            has_format_1 |= record.is_format_1(old)
    for line in (*sorted(found), *_translations(built), *[_UPGRADE] * has_format_1):
        print(built.worded(line))
    verdict = f"{len(found)} problem{'s' * (len(found) != 1)}"
    print(f"asrun check: {verdict} in {len(built.pages)} pages, {len(sections)} sections")
    return 1 if found else 0


def _against_accepted(built: Built, id_: str, pages: list[Page], saved: Saved) -> Iterator[Problem]:
    advice = f"run `asrun accept {id_}`"
    for page in pages:
        if page.uri != pages[0].uri:  # A duplicate, which is reported as such.
            continue
        if (old := saved.get("pages", {}).get(page.language)) is None:
            yield identity.problem(page, "section", f"{id_} has no accepted results; {advice}")
            continue
        version = page.meta.get("version")
        if version != saved["version"] and identity.parse_version(version):
            message = f"{id_} was accepted as {saved['version']}, not {version}; {advice}"
            yield identity.problem(page, "version", message)
        if (rendered := built.rendered[page.file]).is_whole:
            message = f"{id_} differs from its accepted results (- old, + new); to accept, {advice}"
            changes = report.changes_by_place(list(record.changes(old, rendered.shown)))
            section = Place(page.file, front_matter.line_of(page.text, "section"))
            yield from (
                page.problem(at or section, message, lines) for at, lines in changes.items()
            )


def _typed(
    built: Built, rendered: Rendered, originals: list[Page], old: record.Record
) -> list[Problem]:
    page = rendered.page
    declared = {value for one in (page, *originals) for value in typed.constants(one.meta)}
    shown = numbers.Shown(
        [*record.readable_text(record.of(rendered.shown)), *record.readable_text(old)]
    )
    paths = {file.name: Path(built.path_of(file.name)) for file in rendered.included}
    included = {name: p.read_text("utf-8", "replace") for name, p in paths.items() if p.is_file()}
    found = typed.find(rendered.prose, {page.file: page.text} | included, declared, shown)
    bad = [Problem(page.file, *fault) for fault in typed.bad_constants(page.text, page.meta)]

    def located(at: typed.Typed) -> Problem:
        via = page.find(at.file.rpartition("/")[2]).line
        return page.problem(Place(at.file, at.line, via), at.message)

    return bad + report.first_few(found, located, "typed numbers")


def _orphans(built: Built) -> Iterator[Problem]:
    ids = {identity.section_id(page.meta) for page in (*built.pages, *built.unbuilt)}
    for id_ in set(accepted.section_ids(built.root)) - ids:
        message = (
            f"no page has the ID {id_}; give it back, or delete this file if the section is gone"
        )
        yield Problem(accepted.file_of(id_), 1, message)


def _mermaid(built: Built) -> Iterator[Problem]:
    diagrams = [(r.page, *diagram) for r in built.rendered.values() for diagram in r.diagrams]
    errors = mermaid.syntax_errors(text for _, text, _ in diagrams)
    for page, text, position in diagrams:
        if error := errors.get(text):
            line = re.search(r"on line (\d+)", error)
            place = position.of_line(min(int(line[1]), text.count("\n") + 1) if line else 1)
            yield page.problem(place, "Mermaid cannot parse this diagram", error)


def _translations(built: Built) -> Iterator[str]:
    """Notices, not problems: readers are told, and editing prose needs no accept."""
    try:
        saved = accepted.load(built.root, accepted.TRANSLATIONS)
    except accepted.Unreadable:  # The build has reported it.
        return
    for file, rendered in built.rendered.items():
        if not (original := rendered.page.original):
            continue
        if translations.is_outdated(saved, rendered):
            yield (
                f"{file}:1: note: {original.file} has changed since this translation was accepted; "
                "update it and run `asrun accept`, or if it still holds, "
                "run `asrun accept --translations`"
            )
        elif not translations.as_accepted(saved, rendered.page):
            yield f"{file}:1: note: run `asrun accept` to start following its original"
