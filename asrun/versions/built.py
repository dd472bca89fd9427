"""A fresh build, as `asrun check` and `asrun accept` are given it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from asrun.model import Page, Problem, Rendered
from asrun.versions.identity import section_id
from asrun.versions.languages import Languages


@dataclass(frozen=True)
class Built:
    root: str
    site_dir: str
    base_path: str  # Of the site's address, such as /book/.
    languages: Languages
    rendered: dict[str, Rendered]  # By file.
    written: Sequence[tuple[Rendered, str]]  # Each page in each language, with its path.
    unbuilt: Sequence[Page]  # Drafts, excluded pages, and languages left out of this build.
    problems: Sequence[Problem]
    warnings: Sequence[Problem]  # From the site generator and its other plugins.
    worded: Callable[[object], str]  # A problem, as the author is to read it.
    path_of: Callable[[str], str]
    split_front_matter: Callable[[str], tuple[str, dict[str, Any]]]

    @property
    def pages(self) -> list[Page]:
        return [rendered.page for rendered in self.rendered.values()]

    def unbuilt_of(self, id_: str, pages: list[Page]) -> list[Page]:
        """The rest of a section. One with no ID may inherit it, or have broken front matter."""
        return [
            page
            for page in self.unbuilt
            if section_id(page.meta) == id_
            or (page.uri == pages[0].uri and not section_id(page.meta))
        ]
