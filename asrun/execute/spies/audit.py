"""What Python's audit events tell: files opened and changed, folders listed, programs started."""

import os
import sys
from collections.abc import Callable
from typing import Any

from asrun.execute import unseen
from asrun.execute.dependencies import Distributions, File, Listing, Presence
from asrun.execute.spies.paths import by_descriptor
from asrun.execute.spies.wrapping import before
from asrun.execute.tracker import Tracker, caller

_IMPORT_SYSTEM = ("importlib._bootstrap", "_frozen_importlib", "zipimport")
_COUNTS_CORES = ("_count_physical_cores_linux", "_count_physical_cores_darwin")


def install(tracker: Tracker) -> None:
    def opened(path: object, mode: object, flags: int) -> None:
        if not isinstance(path, str | bytes | os.PathLike) or os.path.isdir(path):
            return
        if not flags & (os.O_TRUNC | os.O_EXCL):
            tracker.read(File, path)
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            tracker.write(path)
            if flags & os.O_RDWR:
                tracker.read(File, path)

    def listed(path: object) -> None:
        module, _ = caller()
        if isinstance(path, int):
            by_descriptor(tracker)
        elif module.startswith(("importlib.metadata", "importlib_metadata")):
            tracker.read(Distributions, path or ".")
        elif not module.startswith(_IMPORT_SYSTEM):  # `_ModuleSpy` asks a narrower question.
            tracker.read(Listing, path or ".")

    def changed(path: object, *rest: object) -> None:
        if not (rest and isinstance(rest[-1], int) and rest[-1] > 2):  # Below an open folder.
            tracker.write(path)

    def made(path: str, *rest: object) -> None:
        if os.path.isdir(path):  # Only making sure that it is there.
            tracker.read(Presence, path)
        else:
            changed(path, *rest)

    def linked(source: str, target: str, *_: object) -> None:
        if os.path.isdir(source):
            tracker.lose_sight("it moves or links a folder")
        tracker.read(File, source)
        tracker.write(target)

    def moved(source: str, target: str, *_: object) -> None:
        linked(source, target)
        tracker.write(source)

    def truncated(path: object, _: int) -> None:
        tracker.read(File, path)
        tracker.write(path)

    def shared(*_: object) -> None:
        tracker.shares_state = True

    before(tracker, os, "pipe", shared)

    def called_c(*_: object) -> None:
        # Importing ctypes itself opens the interpreter's own symbols.
        module, _name = caller(skip=("ctypes",))
        if not (module.startswith(_IMPORT_SYSTEM) or unseen.is_trusted(module)):
            tracker.lose_sight("it calls C code through ctypes")

    def out_of_sight(event: str) -> Callable[..., None]:
        def spy(*args: object) -> None:
            # joblib runs a program to count the cores, and shutil copies attributes unread.
            counts_cores = caller(skip=tuple(sys.stdlib_module_names))[1] in _COUNTS_CORES
            if not counts_cores and caller()[1] != "_copyxattr":
                tracker.lose_sight(unseen.EVENTS[event])
                tracker.mention(*args)

        return spy

    handlers: dict[str, Callable[..., None]] = {
        **{event: out_of_sight(event) for event in unseen.EVENTS},
        **dict.fromkeys(("os.listdir", "os.scandir"), listed),
        **dict.fromkeys(("os.remove", "os.rmdir"), changed),
        **dict.fromkeys(("os.link", "os.symlink"), linked),
        **dict.fromkeys(("ctypes.dlopen", "ctypes.dlsym"), called_c),
        **dict.fromkeys(("mmap.__new__", "socket.__new__"), shared),
        "open": opened,
        "os.mkdir": made,
        "os.rename": moved,
        "os.truncate": truncated,
    }

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in handlers and tracker.listening:
            with tracker.deaf():
                handlers[event](*args)

    sys.addaudithook(hook)
