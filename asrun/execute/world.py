"""A project's surroundings: the names of its paths, and the answers to `dependencies`."""

import os
import site
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from asrun.model import Answers

if TYPE_CHECKING:
    from asrun.execute.dependencies import Dependency

MISSING = "missing"
SITE_DIRS = (*site.getsitepackages(), site.getusersitepackages())
if sys.platform == "win32":  # There the list also holds the whole prefix.
    SITE_DIRS = tuple(folder for folder in SITE_DIRS if folder != sys.prefix)
HOME = os.path.expanduser("~")
PACKAGE_DIR = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

# Maps a file's name to its signature followed by the hash of its content at that time.
Hashes = dict[str, list[int | str]]


def signature(path: str) -> list[int | str]:
    """What changes with every write to a file. Unlike its mtime, its ctime cannot be set back."""
    try:
        info = os.stat(path)
    except OSError:
        return []
    return [info.st_mode, info.st_size, info.st_ino, info.st_mtime_ns, info.st_ctime_ns]


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def walk(folder: str, skip: Callable[[str], bool] = lambda path: False) -> Iterator[str]:
    """The files below a folder in a fixed order, without those that `skip` picks."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(
            name for name in folders if name != "__pycache__" and not skip(parent + os.sep + name)
        )
        yield from (path for name in sorted(files) if not skip(path := parent + os.sep + name))


class World:
    """Answers questions about a project's surroundings, each once until `refresh`."""

    def __init__(self, root: str, environ: Mapping[str, str], hashes: Hashes) -> None:
        self.root = root
        self.real_root = os.path.realpath(root)  # As pages see it, if `root` is through a link.
        self.environ = environ
        self.hashes = hashes
        self.answers: dict[Dependency, str] = {}
        self._places = {f"${number}": folder for number, folder in enumerate(SITE_DIRS)}
        self._places |= {".": root, "$HOME": HOME}

    def refresh(self) -> None:
        self.answers = {}

    def forget(self, questions: Iterable["Dependency"]) -> None:
        for question in questions:
            self.answers.pop(question, None)

    def use_environ(self, environ: Mapping[str, str]) -> None:
        if environ != self.environ:
            self.environ = environ
            self.answers = {q: a for q, a in self.answers.items() if not q.reads_environment}

    def name(self, path: str) -> str:
        """An absolute path in a form that holds when the project or its packages move."""
        if self.real_root != self.root and within(path, self.real_root):
            path = self.root + path[len(self.real_root) :]
        for place, folder in self._places.items():
            if within(path, folder):
                rest = path[len(folder) :].lstrip(os.sep).replace(os.sep, "/")
                if place == "." and rest and not rest.startswith("$"):
                    return rest
                return f"{place}/{rest}" if rest else place
        return path

    def path(self, name: str) -> str:
        place, _, rest = name.partition("/")
        if place not in self._places:
            place, rest = ".", name
        return os.path.normpath(os.path.join(self._places[place], rest))

    def answer(self, question: "Dependency") -> str:
        answers = self.answers
        if (answer := answers.get(question)) is None:
            answer = answers[question] = self.ask(question)
        return answer

    def ask(self, question: "Dependency") -> str:
        """The answer as of now."""
        try:
            return question.answer(self)
        except (FileNotFoundError, NotADirectoryError):
            return MISSING
        except (OSError, ValueError) as error:
            return type(error).__name__

    def change(self, answers: Answers) -> str:
        """The first of these answers that no longer holds, in words; empty if all hold."""
        known = self.answers.get
        for question, answer in answers.items():
            if (known(question) or self.answer(question)) != answer:
                return question.changed.format(question.name)
        return ""
