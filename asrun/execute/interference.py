"""Finds the pages whose results another page's writing may have spoilt."""

import os
from collections.abc import Callable, Iterable

from asrun.execute.dependencies import Written, affected_by
from asrun.execute.world import World
from asrun.model import Reads


def disturbed(
    reads: dict[str, Reads],
    ran: Iterable[str],
    ran_apart: set[str],
    world: World,
    changed_files: Callable[[], Iterable[str]],
) -> dict[str, str]:
    """For each such page, the file at fault. `ran_apart` have had a turn to themselves."""
    fresh = {page: reads[page] for page in ran if page in reads}
    blind = [page for page, own in fresh.items() if own.unseen]
    written = {page: set(own.written) for page, own in fresh.items() if own.written}
    if not (blind or written):
        return {}
    world.refresh()
    # What a program wrote is known only by looking. It matters here if another such page read it.
    untraced = set(changed_files()).difference(*written.values()) if len(blind) > 1 else set()
    found = {}
    for page, own in reads.items():
        theirs = untraced.union(*(names for other, names in written.items() if other != page))
        suspects = _overtaken(own, theirs - untraced, world, bool(blind) and page not in ran_apart)
        if page in fresh and page not in ran_apart:
            suspects += theirs.intersection(own.read_back)
            if own.unseen:  # It may have read any that are left.
                left = theirs.difference(own.written)
                suspects += [name for name in left if os.path.isfile(world.path(name))]
        if suspects:
            found[page] = min(suspects)
    return found


def _overtaken(own: Reads, theirs: set[str], world: World, anything: bool) -> list[str]:
    """What the page read that has changed since, other than by its own hand."""
    by_others, by_itself = affected_by(theirs.difference(own.written)), affected_by(own.written)
    anything = anything and not own.unseen
    return [
        question.name
        for question, answer in own.answers.items()
        if not isinstance(question, Written)
        if question.name in by_others or (anything and question.name not in by_itself)
        if world.answer(question) != answer
    ]
