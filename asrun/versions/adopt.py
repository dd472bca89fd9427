"""`asrun adopt`: runs a site's plain listings, and compares the outputs typed after them."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from asrun import sentences
from asrun.model import Problem, Rendered
from asrun.versions import accepted, listings, plugin_list, typed_outputs
from asrun.versions.built import Built
from asrun.versions.listings import Listing

_NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*(?!\w)")

# A build with this text for its configuration, and these for some of its files.
Trial = Callable[[str, Mapping[Path, str]], AbstractContextManager[Built]]


class _Page(NamedTuple):
    text: str
    listings: list[Listing]  # Those that may yet be converted.


def adopt(config: Path, pages: list[Path], trial: Trial, write: bool) -> int:
    try:
        settings = plugin_list.with_asrun(config.read_bytes().decode())
        texts = {path: _text(path) for path in pages}
    except ValueError as error:
        print(f"asrun adopt: {config.name}: {error}", file=sys.stderr)
        return 1
    found = {path: listings.find(text) for path, text in texts.items()}
    total = sum(map(len, found.values()))
    print(f"asrun adopt: this runs {total} listings from the site, with your rights", flush=True)
    pending = {p: _Page(texts[p], [x for x in all_ if not x.obstacle]) for p, all_ in found.items()}
    notes = [
        Problem(_name(path, config), code.first, f"left as it is: {obstacle}")
        for path, all_ in found.items()
        for code, _, obstacle in all_
        if obstacle
    ]
    done = dict(
        _run({p: page for p, page in pending.items() if page.listings}, settings, trial, notes)
    )
    differences = [
        found for page, rendered in done.values() for found in _differences(page, rendered)
    ]
    print(*sorted(notes + differences), sep="\n", end="\n" * bool(notes + differences))
    running = [listing for page, _ in done.values() for listing in page.listings]
    if write and running:
        changed = {path: listings.converted(*page) for path, (page, _) in done.items()}
        for path, text in ({config: settings} | changed).items():
            accepted.rewrite(path, text)
    untrue = sum(len(list(typed_outputs.problems(rendered))) for _, rendered in done.values())
    typed = sum(len(rendered.typed_outputs) for _, rendered in done.values())
    count = f"{len(running)} of {total} listings {'were converted' if write else 'run'}"
    print(f"asrun adopt: {count}; {untrue} of {typed} typed outputs differ")
    return int(bool(untrue) and not write)


def _run(
    pending: dict[Path, _Page], settings: str, trial: Trial, notes: list[Problem]
) -> Iterator[tuple[Path, tuple[_Page, Rendered]]]:
    """Tries each page again without the listings that failed, until none does."""
    while pending:
        with trial(
            settings, {p: listings.converted(*page) for p, page in pending.items()}
        ) as built:
            by_path = {Path(built.path_of(file)): r for file, r in built.rendered.items()}
        tried, pending = pending, {}
        for path, page in tried.items():
            if not (rendered := by_path.get(path)):  # It is in a language that is not built.
                continue
            kept = [x for listing in page.listings for x in _after(listing, rendered, notes)]
            if kept != page.listings and kept:
                pending[path] = page._replace(listings=kept)
            elif kept and not rendered.is_whole:  # Something else on the page stopped them.
                notes += rendered.problems
            elif kept:
                yield path, (page, rendered)


def _after(listing: Listing, rendered: Rendered, notes: list[Problem]) -> Iterator[Listing]:
    """The listing, unless it failed. If it printed nothing, the next fence is something else."""
    code, output, _ = listing
    for problem in rendered.problems:
        if code.first <= problem.line <= code.last:
            notes.append(Problem(problem.file, problem.line, f"left as it is: {problem.message}"))
            return
    ran = [shown.position.of_line() for shown in rendered.shown if shown.position]
    lines = [at.line if at.file == rendered.page.file else at.via for at in ran]
    if rendered.is_whole and not any(code.first <= line <= code.last for line in lines):
        notes.append(Problem(rendered.page.file, code.first, "left as it is: it is no fence there"))
        return
    silent = {typed.opener.line for typed in rendered.typed_outputs if not typed.real.strip()}
    yield listing._replace(output=None) if output and output.first in silent else listing


def _differences(page: _Page, rendered: Rendered) -> Iterator[Problem]:
    yield from typed_outputs.problems(rendered)
    outputs = rendered.typed_outputs
    real = {number for output in outputs for number in _NUMBER.findall(output.real)}
    typed = {number for output in outputs for number in _NUMBER.findall(output.typed)}
    gone = {number for number in typed - real if len(number) > 1}
    fenced = {n for block in listings.blocks(page.text) for n in range(block.first, block.last + 1)}
    for number, line in enumerate(listings.lines_of(page.text), 1):
        for sentence in sentences.split(line.strip()) if number not in fenced else ():
            for quoted in sorted(gone.intersection(_NUMBER.findall(sentence))):
                message = f"this quotes {quoted}, which the code no longer gives"
                yield Problem(rendered.page.file, number, message, sentence)


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text") from None


def _name(path: Path, config: Path) -> str:
    return (
        path.relative_to(config.parent) if path.is_relative_to(config.parent) else path
    ).as_posix()
