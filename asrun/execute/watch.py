"""Tells the preview server when anything that a build rested on has changed."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from watchdog import events
from watchdog.observers import Observer

from asrun.execute import authored
from asrun.execute.dependencies import Dependency, File, Python, Tree, affected_by
from asrun.execute.doubts import Doubts
from asrun.execute.world import World
from asrun.model import Answers, Result

# Events only wake the watcher early: some file systems send none.
_LOOK_EVERY_SECONDS = 0.5
_SAVE_TAKES_SECONDS = 0.005
_WRITES = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent),
    *(events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class Watcher(events.FileSystemEventHandler):
    """Compares content, so a page that writes the same file again does not start a loop."""

    def __init__(self, world: World, site_dir: str, always: list[Dependency]) -> None:
        self._world = World(world.root, world.environ, world.hashes)
        self._site_dir, self._always = site_dir, [Python(), *always]
        self._answers: dict[Dependency, str] = {}
        self._folders: dict[str, dict[str, str]] = {}
        self._written: set[str] = set()
        self._suspected: list[str] = []
        self._project: dict[str, list[int | str]] | None = None  # Only if reads were unseen.
        self._doubts = Doubts()
        self._stopped = self._is_due = False
        self._observed: set[str] = set()
        self._observer = Observer()
        self._wake = threading.Event()
        self._building = threading.Lock()

    def before_build(self, world: World, folders: Iterable[str]) -> None:
        """Notes the folders in which any new or changed file counts."""
        self._folders = {name: Tree(name).files(world) for name in map(world.name, folders)}
        self._answers |= {question: world.answer(question) for question in self._always}

    def after_build(
        self, began: int, included: list[Answers], results: list[Result], has_problems: bool
    ) -> None:
        """Takes the world as that build saw it."""
        reads = [result.reads for result in results]
        seen = {(question, self._answers[question]) for question in self._always}
        seen.update(*(answers.items() for answers in included + [own.answers for own in reads]))
        self._answers = {}
        for question, answer in (pair for pair in seen if pair[0].is_watched):
            # Two pages that got different answers cannot both be right.
            self._answers[question] = "" if question in self._answers else answer
        self._ignore_own_writing({name for own in reads for name in own.written})
        is_blind = any(own.unseen for own in reads)
        self._suspected = [self._world.path(name) for own in reads for name in own.suspected]
        self._project = self._project_state() if is_blind else None
        changed = authored.changed_since(began, self._project or {})
        doubtful = set(map(self._world.name, changed)) - self._written
        if has_problems:  # One may be a page that was written too late.
            doubtful.update(name for name in self._written if name.endswith(".md"))
        hashes = {name: self._world.answer(File(name)) for name in doubtful}
        self._doubts.after_build(hashes, [result.digest for result in results])
        for name, files in self._folders.items():  # A picture that a program drew is no save.
            files |= {
                file: hashes[file]
                for file in doubtful
                if file.startswith(f"{name}/") and not file.endswith(".md")
            }
        for name in (".", *self._folders, *(q.name for q in self._answers)):
            self._observe(name.partition("/")[0])

    def start(self, rebuild: Callable[[], None]) -> None:
        with suppress(OSError):
            self._observer.start()
        threading.Thread(target=self._watch, args=[rebuild], daemon=True).start()

    @contextmanager
    def paused(self) -> Iterator[None]:
        try:
            with self._building:
                self._is_due = False
                yield
        finally:
            self._wake.set()  # For whatever was saved meanwhile.

    def stop(self) -> None:
        self._stopped = True
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._wake.set()

    def _ignore_own_writing(self, written: set[str]) -> None:
        self._written, affected = written, affected_by(written)
        self._world.refresh()
        for question in (*self._answers, *map(File, written)):
            if question.name in affected:
                self._answers[question] = self._world.answer(question)

    def _watch(self, rebuild: Callable[[], None]) -> None:
        while not self._stopped:
            self._wake.wait(_LOOK_EVERY_SECONDS)
            for _ in range(20):  # An editor's save is several writes.
                self._wake.clear()
                if not self._wake.wait(_SAVE_TAKES_SECONDS):
                    break
            with self._building:
                self._is_due |= self._has_changed() | self._doubts.wants_build()
                if self._is_due:  # Again and again, in case the server is not yet listening.
                    rebuild()

    def _has_changed(self) -> bool:
        """Each change is told once, even if the build that follows breaks."""
        world = self._world
        world.refresh()
        folders = {name: Tree(name).files(world) for name in self._folders}
        answers = {question: world.answer(question) for question in self._answers}
        project = None if self._project is None else self._project_state()
        if project and self._project and project != self._project:
            both = project.keys() & self._project.keys()
            self._doubts.saved(world.name(p) for p in both if project[p] != self._project[p])
        differing = {
            file
            for name, files in folders.items()
            for file, _ in files.items() ^ self._folders[name].items()
        }
        changed = differing - self._written or (answers, project) != (self._answers, self._project)
        self._folders, self._answers, self._project = folders, answers, project
        return bool(changed)

    def _project_state(self) -> dict[str, list[int | str]]:
        return authored.signatures(self._world.root, self._site_dir, self._suspected)

    def _observe(self, top: str) -> None:
        if top in self._observed or not top or top.startswith("$"):
            return
        self._observed.add(top)
        path = self._world.path(top)
        if os.path.isdir(path) and (top == "." or not authored.is_incidental(path)):
            with suppress(OSError):  # Out of watches, the regular look still finds every change.
                self._observer.schedule(self, path, recursive=top != ".", event_filter=_WRITES)
