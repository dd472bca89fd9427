"""Which text of its original each translation was made from, and whether that is still so."""

from collections.abc import Iterable, Sequence

from asrun.model import Page, Rendered, digest
from asrun.versions.accepted import Saved


def text_hash(page: Page, without: Iterable[Sequence[int]] = ()) -> str:
    """Of what a translator translates: not the version, line endings or fences that are shared."""
    left_out = {line for first, last in without for line in range(first, last + 1)}
    start = page.text.count("\n", 0, len(page.text) - len(page.body)) + 1
    lines = [line for n, line in enumerate(page.body.split("\n"), start) if n not in left_out]
    return digest(str(page.meta.get("title", "")), *" ".join(lines).split())[:16]


def as_it_stands(translation: Rendered) -> dict[str, str]:
    original = translation.page.original
    assert original
    hashes = text_hash(translation.page), text_hash(original, translation.shared_lines)
    return dict(zip(("text", "original"), hashes, strict=True))


def as_accepted(saved: Saved, translation: Page) -> dict[str, str]:
    """Found by its file or, if that was renamed, by its text."""
    pages: dict[str, dict[str, str]] = saved.get("pages", {})
    if by_file := pages.get(translation.file):
        return by_file
    text = text_hash(translation)
    return next((page for page in pages.values() if page.get("text") == text), {})


def is_outdated(saved: Saved, rendered: Rendered) -> bool:
    accepted = rendered.page.original and as_accepted(saved, rendered.page).get("original")
    return bool(accepted) and accepted != as_it_stands(rendered)["original"]
