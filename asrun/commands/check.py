"""`asrun check`: every problem of a fresh build, in one report."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from asrun import mermaid
from asrun.book import Book, Source
from asrun.commands import links
from asrun.host.fresh import Built
from asrun.model import Problem
from asrun.run.results import SavedResults
from asrun.run.store import CACHE_FOLDER, Store
from asrun.sections import accepted, identity, results, typed

_MOST_CHANGES = 10
_MOST_LINES = 24


def check(built: Built) -> int:
    book = built.book
    sections = identity.by_id(book.sources.values())
    found = {*built.warnings, *book.problems(), *identity.problems(book.sources.values())}
    found.update(_mermaid(book), _unrepeatable(book), _orphans(book, sections))
    found.update(links.problems(book.in_all_languages, built.site_dir, built.base_path))
    for id_, pages in sections.items():
        found.update(problem for page in pages for problem in typed.problems(page, sections))
        found.update(_against_accepted(book, id_, pages))
    for line in (*sorted(found), *_translations(book)):
        print(line)
    verdict = f"{len(found)} problem{'s' * (len(found) != 1)}"
    print(f"asrun check: {verdict} in {len(book.sources)} pages, {len(sections)} sections")
    return 1 if found else 0


def _against_accepted(book: Book, id_: str, pages: list[Source]) -> Iterator[Problem]:
    try:
        saved = accepted.load(book.world.root, id_)
    except accepted.Unreadable as error:
        yield error.problem
        return
    advice = f"run `asrun accept {id_}`"
    for page in pages:
        if page.original != pages[0].original:  # A duplicate, which is reported as such.
            continue
        if (old := saved.get("pages", {}).get(page.language)) is None:
            yield page.front_matter_problem("section", f"{id_} has no accepted results; {advice}")
            continue
        if (version := page.meta.get("version")) != saved["version"] and identity.parse_version(
            version
        ):
            message = f"{id_} was accepted as {saved['version']}, not {version}; {advice}"
            yield page.front_matter_problem("version", message)
        if page.is_cut_short():
            continue
        changes: dict[int | None, list[str]] = defaultdict(list)
        for step, change in results.differences(old, page):
            changes[step].append(_shortened(change))
        message = f"{id_} differs from its accepted results (- old, + new); to accept, {advice}"
        places = page.places
        for step, found in changes.items():
            place = places.prose(r"(?m)^section\s*:") if step is None else places.step(step)
            more = [f"(and {len(found) - _MOST_CHANGES} more)"] * (len(found) > _MOST_CHANGES)
            yield places.problem(place, message, "\n".join(found[:_MOST_CHANGES] + more))


def _shortened(change: str) -> str:
    """Keeps the start of the old lines and of the new."""
    lines = change.split("\n")
    if len(lines) <= _MOST_LINES:
        return change
    kept = [[line for line in lines if line[0] == sign][: _MOST_LINES // 2] for sign in "-+"]
    return "\n".join([*kept[0], *kept[1], f"({len(lines)} lines in all)"])


def _orphans(book: Book, sections: dict[str, list[Source]]) -> Iterator[Problem]:
    for id_ in set(accepted.section_ids(book.world.root)) - sections.keys():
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
                step = next(number for number, (old, new) in pairs if old != new)
                message = "this gave another result last time: seed it, or set `cache: false`"
                yield source.places.problem(source.places.step(step), message)


def _translations(book: Book) -> Iterator[str]:
    """Notices, not problems: readers are told, and editing prose needs no accept."""
    try:
        saved = accepted.load(book.world.root, accepted.TRANSLATIONS)
    except accepted.Unreadable:  # The build has reported it.
        return
    for translation, original in accepted.translations(book.sources.values()):
        if accepted.is_outdated(saved, translation, original):
            yield (
                f"{translation.file}:1: note: {original.file} has changed since this translation "
                "was accepted; update it and run `asrun accept`, or if it still holds, "
                "run `asrun accept --translations`"
            )
        elif not accepted.translation_record(saved, translation):
            yield f"{translation.file}:1: note: run `asrun accept` to start following its original"
