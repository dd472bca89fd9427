"""What asrun adds to a section for its readers: its ID and version, and where results came from."""

import json
import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from asrun.display import html
from asrun.execute.dependencies import File, Python
from asrun.execute.store import Store
from asrun.execute.world import World
from asrun.model import Page, Rendered
from asrun.phrases import load

_PHRASES = Path(__file__).with_name("phrases")
_HASH = re.compile(r"[0-9a-f]{64}")
_HASH_SHOWN = 12
# Not the project's own, or hidden: the hash of a .env file would let a reader test guesses.
_PRIVATE = re.compile(r"^[$/]|^\w:|(?:^|/)\.|\.egg-info/")


def phrases(language: str) -> dict[str, str]:
    return load(_PHRASES, language, "notes")


def under_title(content: str, note: str) -> str:
    before, title_end, after = content.partition("</h1>")
    return f"{before}{title_end}\n{note}{after}" if title_end else f"{note}\n{content}"


def heading(page: Page, href: str) -> str:
    said = phrases(page.language)
    id_, version = _identity(page)
    link = f'<a href="{href}">{said["section"]} <bdi>{id_}</bdi></a>'
    return f'<p class="asrun-section">{link} · {said["version"]} <bdi>{version}</bdi></p>'


def outdated(page: Page) -> str:
    said = phrases(page.language)
    return f'<p class="asrun-outdated" role="note">{said["outdated"]}</p>'


def provenance(rendered: Rendered, versions: Mapping[str, str]) -> str:
    page, said = rendered.page, phrases(rendered.page.language)
    read = {**rendered.included, **rendered.reads.answers}
    files = sorted(
        (file.name, answer[:_HASH_SHOWN])
        for file, answer in read.items()
        if isinstance(file, File) and _HASH.fullmatch(answer) and not _PRIVATE.search(file.name)
    )
    packages = sorted({versions[name] for name in rendered.reads.packages if name in versions})
    software = ", ".join([f"Python {platform.python_version()}", *packages])
    listed = "".join(
        f"<li><code>{escape(name)}</code> <code>{hash_}</code></li>" for name, hash_ in files
    )
    id_, version = _identity(page)
    entries = {
        "section": f"<bdi>{id_}</bdi>",
        "version": f"<bdi>{version}</bdi>",
        "files": listed and f'<ul dir="ltr">{listed}</ul>',
        "software": f"<bdi>{escape(software)}</bdi>",
    }
    body = "".join(f"<dt>{said[key]}</dt><dd>{text}</dd>" for key, text in entries.items() if text)
    summary = f"<summary>{said['provenance']}</summary>"
    attributes = 'class="asrun-provenance info" data-search-exclude="true"'
    return f"<details {attributes}>{summary}<dl>{body}</dl></details>"


def package_versions(world: World, store: Store) -> dict[str, str]:
    """ "numpy 2.4.6" by the name under which it is imported. Saved, since finding them is slow."""
    slot = f"packages:{world.answer(Python())}"
    versions: dict[str, str] | None = store.get(slot)
    if versions is None:
        from importlib.metadata import packages_distributions, version

        versions = {
            name: ", ".join(f"{dist} {version(dist)}" for dist in sorted(set(dists)))
            for name, dists in packages_distributions().items()
        }
        store.put(slot, versions)
    return versions


def index(sections: Iterable[tuple[Page, str, str]], language: str) -> str:
    """The table of all sections, from each one's page, title (as HTML) and address."""
    said = phrases(language)
    rows: list[Sequence[str]] = []
    for page, title, href in sections:
        id_, version = _identity(page)
        rows.append([f'<a id="{id_}" href="{href}">{id_}</a>', title, version])
    return html.table([said["section"], said["title"], said["version"]], rows)


def redirect(id_: str, href: str, language: str) -> str:
    """A page at a section's lasting address, which leads on to wherever its file now is."""
    return (
        f'<!doctype html><html lang="{escape(language)}"><meta charset="utf-8"><title>{id_}</title>'
        f'<meta name="robots" content="noindex">'
        f"<script>location.replace({json.dumps(href)} + location.hash)</script>"
        f'<meta http-equiv="refresh" content="0; url={href}"><a href="{href}">{id_}</a></html>\n'
    )


def _identity(page: Page) -> tuple[str, str]:
    return escape(str(page.meta["section"])), escape(str(page.meta.get("version", "")))
