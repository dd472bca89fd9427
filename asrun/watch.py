"""Tells the preview server when anything that a build rested on has changed."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer

from asrun.run import authored
from asrun.run.world import World, affected_by

# Events only wake the watcher early: some file systems send none.
_LOOK_EVERY_SECONDS = 0.5
_SAVE_TAKES_SECONDS = 0.005
_WRITES = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent),
    *(events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class Watcher(events.FileSystemEventHandler):
    """Compares content, so a page that writes the same file again does not start a loop."""

    def __init__(self, world: World, site_dir: str, rebuild: Callable[[], None]) -> None:
        self._site_dir = site_dir
        self._world = World(world.root, world.environ, world.hashes)
        self._rebuild = rebuild
        self._answers: dict[str, str] = {}
        self._folders: dict[str, dict[str, str]] = {}
        self._written: set[str] = set()
        self._project: object = None
        self._observed: set[str] = set()
        self._observer = Observer()
        self._wake = threading.Event()
        self._builds_own: set[str] = set()
        self._stopped = self._wants_second_look = self._is_second_look = False
        self.building = threading.Lock()

    def expect(
        self,
        answers: Mapping[str, str],
        folders: Mapping[str, dict[str, str]],
        written: Iterable[str],
        whole_project: bool,
        doubtful: set[str],
    ) -> None:
        """Takes the world as a build saw it. `whole_project` is for reads that went unseen.

        `doubtful` files changed during the build, perhaps after they were read. They call for one
        more build; any that changes in that one too is taken to be the build's own.
        """
        if self._is_second_look:
            self._builds_own.update(doubtful)
        self._wants_second_look = self._is_second_look = not self._builds_own.issuperset(doubtful)
        self._world.refresh()
        self._written = set(written)
        self._folders = dict(folders)
        self._answers = dict(answers)
        # The build's own writing is no reason for another.
        affected = affected_by(self._written)
        for question in (*answers, *(f"file:{name}" for name in self._written)):
            if question.partition(":")[2] in affected:
                self._answers[question] = self._world.answer(question)
        self._project = self._project_state() if whole_project else None
        for name in (".", *self._folders, *(question.partition(":")[2] for question in answers)):
            self._observe(name)

    def start(self) -> None:
        with suppress(OSError):
            self._observer.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def look_now(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._wake.set()

    def _watch(self) -> None:
        while not self._stopped:
            self._wake.wait(_LOOK_EVERY_SECONDS)
            self._wake.clear()
            # An editor's save is several writes.
            for _ in range(20):
                if not self._wake.wait(_SAVE_TAKES_SECONDS):
                    break
                self._wake.clear()
            with self.building:
                if self._has_changed() or self._wants_second_look:
                    self._wants_second_look = False
                    self._rebuild()

    def _has_changed(self) -> bool:
        """Each change is told once, even if the build that follows breaks."""
        world = self._world
        world.refresh()
        folders = {name: snapshot(world, name) for name in self._folders}
        answers = {question: world.answer(question) for question in self._answers}
        project = self._project and self._project_state()
        differing = {
            file
            for name, files in folders.items()
            for file, _ in files.items() ^ self._folders[name].items()
        }
        changed = differing - self._written or (answers, project) != (self._answers, self._project)
        self._folders, self._answers, self._project = folders, answers, project
        return bool(changed)

    def _project_state(self) -> object:
        return authored.signatures(self._world.root, self._site_dir)

    def _observe(self, name: str) -> None:
        top = name.partition("/")[0]
        if top in self._observed or not top or top.startswith("$"):
            return
        path = self._world.path(top)
        if os.path.isdir(path) and (top == "." or not authored.is_incidental(path)):
            with suppress(OSError):  # Out of watches, the regular look still finds every change.
                self._observer.schedule(self, path, recursive=top != ".", event_filter=_WRITES)
        self._observed.add(top)


def snapshot(world: World, folder: str) -> dict[str, str]:
    return {name: world.answer(f"file:{name}") for name in world.files(folder)}
