"""The files in tests/results/: each section's accepted results, and what was translated."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from asrun.book import Source
from asrun.model import Problem
from asrun.run.store import write_atomically

FORMAT = 1
FOLDER = "tests/results"
TRANSLATIONS = "translations"

Saved = dict[str, Any]


class Unreadable(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


def file_of(name: str) -> str:
    return f"{FOLDER}/{name}.json"


def section_ids(root: str) -> list[str]:
    return sorted({path.stem for path in Path(root, FOLDER).glob("*.json")} - {TRANSLATIONS})


def load(root: str, name: str) -> Saved:
    """What was accepted under this name; empty if nothing was."""
    file = file_of(name)
    try:
        saved = json.loads(Path(root, file).read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        message = f"not valid JSON ({error}); restore it from version control"
        raise Unreadable(Problem(file, getattr(error, "lineno", 1), message)) from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise Unreadable(Problem(file, 1, f"not in format {FORMAT}; a newer asrun may read it"))
    pages = saved.get("pages")
    if not isinstance(pages, dict) or not all(isinstance(page, dict) for page in pages.values()):
        raise Unreadable(Problem(file, 1, "it has no `pages`; restore it from version control"))
    if name != TRANSLATIONS and not isinstance(saved.get("version"), str):
        raise Unreadable(Problem(file, 1, "it has no `version`; restore it from version control"))
    return saved


def save(root: str, name: str, content: Saved) -> None:
    path = Path(root, file_of(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"format": FORMAT} | content, indent=1, ensure_ascii=False)
    write_atomically(path, text + "\n")


def translations(sources: Iterable[Source]) -> Iterator[tuple[Source, Source]]:
    """Each translation with its original."""
    sources = list(sources)
    originals = {source.original: source for source in sources if not source.is_translation}
    for source in sources:
        if source.is_translation and source.original in originals:
            yield source, originals[source.original]


def translation_record(saved: Saved, translation: Source) -> dict[str, str]:
    """A translation's record: by its file or, if that was renamed, by its text."""
    pages: dict[str, dict[str, str]] = saved.get("pages", {})
    same_text = (page for page in pages.values() if page.get("text") == translation.text_hash)
    return pages.get(translation.file) or next(same_text, {})


def is_outdated(saved: Saved, translation: Source, original: Source) -> bool:
    record = translation_record(saved, translation)
    return record.get("original", original.text_hash) != original.text_hash
