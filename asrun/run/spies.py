"""Tells a tracker of every read: by audit hook where Python has one, else by a wrapper."""

import builtins
import glob
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from asrun.run import unseen
from asrun.run.steps import pickle_pages_by_value
from asrun.run.tracker import Tracker, caller, is_authors, is_installed
from asrun.run.world import HOST_FACTS

_IMPORT_SYSTEM = ("importlib._bootstrap", "_frozen_importlib", "zipimport")
# Functions that call `stat` only to learn whether a path is there and what kind it is.
_ASKS_FOR_KIND = frozenset(
    """exists lexists isfile isdir islink ismount is_file is_dir is_symlink realpath _joinrealpath
    resolve samefile _samefile _stat copyfile copymode rmtree _rmtree_safe_fd _rmtree_islink
    _rmtree_safe_fd_step _lexists checkcache updatecache select_exists""".split()  # noqa: SIM905
)


def install(tracker: Tracker) -> None:
    """Spies on this process for the rest of its life."""
    _audit(tracker)
    _spy_on_paths(tracker)
    _spy_on_host(tracker)
    _spy_on_imports(tracker)


def _before(tracker: Tracker, owner: Any, name: str, spy: Callable[..., None]) -> None:
    """Has `spy` see the arguments of every call to `owner.name`."""
    original = getattr(owner, name)

    @wraps(original)
    def spied(*args: Any, **kwargs: Any) -> Any:
        if tracker.listening:
            with tracker.deaf():
                spy(*args, **kwargs)
        return original(*args, **kwargs)

    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in supported:
            supported.add(spied)
    # A builtin stored on a class does not bind, and libraries count on that.
    setattr(owner, name, spied if isinstance(owner, type) else staticmethod(spied))


def _audit(tracker: Tracker) -> None:
    def opened(path: object, mode: object, flags: int) -> None:
        if not isinstance(path, str | bytes | os.PathLike) or os.path.isdir(path):
            return
        if not flags & (os.O_TRUNC | os.O_EXCL):
            tracker.read("file", path)
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            tracker.write(path)
            if flags & os.O_RDWR:
                tracker.read("file", path)

    def listed(path: object) -> None:
        module, _ = caller()
        if isinstance(path, int):
            _by_descriptor(tracker)
        elif module.startswith(("importlib.metadata", "importlib_metadata")):
            tracker.read("dists", path or ".")
        elif not module.startswith(_IMPORT_SYSTEM):  # `_ModuleSpy` asks a narrower question.
            tracker.read("list", path or ".")

    def changed(path: object, *rest: object) -> None:
        if not (rest and isinstance(rest[-1], int) and rest[-1] > 2):  # Below an open folder.
            tracker.write(path)

    def linked(source: str, target: str, *_: object) -> None:
        if os.path.isdir(source):
            tracker.lose_sight("it moves or links a folder")
        tracker.read("file", source)
        tracker.write(target)

    def moved(source: str, target: str, *_: object) -> None:
        linked(source, target)
        tracker.write(source)

    def truncated(path: object, _: int) -> None:
        tracker.read("file", path)
        tracker.write(path)

    def shared(*_: object) -> None:
        tracker.shares_state = True

    _before(tracker, os, "pipe", shared)

    def called_c(*_: object) -> None:
        # Importing ctypes itself opens the interpreter's own symbols.
        module, _name = caller(skip=("ctypes",))
        if not (module.startswith(_IMPORT_SYSTEM) or unseen.is_trusted(module)):
            tracker.lose_sight("it calls C code through ctypes")

    def out_of_sight(event: str) -> Callable[..., None]:
        def spy(*_: object) -> None:
            # joblib runs a program to count the cores, and shutil copies attributes unread.
            counts_cores = caller(skip=tuple(sys.stdlib_module_names))[1] in _COUNTS_CORES
            if not counts_cores and caller()[1] != "_copyxattr":
                tracker.lose_sight(unseen.EVENTS[event])

        return spy

    handlers: dict[str, Callable[..., None]] = {
        **{event: out_of_sight(event) for event in unseen.EVENTS},
        **dict.fromkeys(("os.listdir", "os.scandir"), listed),
        **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir"), changed),
        **dict.fromkeys(("os.link", "os.symlink"), linked),
        **dict.fromkeys(("ctypes.dlopen", "ctypes.dlsym"), called_c),
        **dict.fromkeys(("mmap.__new__", "socket.__new__"), shared),
        "open": opened,
        "os.rename": moved,
        "os.truncate": truncated,
    }

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in handlers and tracker.listening:
            with tracker.deaf():
                handlers[event](*args)

    sys.addaudithook(hook)


_COUNTS_CORES = ("_count_physical_cores_linux", "_count_physical_cores_darwin")


def _by_descriptor(tracker: Tracker) -> None:
    if caller()[0] != "shutil":  # It does so only to delete a folder.
        tracker.lose_sight("it reads a folder through a file descriptor")


def _spy_on_paths(tracker: Tracker) -> None:
    def looked_at(kind: str) -> Callable[..., None]:
        def spy(path: object = None, *_: object, dir_fd: int | None = None, **__: object) -> None:
            if dir_fd is not None:
                _by_descriptor(tracker)
            elif kind:
                tracker.read(kind, path)

        return spy

    def statted(*args: Any, **kwargs: Any) -> None:
        module, function = caller()
        if module.startswith("pathlib") and function in ("stat", "lstat"):
            frame = sys._getframe(2)
            while frame.f_back and frame.f_code.co_name in ("stat", "lstat"):
                frame = frame.f_back
            module, function = str(frame.f_globals.get("__name__")), frame.f_code.co_name
        package = module.partition(".")[0]
        # The import system and package look-ups use times only to refresh their own caches.
        only_kind = package in sys.stdlib_module_names and (
            function in _ASKS_FOR_KIND or module.startswith("importlib.metadata")
        )
        looked_at("kind" if only_kind else "stat")(*args, **kwargs)

    for name in ("stat", "lstat"):
        _before(tracker, os, name, statted)
    for name in ("access", "readlink", "chdir"):
        _before(tracker, os, name, looked_at("kind"))
    if "lstat" in vars(getattr(glob, "_Globber", object)):  # Python 3.13.0 keeps the original.
        glob._Globber.lstat = staticmethod(os.lstat)  # type: ignore[attr-defined]
    _before(tracker, os, "open", looked_at(""))
    if sys.platform == "win32":  # There these do not go through `os.stat`.
        for name in ("exists", "lexists", "isfile", "isdir", "islink"):
            _before(tracker, os.path, name, looked_at("kind"))

    scandir = os.scandir

    def spied_scandir(*args: Any, **kwargs: Any) -> Any:
        entries = scandir(*args, **kwargs)
        if tracker.listening and caller()[0] != "shutil":
            return _Entries(entries, tracker)
        return entries

    if scandir in os.supports_fd:
        os.supports_fd.add(spied_scandir)
    os.scandir = spied_scandir


class _Entry:
    """A folder entry that reports `stat`, which the real one answers in C."""

    def __init__(self, entry: "os.DirEntry[str]", tracker: Tracker) -> None:
        self._entry, self._tracker = entry, tracker

    def __getattr__(self, name: str) -> Any:
        if name in ("stat", "inode"):
            with self._tracker.deaf():
                self._tracker.read("stat", self._entry.path)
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


def _spy_on_host(tracker: Tracker) -> None:
    def variable(_: object, name: object) -> None:
        if isinstance(name, str | bytes):
            text = os.fsdecode(name)
            tracker.note(f"env:{text.upper() if sys.platform == 'win32' else text}")

    environ = type(os.environ)
    _before(tracker, environ, "__getitem__", variable)
    for name in ("__iter__", "__len__", "__repr__"):
        _before(tracker, environ, name, lambda _: tracker.note("env:*"))

    def by_author(act: Callable[[], None], skip: Sequence[str]) -> Callable[..., None]:
        def spy(*_: object, **__: object) -> None:
            if is_authors(caller(skip=tuple(skip))[0]):
                act()

        return spy

    def fact(name: str) -> Callable[[], None]:
        return lambda: tracker.note(f"host:{name}")

    def unwatched(name: str) -> Callable[[], None]:
        return lambda: tracker.lose_sight(f"it calls {name}")

    for name in HOST_FACTS:
        _before(tracker, os, name, by_author(fact(name), ("platform", "multiprocessing")))
    _before(tracker, os, "getcwd", by_author(fact("folder"), ("pathlib",)))
    for module, names in unseen.CALLS.items():
        for name in names:
            with suppress(ImportError, AttributeError):
                spy = by_author(unwatched(f"{module}.{name}"), unseen.CALLED_THROUGH.get(name, ()))
                _before(tracker, import_module(module), name, spy)
    with suppress(ImportError):  # multiprocessing starts its processes this way, unaudited.
        started = import_module("_posixsubprocess")

        def spawned(*_: object) -> None:
            if caller()[0] != "subprocess":
                tracker.lose_sight("it starts another process")

        _before(tracker, started, "fork_exec", spawned)


class _ModuleSpy:
    """Notes where an import looks, since a new file there would change what it finds."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def find_spec(self, name: str, path: Sequence[str] | None = None, *_: object) -> None:
        if self._tracker.listening:
            with self._tracker.deaf():
                for folder in sys.path if path is None else path:
                    if os.path.isfile(folder):
                        self._tracker.read("file", folder)
                    else:
                        self._tracker.read("module", os.path.join(folder, name.rpartition(".")[2]))


def _spy_on_imports(tracker: Tracker) -> None:
    sys.meta_path.insert(0, _ModuleSpy(tracker))
    get_code, import_name = SourceFileLoader.get_code, builtins.__import__

    def get_fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = loader.get_filename(name)
        if is_installed(os.path.abspath(path)):
            return get_code(loader, name)
        # A .pyc is trusted on size and whole seconds, so it can outlive a quick edit.
        return loader.source_to_code(loader.get_data(path), path)

    def spied_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = import_name(name, globals, locals, fromlist, level)
        if globals and not level and is_authors(str(globals.get("__name__"))):
            tracker.imports.add(name.partition(".")[0])
        if name.endswith("cloudpickle"):
            pickle_pages_by_value()
        return module

    SourceFileLoader.get_code = get_fresh_code  # type: ignore[method-assign,assignment]
    builtins.__import__ = spied_import
