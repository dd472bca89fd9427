"""Notes what a page's process reads and writes. `spies` feeds it."""

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from asrun.execute import recording, suspects, unseen
from asrun.execute.as_script import PAGE_MODULE
from asrun.execute.dependencies import Dependency, File, Host, Listing, Presence, Status, Written
from asrun.execute.journal import Journal
from asrun.execute.world import MISSING, PACKAGE_DIR, SITE_DIRS, World, signature, within
from asrun.model import Reads

_STDLIB = os.path.dirname(sysconfig.__file__).removesuffix(os.sep + "sysconfig")
_BUILT_IN = ("lib-dynload", f"python{sys.version_info.major}{sys.version_info.minor}.zip")
_FIXED = (_STDLIB, PACKAGE_DIR, *(entry for entry in sys.path if entry.endswith(_BUILT_IN)))
_SMALL_FILE = 2**16
_NO_STATE = ("/dev/null", "/dev/urandom", "/dev/random", "/dev/stdout", "/dev/stderr")


@cache
def is_installed(path: str) -> bool:
    """Whether a path belongs to Python, asrun or an installed package, not to the author."""
    return any(within(path, folder) for folder in (*SITE_DIRS, *_FIXED))


def is_authors(module: str) -> bool:
    file = unseen.module_file(module)
    return not is_installed(file) if file else module.startswith((PAGE_MODULE, "__main__"))


def caller(skip: tuple[str, ...] = ()) -> tuple[str, str]:
    """The module and function that a spied call came from, looking past the `skip` packages."""
    frame = sys._getframe(1)
    while frame.f_back:
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith("asrun.execute.") and module.partition(".")[0] not in skip:
            return module, frame.f_code.co_name
        frame = frame.f_back
    return "", ""


class Tracker:
    def __init__(self, world: World) -> None:
        self.world = world
        self.answers: dict[Dependency, str] = {}
        self.libraries: dict[Dependency, str] = {}
        self.signatures: dict[str, list[int | str]] = {}
        self.written: dict[str, bool] = {}  # Path: whether it was there before.
        self.read_back: set[str] = set()
        self.imports: set[str] = set()
        self.unseen = ""
        self.shares_state = False  # Holds a pipe or mapped memory, which forks would share.
        self.is_in_page = False  # Until then only installed code has run.
        self.journal: Journal | None = None
        self._mentions: set[str] = set()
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

    def note(self, question: Dependency) -> None:
        if question not in self.answers:
            self.answers[question] = self.world.ask(question)
            if self.journal and isinstance(question, File):
                self.journal.add("read", question.name, self.answers[question])

    def mention(self, *texts: object) -> None:
        """Keeps text in which the page may name a file."""
        for text in texts:
            if isinstance(text, list | tuple):
                self.mention(*text)
            elif self.is_in_page and isinstance(text, str | bytes | os.PathLike):
                self._mentions.add(os.fsdecode(text))

    def lose_sight(self, reason: str) -> None:
        if reason and not self.unseen:
            self.unseen = reason
            if self.journal:
                self.journal.add("unseen")

    def read(self, kind: type[Dependency], target: object) -> None:
        path = self._path(target)
        if not path:
            return
        if is_installed(path):
            # An installed file's times say only when it was installed.
            self._note_library(path, File if kind is Status else kind)
        elif path in self.written and kind is not Listing:
            if kind is File:
                self.read_back.add(path)
        else:
            if kind is File and path not in self.signatures:
                self._open(path)
            self.note(kind(self.world.name(path)))

    def write(self, target: object) -> None:
        path = self._path(target)
        if path and "__pycache__" not in path and path not in self.written:
            self.written[path] = os.path.lexists(path)
            if self.journal:
                self.journal.add("write", self.world.name(path))

    def report(self) -> Reads:
        """The record so far, with the files written as they stand now."""
        with self.deaf():
            self._note_modules()
            for path, before in self.signatures.items():
                if path not in self.written and signature(path) != before:
                    self.lose_sight(f"{self.world.name(path)} changed while it ran")
            # A path to the project that is written down stays the same in a copy of it.
            if any(self.world.real_root in text for text in self._mentions):
                self.note(Host("folder"))
            suspected = suspects.named_in(self._mentions, self.world) if self.unseen else []
            answers = dict(self.answers)
            for path, was_there in self.written.items():
                name = self.world.name(path)
                answer = self.world.ask(Written(name))
                if was_there or answer != MISSING:
                    answers[Written(name)] = answer
                else:  # A temporary file or folder, whose name will not come again.
                    answers.pop(Listing(name), None)
        return Reads(
            answers=answers,
            libraries=dict(self.libraries),
            written=sorted(map(self.world.name, self.written)),
            read_back=sorted(map(self.world.name, self.read_back)),
            packages=sorted(self.imports - sys.stdlib_module_names),
            unseen=self.unseen,
            figures=recording.saved,
            suspected=[self.world.name(path) for path in suspected if not is_installed(path)],
        )

    def _open(self, path: str) -> None:
        self.signatures[path] = marks = signature(path)
        if marks and not (os.path.isfile(path) or os.path.isdir(path)):
            self.lose_sight(f"it reads {path}, which is not a regular file")
        elif marks and int(marks[1]) < _SMALL_FILE:  # Code or settings, perhaps.
            with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                self.mention(file.read())

    def _path(self, target: object) -> str:
        """The absolute path that a call names; empty if there is nothing to record."""
        if not isinstance(target, str | bytes | os.PathLike):
            return ""
        given = os.fsdecode(target)
        path = os.path.abspath(given)
        if ".." in given and not is_installed(path):
            # What ".." leads to depends on any link before it, and on where the project is.
            self.read(Presence, given.partition("..")[0] or ".")
            path = os.path.realpath(given)
        if path in _NO_STATE or given.lower() == os.devnull:
            return ""
        if path.startswith(("/proc/", "/sys/", "/dev/")) and not path.startswith("/dev/shm/"):
            library, _ = caller(skip=(*sys.stdlib_module_names, "psutil"))
            if not unseen.is_trusted(library):
                self.lose_sight(f"it reads {path}")
            return ""
        # There is no telling whether a path outside the project was made from the project's own.
        if self.is_in_page and not (within(path, self.world.root) or is_installed(path)):
            self.note(Host("folder"))
        return path

    def _note_library(self, path: str, kind: type[Dependency] = File) -> None:
        # What stands directly in those folders is part of `Python`.
        folder = path if kind in (File, Listing) else os.path.dirname(path)
        if {path, folder} & {*SITE_DIRS} or "__pycache__" in path or within(path, PACKAGE_DIR):
            return
        if any(within(path, folder) for folder in SITE_DIRS):
            question = kind(self.world.name(path))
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
