"""Finds broken internal links in the built pages, printed and raw HTML ones included."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from asrun.book import Source
from asrun.commands import report
from asrun.model import Problem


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


def problems(sources: Iterable[Source], site_dir: str, base_path: str) -> Iterator[Problem]:
    """`base_path` is the path of the site's address, such as /book/."""

    @cache
    def anchors(file: Path) -> set[str]:
        return _Links(file.read_text("utf-8")).anchors

    def broken(source: Source) -> Iterator[tuple[str, str]]:
        """What to look for in the page's text, and what to say."""
        for link in dict.fromkeys(_Links(source.content).links):
            scheme, host, path, _, anchor = map(unquote, urlsplit(link))
            if scheme or host or (path.startswith("/") and not path.startswith(base_path)):
                continue
            folder = site_dir if path.startswith("/") else os.path.dirname(source.written_to)
            target = Path(os.path.normpath(os.path.join(folder, path.removeprefix(base_path))))
            target = target if path else Path(source.written_to)
            target = target / "index.html" if target.is_dir() else target
            about = f"broken link {unquote(link)}"
            if not (target.is_file() and target.is_relative_to(site_dir)):
                yield path or link, f"{about}: no such page or file"
            elif target.suffix == ".html" and anchor not in anchors(target):
                yield f"#{anchor}", f"{about}: the page has no anchor #{anchor}"

    for source in sources:
        yield from report.first_few(list(broken(source)), partial(_problem, source), "broken links")


def _problem(source: Source, broken: tuple[str, str]) -> Problem:
    text, message = broken
    return source.problem_at(re.escape(text), message)
