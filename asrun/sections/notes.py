"""What asrun adds to a section for its readers: its ID and version, and where results came from."""

import json
import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from asrun.book import Source
from asrun.markup import shown
from asrun.run.store import Store
from asrun.run.world import World

_HASH = re.compile(r"[0-9a-f]{64}")
_HASH_SHOWN = 12
# Not the project's own, or hidden: the hash of a .env file would let a reader test guesses.
_PRIVATE = re.compile(r"^[$/]|^\w:|(?:^|/)\.|\.egg-info/")


def under_title(content: str, note: str) -> str:
    before, title_end, after = content.partition("</h1>")
    return f"{before}{title_end}\n{note}{after}" if title_end else f"{note}\n{content}"


def heading(source: Source, href: str, words: Mapping[str, str]) -> str:
    id_, version = _identity(source)
    link = f'<a href="{href}">{words["section"]} <bdi>{id_}</bdi></a>'
    return f'<p class="asrun-section">{link} · {words["version"]} <bdi>{version}</bdi></p>'


def outdated(words: Mapping[str, str]) -> str:
    return f'<p class="asrun-outdated" role="note">{words["outdated"]}</p>'


def provenance(source: Source, versions: Mapping[str, str], words: Mapping[str, str]) -> str:
    read = source.included | source.result.reads.answers
    files = sorted(
        (name, answer[:_HASH_SHOWN])
        for question, answer in read.items()
        if question.startswith("file:") and _HASH.fullmatch(answer)
        if not _PRIVATE.search(name := question.removeprefix("file:"))
    )
    packages = sorted({versions[name] for name in source.result.reads.packages if name in versions})
    software = ", ".join([f"Python {platform.python_version()}", *packages])
    listed = "".join(
        f"<li><code>{escape(name)}</code> <code>{hash_}</code></li>" for name, hash_ in files
    )
    id_, version = _identity(source)
    entries = {
        "section": f"<bdi>{id_}</bdi>",
        "version": f"<bdi>{version}</bdi>",
        "files": listed and f'<ul dir="ltr">{listed}</ul>',
        "software": f"<bdi>{escape(software)}</bdi>",
    }
    body = "".join(f"<dt>{words[key]}</dt><dd>{text}</dd>" for key, text in entries.items() if text)
    summary = f"<summary>{words['provenance']}</summary>"
    attributes = 'class="asrun-provenance info" data-search-exclude="true"'
    return f"<details {attributes}>{summary}<dl>{body}</dl></details>"


def package_versions(world: World, store: Store) -> dict[str, str]:
    """ "numpy 2.4.6" by the name under which it is imported. Saved, since finding them is slow."""
    slot = f"packages:{world.answer('python:')}"
    versions: dict[str, str] | None = store.get(slot)
    if versions is None:
        from importlib.metadata import packages_distributions, version

        versions = {
            name: ", ".join(f"{dist} {version(dist)}" for dist in sorted(set(dists)))
            for name, dists in packages_distributions().items()
        }
        store.put(slot, versions)
    return versions


def index(sections: Iterable[tuple[Source, str, str]], words: Mapping[str, str]) -> str:
    """The table of all sections, from each one's source, title (as HTML) and address."""
    rows: list[Sequence[str]] = []
    for source, title, href in sections:
        id_, version = _identity(source)
        rows.append([f'<a id="{id_}" href="{href}">{id_}</a>', title, version])
    return shown.table([words["section"], words["title"], words["version"]], rows)


def redirect(id_: str, href: str, language: str) -> str:
    """A page at a section's lasting address, which leads on to wherever its file now is."""
    return (
        f'<!doctype html><html lang="{escape(language)}"><meta charset="utf-8"><title>{id_}</title>'
        f'<meta name="robots" content="noindex">'
        f"<script>location.replace({json.dumps(href)} + location.hash)</script>"
        f'<meta http-equiv="refresh" content="0; url={href}"><a href="{href}">{id_}</a></html>\n'
    )


def _identity(source: Source) -> tuple[str, str]:
    return escape(str(source.meta["section"])), escape(str(source.meta.get("version", "")))
