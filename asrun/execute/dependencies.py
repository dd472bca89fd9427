"""What a run can depend on. Each kind is a question whose answer can be compared later."""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, Self

from asrun.execute.world import MISSING, SITE_DIRS, World, signature, walk
from asrun.model import digest

HOST_FACTS = {
    name: getattr(os, name)
    for name in ("uname", "getlogin", "getuid", "cpu_count")
    if hasattr(os, name)
}
_C_VARIABLES = (
    *("PYTHON", "LANG", "LC_", "TZ", "LD_", "DYLD_"),
    *("NPY_", "NUMPY_", "OPENBLAS_", "OMP_", "MKL_", "FREETYPE_"),
)


class Dependency(str):
    """A kind and a name. As the string "File:data/x.csv" it is quick to look up and to store."""

    changed: ClassVar[str] = "{} changed"
    is_watched: ClassVar[bool] = True  # Whether it can change under a running preview.
    reads_environment: ClassVar[bool] = False
    kinds: ClassVar[dict[str, type["Dependency"]]] = {}
    name: str

    def __init_subclass__(cls) -> None:
        cls.kinds[cls.__name__] = cls

    def __new__(cls, name: str = "") -> Self:
        self = super().__new__(cls, f"{cls.__name__}:{name}")
        self.name = name
        return self

    def answer(self, world: World) -> str:
        raise NotImplementedError


@lru_cache(maxsize=2**16)
def parse(text: str) -> Dependency:
    kind, _, name = text.partition(":")
    return Dependency.kinds[kind](name)


def from_json(answers: Mapping[str, str]) -> dict[Dependency, str]:
    return {parse(text): answer for text, answer in answers.items()}


def affected_by(written: Iterable[str]) -> set[str]:
    """The names about which answers can change when these files are written."""
    return {
        affected
        for name in written
        for affected in (name, name.removesuffix(".py"), name.rpartition("/")[0] or ".")
    }


class File(Dependency):
    """A file's content."""

    def answer(self, world: World) -> str:
        known, path = world.hashes.get(self.name), world.path(self.name)
        before = signature(path)
        if known and known[:-1] == before:
            return str(known[-1])
        if not stat.S_ISREG(os.stat(path).st_mode):
            return Presence(self.name).answer(world)
        with open(path, "rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
        if _is_settled(before) and signature(path) == before:
            world.hashes[self.name] = [*before, content]
        return content


class Written(Dependency):
    """The content that the page left in a file."""

    changed = "{}, which it writes, changed"

    def answer(self, world: World) -> str:
        return File(self.name).answer(world)


class Tree(Dependency):
    """The content of every file below a folder."""

    def files(self, world: World) -> dict[str, str]:
        names = map(world.name, walk(world.path(self.name)))
        return {name: world.answer(File(name)) for name in names}

    def answer(self, world: World) -> str:
        return digest(self.files(world))


class Presence(Dependency):
    """Whether a path is there, what it is, and where it leads."""

    def answer(self, world: World) -> str:
        path = world.path(self.name)
        link = f"link {digest(os.readlink(path))} to " if os.path.islink(path) else ""
        try:
            return link + stat.filemode(os.stat(path).st_mode)[:4]
        except FileNotFoundError:
            return link + MISSING


class Status(Dependency):
    """A file's size and times."""

    def answer(self, world: World) -> str:
        return digest(signature(world.path(self.name)), Presence(self.name).answer(world))


class Listing(Dependency):
    changed = "the files in {} changed"

    def answer(self, world: World) -> str:
        with os.scandir(path := world.path(self.name)) as entries:
            found = [(e.name, e.is_dir(), e.is_file(), e.is_symlink()) for e in entries]
        # An installed package gets this folder when it is first imported.
        ignored = "__pycache__" if path.startswith(SITE_DIRS) else ""
        return digest(sorted(entry for entry in found if entry[0] != ignored))


class Module(Dependency):
    """Which files an import of folder/module could pick."""

    changed = "the module {} appeared or moved"

    def answer(self, world: World) -> str:
        folder, module = os.path.split(world.path(self.name))
        found = [entry for entry in os.listdir(folder) if entry.partition(".")[0] == module]
        found = [e for e in found if e == module or e.endswith((".py", ".pyc", ".so", ".pyd"))]
        return digest(sorted(found), os.path.isfile(os.path.join(folder, module, "__init__.py")))


class Distributions(Dependency):
    changed = "the packages in {} changed"

    def answer(self, world: World) -> str:
        entries = os.listdir(world.path(self.name))
        return digest(sorted(e for e in entries if e.endswith((".dist-info", ".egg-info"))))


class Variable(Dependency):
    """An environment variable, or "*" for all. Hashed, since one may hold a secret."""

    changed = "the environment variable {} changed"
    is_watched, reads_environment = False, True

    def answer(self, world: World) -> str:
        if self.name == "*":
            return digest(sorted(world.environ.items()))
        return digest(self.name, [world.environ.get(self.name)])


class Host(Dependency):
    """One of `HOST_FACTS`, or "folder" for where the project is."""

    changed = "the machine's {} changed"
    is_watched = False

    def answer(self, world: World) -> str:
        return digest(world.real_root if self.name == "folder" else repr(HOST_FACTS[self.name]()))


class Python(Dependency):
    """The interpreter, its packages, and the settings that C code reads out of sight."""

    changed = "Python, its settings or the installed packages changed"
    reads_environment = True

    def answer(self, world: World) -> str:
        packages = []
        for folder in SITE_DIRS:
            with suppress(FileNotFoundError):
                names = sorted(set(os.listdir(folder)) - {"__pycache__"})
                pointers = [Path(folder, name) for name in names if name.endswith(".pth")]
                packages += [*names, *(path.read_text("utf-8", "replace") for path in pointers)]
        installed = "\n".join(packages).replace(world.real_root, "")
        native = sorted(item for item in world.environ.items() if item[0].startswith(_C_VARIABLES))
        zone = world.ask(File("/etc/localtime"))
        return digest(sys.version, sys.platform, installed, native, zone)


def _is_settled(signature: list[int | str]) -> bool:
    """Whether a further write is sure to change the signature, given how coarse clocks are."""
    if not signature or sys.platform == "win32":  # Its ctime is the time of creation.
        return False
    changed = int(signature[-1])
    tick = 0.1 if changed % 10**9 else 2.1
    return time.time_ns() - changed > tick * 10**9
