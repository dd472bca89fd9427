"""`asrun check`: every problem of a fresh build, in one report."""

import re
from collections.abc import Iterator
from pathlib import Path

from asrun import mermaid
from asrun.book import Book, Source
from asrun.commands import links, report
from asrun.host.fresh import Built
from asrun.markup.locate import Place
from asrun.model import Problem, Result
from asrun.run.results import SavedResults
from asrun.run.store import CACHE_FOLDER, Store
from asrun.sections import accepted, identity, numbers, results, typed
from asrun.sections.accepted import Saved

_UPGRADE = (
    "note: some results were accepted in format 1, which sees less; `asrun accept` upgrades them"
)


def check(built: Built) -> int:
    book, sections = built.book, identity.by_id(built.pages)
    general = (*built.warnings, *book.problems(), *identity.problems(built.pages), *_mermaid(book))
    found = {*report.first_few_by_file(general), *_unrepeatable(book), *_orphans(built)}
    found.update(links.problems(book.in_all_languages, built.site_dir, built.base_path))
    has_format_1 = False
    for id_, pages in sections.items():
        try:
            saved = accepted.load(built.root, id_)
            found.update(_against_accepted(id_, pages, saved))
        except accepted.Unreadable as error:
            found.add(error.problem)
            saved = {}
        originals = [p for p in (*pages, *built.unbuilt_of(id_, pages)) if not p.is_translation]
        for page in pages:
            old = saved.get("pages", {}).get(page.language, {})
            found.update(_typed(page, originals, old))
            has_format_1 |= results.is_format_1(old)
    for line in (*sorted(found), *_translations(built), *[_UPGRADE] * has_format_1):
        print(line)
    verdict = f"{len(found)} problem{'s' * (len(found) != 1)}"
    print(f"asrun check: {verdict} in {len(built.pages)} pages, {len(sections)} sections")
    return 1 if found else 0


def _against_accepted(id_: str, pages: list[Source], saved: Saved) -> Iterator[Problem]:
    advice = f"run `asrun accept {id_}`"
    for page in pages:
        if page.original != pages[0].original:  # A duplicate, which is reported as such.
            continue
        if (old := saved.get("pages", {}).get(page.language)) is None:
            yield identity.problem(page, "section", f"{id_} has no accepted results; {advice}")
            continue
        version = page.meta.get("version")
        if version != saved["version"] and identity.parse_version(version):
            message = f"{id_} was accepted as {saved['version']}, not {version}; {advice}"
            yield identity.problem(page, "version", message)
        if not page.is_cut_short():
            message = f"{id_} differs from its accepted results (- old, + new); to accept, {advice}"
            yield from _changes(page, old, message)


def _changes(page: Source, old: results.Results, message: str) -> Iterator[Problem]:
    changes = list(results.changes(old, results.run_of(page)))
    for step, details in report.changes_by_step(changes).items():
        if step is None:
            yield identity.problem(page, "section", message)._replace(details=details)
        else:
            yield page.places.problem(page.places.step(step), message, details)


def _typed(page: Source, originals: list[Source], old: results.Results) -> list[Problem]:
    declared = {value for source in (page, *originals) for value in typed.constants(source.meta)}
    run = results.readable_text(results.record(results.run_of(page)))
    shown = numbers.Shown([*run, *results.readable_text(old)])
    found = typed.find(page.plan.prose, _texts(page), declared, shown)
    bad = [Problem(page.file, *fault) for fault in typed.bad_constants(page.text, page.meta)]
    return bad + report.first_few(
        found, lambda at: page.places.problem(Place(at.file, at.line), at.message), "typed numbers"
    )


def _texts(page: Source) -> dict[str, str]:
    """The page's own, then those of the files that it includes."""
    names = [question.removeprefix("file:") for question in page.included]
    paths = {name: Path(page.world.path(name)) for name in names}
    included = {name: p.read_text("utf-8", "replace") for name, p in paths.items() if p.is_file()}
    return {page.file: page.text} | included


def _orphans(built: Built) -> Iterator[Problem]:
    ids = {identity.section_id(page.meta) for page in (*built.pages, *built.unbuilt)}
    for id_ in set(accepted.section_ids(built.root)) - ids:
        message = (
            f"no page has the ID {id_}; give it back, or delete this file if the section is gone"
        )
        yield Problem(accepted.file_of(id_), 1, message)


def _mermaid(book: Book) -> Iterator[Problem]:
    diagrams = [
        (source, *diagram)
        for source in book.sources.values()
        for diagram in (source.rendering.diagrams if source.rendering else ())
    ]
    errors = mermaid.syntax_errors(text for _, text, _ in diagrams)
    for source, text, step in diagrams:
        if text in errors:
            places, line = source.places, re.search(r"on line (\d+)", errors[text])
            place = (
                places.code(text, int(line[1]) if line else 1)
                if step is None
                else places.step(step)
            )
            yield places.problem(place, "Mermaid cannot parse this diagram", errors[text])


def _unrepeatable(book: Book) -> Iterator[Problem]:
    """Pages outside sections for which a build would reuse what a new run does not give."""
    folder = Path(book.world.root, CACHE_FOLDER)
    if not folder.is_dir():
        return
    saved = SavedResults(book.world, Store(folder))
    for source in book.sources.values():
        if source.job and not source.problems and not identity.section_id(source.meta):
            earlier = saved.find(source.job)
            if not isinstance(earlier, str) and earlier.digest != source.result.digest:
                pairs = enumerate(zip(earlier.outputs, source.result.outputs, strict=True))
                step = next(
                    n for n, (old, new) in pairs if Result([old]).digest != Result([new]).digest
                )
                message = "this gave another result last time: seed it, or set `cache: false`"
                yield source.places.problem(source.places.step(step), message)


def _translations(built: Built) -> Iterator[str]:
    """Notices, not problems: readers are told, and editing prose needs no accept."""
    try:
        saved = accepted.load(built.root, accepted.TRANSLATIONS)
    except accepted.Unreadable:  # The build has reported it.
        return
    for translation, original in accepted.translations(built.pages):
        if accepted.is_outdated(saved, translation, original):
            yield (
                f"{translation.file}:1: note: {original.file} has changed since this translation "
                "was accepted; update it and run `asrun accept`, or if it still holds, "
                "run `asrun accept --translations`"
            )
        elif not accepted.translation_record(saved, translation):
            yield f"{translation.file}:1: note: run `asrun accept` to start following its original"
