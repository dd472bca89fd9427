"""The files that code made and that a page's readers get, which are results as much as its text."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path
from urllib.parse import unquote

from asrun import file_record
from asrun.book import Source
from asrun.model import Part


def parts(
    source: Source, assets: Collection[str], made: Collection[str], figures: Mapping[str, list[str]]
) -> list[Part]:
    """`assets` are the site's files other than pages, and `made` what any page wrote."""
    reads, content = source.result.reads, unquote(source.content)
    # A program may have found its output up to date, so then every linked file counts.
    candidates = assets if reads.unseen else [name for name in made if name in assets]
    linked = [name for name in candidates if _links_to(content, name.rpartition("/")[2])]
    included = [name for name in made if f"file:{name}" in source.included]
    names = sorted({*linked, *included, *(name for name in reads.written if name in assets)})
    paths = {name: Path(source.world.path(name)) for name in names}
    return [
        {"kind": "file", "name": name, "record": record(path.read_bytes(), figures)}
        for name, path in paths.items()
        if path.is_file()
    ]


def record(content: bytes, figures: Mapping[str, list[str]]) -> list[str]:
    return figures.get(hashlib.sha256(content).hexdigest()) or file_record.record(content)


def _links_to(html: str, name: str) -> bool:
    return any(before + name + after in html for before in "/\"'" for after in "\"'#?")
