"""The files in tests/results/: each section's accepted results, and what was translated."""

import json
from pathlib import Path
from typing import Any

from asrun.execute.store import write_atomically
from asrun.model import Problem

FORMAT = 2
FOLDER = "tests/results"
TRANSLATIONS = "translations"
_TRANSLATIONS_FORMAT = 1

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
    if not isinstance(saved, dict) or saved.get("format") not in range(1, _format_of(name) + 1):
        raise Unreadable(Problem(file, 1, "not in a known format; a newer asrun may read it"))
    pages = saved.get("pages")
    if not isinstance(pages, dict) or not all(isinstance(page, dict) for page in pages.values()):
        raise Unreadable(Problem(file, 1, "it has no `pages`; restore it from version control"))
    if name == TRANSLATIONS:
        return saved
    if not isinstance(saved.get("version"), str):
        raise Unreadable(Problem(file, 1, "it has no `version`; restore it from version control"))
    if saved["format"] == 1:  # Languages are upgraded as they are built, so each says it.
        saved["pages"] = {language: {"format": 1} | page for language, page in pages.items()}
    return saved


def save(root: str, name: str, content: Saved) -> None:
    path = Path(root, file_of(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"format": _format_of(name)} | content, indent=1, ensure_ascii=False)
    rewrite(path, text + "\n")


def rewrite(path: Path, text: str) -> None:
    """Keeps the file's mode and links."""
    if path.exists() and path.stat().st_nlink > 1:  # Replacing it would part it from its twins.
        path.write_bytes(text.encode())
    else:
        write_atomically(path.resolve(), text)


def _format_of(name: str) -> int:
    return _TRANSLATIONS_FORMAT if name == TRANSLATIONS else FORMAT
