"""Saves results, and decides whether a saved one still holds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from asrun.display.outputs import Output
from asrun.execute.dependencies import Host, Python, Written, from_json
from asrun.execute.store import Store
from asrun.execute.world import World
from asrun.model import Job, Reads, Result, digest, to_json


class _Entry(NamedTuple):
    job: str
    unusable: str  # Why, if the job has to run again in any case.
    libraries: str = ""  # Their slot, which most pages share.
    result: Result = Result()


def reads_from_json(fields: Mapping[str, Any]) -> Reads:
    answers = {key: from_json(fields[key]) for key in ("answers", "libraries")}
    return Reads(**{**fields, **answers})


class Cache:
    def __init__(self, world: World, store: Store) -> None:
        self._world, self._store = world, store
        self._library_changes: dict[str, str] = {}

    def begin(self) -> None:
        self._library_changes = {}

    def find(self, job: Job) -> Result | str:
        """The saved result, or why the job has to run."""
        if not job.cache:
            return "its front matter says `cache: false`"
        saved: _Entry | None = self._store.get(f"run:{job.page}", _entry_from_json)
        if not saved:
            return "it has no saved result"
        if saved.job != digest(job):
            return "its code or limits changed"
        reason = saved.unusable or self._world.change(saved.result.reads.answers)
        return reason or self._library_change(saved.libraries) or saved.result

    def save(self, job: Job, result: Result, python: str) -> None:
        """`python` is the world's answer from before the run."""
        reads = result.reads
        if not job.cache:
            return
        if unusable := "it failed last time" if result.failures else reads.unseen:
            return self._store.put(f"run:{job.page}", _Entry(digest(job), unusable))
        answers = {Python(): python, **reads.answers}
        # An absolute path in the output ties the result to this folder.
        if to_json(self._world.real_root)[1:-1] in to_json(result.outputs):
            answers[Host("folder")] = self._world.answer(Host("folder"))
        slot = f"libraries:{digest(reads.libraries)}"
        if self._store.get(slot, from_json) != reads.libraries:
            self._store.put(slot, reads.libraries)
        written = [name for name in reads.written if Written(name) in answers]
        kept = replace(result, reads=Reads(answers, {}, written, [], reads.packages), stderr="")
        vars(kept)["digest"] = result.digest  # Large outputs are slow to hash again.
        self._store.put(f"run:{job.page}", _Entry(digest(job), "", slot, kept))

    def _library_change(self, slot: str) -> str:
        if slot not in self._library_changes:
            answers = self._store.get(slot, from_json)
            change = (
                "its saved result is damaged" if answers is None else self._world.change(answers)
            )
            self._library_changes[slot] = change
        return self._library_changes[slot]


def _entry_from_json(saved: list[Any]) -> _Entry:
    job, unusable, libraries, fields = saved
    outputs = [list(map(Output.from_json, step)) for step in fields["outputs"]]
    result = Result(outputs, (), reads_from_json(fields["reads"]), "", fields["seconds"])
    if "digest" in fields:
        vars(result)["digest"] = fields["digest"]
    return _Entry(job, unusable, libraries, result)
