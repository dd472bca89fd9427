"""Keeps the record of what a page's process reads and writes. `spies` feeds it."""

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from asrun.model import Reads
from asrun.run import unseen
from asrun.run.steps import PAGE_MODULE
from asrun.run.world import MISSING, PACKAGE_DIR, SITE_DIRS, World, signature, within

_STDLIB = os.path.dirname(sysconfig.__file__).removesuffix(os.sep + "sysconfig")
_BUILT_IN = ("lib-dynload", f"python{sys.version_info.major}{sys.version_info.minor}.zip")
_FIXED = (_STDLIB, PACKAGE_DIR, *(entry for entry in sys.path if entry.endswith(_BUILT_IN)))
_NO_STATE = ("/dev/null", "/dev/urandom", "/dev/random", "/dev/stdout", "/dev/stderr")


@cache
def is_installed(path: str) -> bool:
    """Whether a path belongs to Python, asrun or an installed package, not to the author."""
    return any(within(path, folder) for folder in (*SITE_DIRS, *_FIXED))


def is_authors(module: str) -> bool:
    file = unseen.module_file(module)
    return not is_installed(file) if file else module.startswith(PAGE_MODULE)


def caller(skip: tuple[str, ...] = ()) -> tuple[str, str]:
    """The module and function that a spied call came from, looking past the `skip` packages."""
    frame = sys._getframe(1)
    while frame.f_back:
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith("asrun.run.") and module.partition(".")[0] not in skip:
            return module, frame.f_code.co_name
        frame = frame.f_back
    return "", ""


class Tracker:
    def __init__(self, world: World) -> None:
        self.world = world
        self.answers: dict[str, str] = {}
        self.libraries: dict[str, str] = {}
        self.signatures: dict[str, list[int | str]] = {}
        self.written: dict[str, bool] = {}  # Path: whether it was there before.
        self.read_back: set[str] = set()
        self.imports: set[str] = set()
        self.unseen = ""
        self.shares_state = False  # Holds a pipe or mapped memory, which forks would share.
        self._modules: set[str] = set()
        self._local = threading.local()

    @property
    def listening(self) -> bool:
        return not getattr(self._local, "deaf", False)

    @contextmanager
    def deaf(self) -> Iterator[None]:
        """Leaves asrun's own reads out of the record."""
        was_listening, self._local.deaf = self.listening, True
        try:
            yield
        finally:
            self._local.deaf = not was_listening

    def note(self, question: str) -> None:
        if question not in self.answers:
            self.answers[question] = self.world.ask(question)

    def lose_sight(self, reason: str) -> None:
        self.unseen = self.unseen or reason

    def read(self, kind: str, target: object) -> None:
        path = self._path(target)
        if not path:
            return
        if is_installed(path):
            if kind == "file" and not path.endswith(".pyc"):
                self._note_library(path)
        elif path in self.written and kind != "list":
            if kind == "file":
                self.read_back.add(path)
        else:
            if kind == "file":
                self.signatures.setdefault(path, signature(path))
                if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
                    self.lose_sight(f"it reads {path}, which is not a regular file")
            self.note(f"{kind}:{self.world.name(path)}")

    def write(self, target: object) -> None:
        path = self._path(target)
        if path and "__pycache__" not in path:
            self.written.setdefault(path, os.path.lexists(path))

    def report(self) -> Reads:
        """The record so far, with the files written as they stand now."""
        with self.deaf():
            self._note_modules()
            for path, before in self.signatures.items():
                if path not in self.written and signature(path) != before:
                    self.lose_sight(f"{self.world.name(path)} changed while it ran")
            answers = dict(self.answers)
            for path, was_there in self.written.items():
                name = self.world.name(path)
                answer = self.world.ask(f"wrote:{name}")
                if was_there or answer != MISSING:
                    answers[f"wrote:{name}"] = answer
                else:  # A temporary file or folder, whose name will not come again.
                    answers.pop(f"list:{name}", None)
        return Reads(
            answers=answers,
            libraries=dict(self.libraries),
            written=sorted(map(self.world.name, self.written)),
            read_back=sorted(map(self.world.name, self.read_back)),
            packages=sorted(self.imports - sys.stdlib_module_names),
            unseen=self.unseen,
        )

    def _path(self, target: object) -> str:
        """The absolute path that a call names; empty if there is nothing to record."""
        if not isinstance(target, str | bytes | os.PathLike):
            return ""
        given = os.fsdecode(target)
        path = os.path.abspath(given)
        if ".." in given and not is_installed(path):
            # What ".." leads to depends on any link before it, and on where the project is.
            self.read("kind", given.partition("..")[0] or ".")
            path = os.path.realpath(given)
            if not within(path, self.world.root):
                self.note("host:folder")
        if path in _NO_STATE:
            return ""
        if path.startswith(("/proc/", "/sys/", "/dev/")) and not path.startswith("/dev/shm/"):
            library, _ = caller(skip=(*sys.stdlib_module_names, "psutil"))
            if not unseen.is_trusted(library):
                self.lose_sight(f"it reads {path}")
            return ""
        return path

    def _note_library(self, path: str) -> None:
        if any(within(path, folder) for folder in SITE_DIRS) and not within(path, PACKAGE_DIR):
            question = f"file:{self.world.name(path)}"
            if question not in self.libraries:
                self.libraries[question] = self.world.ask(question)

    def _note_modules(self) -> None:
        new = sorted(sys.modules.keys() - self._modules)
        self._modules.update(new)
        for name in new:
            self._note_library(unseen.module_file(name))
        self.lose_sight(unseen.native_reader(new, self.imports))
        if self.imports & unseen.BYSTANDING_PACKAGES:  # These may have come with the template.
            self.lose_sight(unseen.native_reader(sorted(self._modules), self.imports))
