"""Tells the build what a page has read while it still runs, so that a save can cancel the run."""

import json
from contextlib import suppress

from asrun.execute.dependencies import Dependency, File
from asrun.execute.world import World
from asrun.model import Answers


class Journal:
    """A file of lines, which any of the page's threads and forks can add to without a lock."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._taken = 0
        self._answers: dict[Dependency, str] = {}
        self._written: set[str] = set()
        self._is_blind = False

    def add(self, event: str, name: str = "", answer: str = "") -> None:
        with suppress(OSError), open(self._path, "a", encoding="ascii") as file:
            file.write(json.dumps([event, name, answer]) + "\n")

    def outdated(self, world: World, earlier: Answers) -> list[File]:
        """The files that it has read, here or `earlier`, and that others have changed since."""
        self._catch_up()
        changed = [
            question
            for question, answer in {**earlier, **self._answers}.items()
            if isinstance(question, File) and world.ask(question) != answer
        ]
        self._catch_up()  # It tells of a write before making it.
        # What it does out of sight could have changed any file, but hardly its own code.
        return [
            question
            for question in changed
            if question not in self._written and (question.endswith(".py") or not self._is_blind)
        ]

    def _catch_up(self) -> None:
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            file.seek(self._taken)
            for line in (line for line in file if line.endswith(b"\n")):
                self._taken += len(line)
                event, name, answer = json.loads(line)
                self._is_blind |= event == "unseen"
                if event == "read":
                    self._answers[File(name)] = answer
                elif event == "write":
                    self._written.add(File(name))
