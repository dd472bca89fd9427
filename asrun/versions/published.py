"""The files that code made and that a page's readers get, which are results as much as its text."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from asrun.display import file_record
from asrun.display.outputs import File
from asrun.model import Rendered


def files(
    rendered: Rendered,
    assets: Collection[str],
    made: Collection[str],
    figures: Mapping[str, list[str]],
    path_of: Callable[[str], str],
) -> Iterator[File]:
    """`assets` are the site's files other than pages, and `made` what any page wrote."""
    reads, html = rendered.reads, unquote(rendered.html)
    # A program may have found its output up to date, so then every linked file counts.
    candidates = assets if reads.unseen else [name for name in made if name in assets]
    linked = [name for name in candidates if _links_to(html, name.rpartition("/")[2])]
    included = [file.name for file in rendered.included if file.name in made]
    for name in sorted({*linked, *included, *(name for name in reads.written if name in assets)}):
        if (path := Path(path_of(name))).is_file():
            content = path.read_bytes()
            artists = figures.get(hashlib.sha256(content).hexdigest())
            yield File(name, artists or file_record.record(content))


def _links_to(html: str, name: str) -> bool:
    return any(before + name + after in html for before in "/\"'" for after in "\"'#?")
