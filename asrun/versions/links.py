"""Finds broken internal links in the built pages, printed and raw HTML ones included."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from asrun.model import Problem, Rendered
from asrun.versions import report


class _Links(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.anchors = {"", "top"}
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and (name == "id" or (tag, name) == ("a", "name")):
                self.anchors.add(value)
            elif value and (name == "src" or (tag, name) == ("a", "href")):
                self.links.append(value)


def problems(
    written: Iterable[tuple[Rendered, str]], site_dir: str, base_path: str
) -> Iterator[Problem]:
    """`base_path` is the path of the site's address, such as /book/."""

    @cache
    def anchors(file: Path) -> set[str]:
        return _Links(file.read_text("utf-8")).anchors

    def broken(html: str, own: str) -> Iterator[tuple[str, str]]:
        """What to look for in the page's text, and what to say."""
        for link in dict.fromkeys(_Links(html).links):
            scheme, host, path, _, anchor = map(unquote, urlsplit(link))
            if scheme or host or (path.startswith("/") and not path.startswith(base_path)):
                continue
            folder = site_dir if path.startswith("/") else os.path.dirname(own)
            target = Path(os.path.normpath(os.path.join(folder, path.removeprefix(base_path))))
            target = target if path else Path(own)
            target = target / "index.html" if target.is_dir() else target
            about = f"broken link {unquote(link)}"
            if not (target.is_file() and target.is_relative_to(site_dir)):
                yield path or link, f"{about}: no such page or file"
            elif target.suffix == ".html" and anchor not in anchors(target):
                yield f"#{anchor}", f"{about}: the page has no anchor #{anchor}"

    for rendered, path in written:
        yield from report.first_few(
            list(broken(rendered.html, path)), partial(_problem, rendered), "broken links"
        )


def _problem(rendered: Rendered, broken: tuple[str, str]) -> Problem:
    text, message = broken
    return rendered.page.problem(rendered.page.find(text), message)
