"""Looks at a path that open nothing: whether it exists, its size, where it leads."""

import glob
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from asrun.execute.dependencies import Dependency, Presence, Status
from asrun.execute.spies.wrapping import before, replace
from asrun.execute.tracker import Tracker, caller

# Functions that call `stat` only to learn whether a path is there and what kind it is.
_ASKS_FOR_KIND = frozenset(
    """exists lexists isfile isdir islink ismount is_file is_dir is_symlink realpath _joinrealpath
    resolve samefile _samefile _stat copyfile copymode rmtree _rmtree_safe_fd _rmtree_islink
    _rmtree_safe_fd_step _lexists checkcache updatecache select_exists""".split()  # noqa: SIM905
)


def install(tracker: Tracker) -> None:
    def looked_at(kind: type[Dependency] | None) -> Callable[..., None]:
        def spy(path: object = None, *_: object, dir_fd: int | None = None, **__: object) -> None:
            if dir_fd is not None:
                by_descriptor(tracker)
            elif kind:
                tracker.read(kind, path)

        return spy

    def statted(*args: Any, **kwargs: Any) -> None:
        module, function = caller()
        if module.startswith("pathlib") and function in ("stat", "lstat"):
            frame = sys._getframe(3)
            while frame.f_back and frame.f_code.co_name in ("stat", "lstat"):
                frame = frame.f_back
            module, function = str(frame.f_globals.get("__name__")), frame.f_code.co_name
        package = module.partition(".")[0]
        # The import system and package look-ups use times only to refresh their own caches.
        only_kind = package in sys.stdlib_module_names and (
            function in _ASKS_FOR_KIND or module.startswith("importlib.metadata")
        )
        looked_at(Presence if only_kind else Status)(*args, **kwargs)

    for name in ("stat", "lstat"):
        before(tracker, os, name, statted)
    for name in ("access", "readlink", "chdir"):
        before(tracker, os, name, looked_at(Presence))
    globber: Any = getattr(glob, "_StringGlobber", None)
    if hasattr(globber, "lstat"):  # Python 3.13.0 has kept the original for `Path.glob`.
        globber.lstat = staticmethod(os.lstat)
    before(tracker, os, "open", looked_at(None))
    if sys.platform == "win32":  # There these do not go through `os.stat`.
        for name in ("exists", "lexists", "isfile", "isdir", "islink"):
            before(tracker, os.path, name, looked_at(Presence))

    scandir = os.scandir

    def spied_scandir(*args: Any, **kwargs: Any) -> Any:
        entries = scandir(*args, **kwargs)
        if tracker.listening and caller()[0] != "shutil":
            return _Entries(entries, tracker)
        return entries

    replace(os, "scandir", spied_scandir)


def by_descriptor(tracker: Tracker) -> None:
    if caller()[0] != "shutil":  # It does so only to delete a folder.
        tracker.lose_sight("it reads a folder through a file descriptor")


class _Entry:
    """A folder entry that reports `stat`, which the real one answers in C."""

    def __init__(self, entry: "os.DirEntry[str]", tracker: Tracker) -> None:
        self._entry, self._tracker = entry, tracker

    def __getattr__(self, name: str) -> Any:
        if name in ("stat", "inode"):
            with self._tracker.deaf():
                self._tracker.read(Status, self._entry.path)
        return getattr(self._entry, name)

    def __fspath__(self) -> str:
        return self._entry.path

    def __repr__(self) -> str:
        return repr(self._entry)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return os.DirEntry


class _Entries:
    def __init__(self, entries: Any, tracker: Tracker) -> None:
        self._entries, self._tracker = entries, tracker
        self.close = entries.close

    def __iter__(self) -> Iterator[_Entry]:
        return self

    def __next__(self) -> _Entry:
        return _Entry(next(self._entries), self._tracker)

    def __enter__(self) -> "_Entries":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
