"""Saves results, and decides whether a saved one still holds."""

from asrun.model import Job, Reads, Result, digest
from asrun.run.store import Store
from asrun.run.world import World


class SavedResults:
    def __init__(self, world: World, store: Store) -> None:
        self._world, self._store = world, store
        self._library_changes: dict[str, str] = {}

    def begin(self) -> None:
        self._library_changes = {}

    def find(self, job: Job) -> Result | str:
        """The saved result, or why the job has to run."""
        if not job.cache:
            return "its front matter says `cache: false`"
        saved = self._store.get(f"run:{job.page}")
        if not saved:
            return "it has no saved result"
        if saved["job"] != digest(job):
            return "its code or limits changed"
        reason = saved["unusable"] or self._world.change(saved["answers"])
        if reason := reason or self._library_change(saved["libraries"]):
            return str(reason)
        reads = Reads(saved["answers"], {}, saved["written"], [], saved["packages"])
        result = Result(saved["outputs"], [], reads, "", saved["seconds"])
        vars(result)["digest"] = saved["digest"]  # Large outputs are slow to hash again.
        return result

    def save(self, job: Job, result: Result, python: str) -> None:
        """`python` is the world's answer from before the run."""
        if not job.cache:
            return
        reads = result.reads
        saved: dict[str, object] = {"job": digest(job)}
        saved["unusable"] = "it failed last time" if result.failures else reads.unseen
        if not saved["unusable"]:
            answers = {"python:": python, **reads.answers}
            # An absolute path in the code or the output ties the result to this folder.
            if repr(self._world.real_root)[1:-1] in repr((job.steps, result.outputs)):
                answers["host:folder"] = self._world.answer("host:folder")
            slot = f"libraries:{digest(reads.libraries)}"
            if self._store.get(slot) != reads.libraries:
                self._store.put(slot, reads.libraries)
            written = [name for name in reads.written if f"wrote:{name}" in answers]
            saved |= {"answers": answers, "libraries": slot, "packages": reads.packages}
            saved |= {"outputs": result.outputs, "digest": result.digest}
            saved |= {"written": written, "seconds": result.seconds}
        self._store.put(f"run:{job.page}", saved)

    def _library_change(self, slot: str) -> str:
        if slot not in self._library_changes:
            answers = self._store.get(slot)
            change = (
                "its saved result is damaged" if answers is None else self._world.change(answers)
            )
            self._library_changes[slot] = change
        return self._library_changes[slot]
