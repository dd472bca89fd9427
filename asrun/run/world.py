"""The outside world as questions ("file:data/x.csv") whose answers can be compared later."""

import hashlib
import os
import site
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from asrun.model import digest

MISSING = "missing"
SITE_DIRS = (*site.getsitepackages(), site.getusersitepackages())
if sys.platform == "win32":  # There the list also holds the whole prefix.
    SITE_DIRS = tuple(folder for folder in SITE_DIRS if folder != sys.prefix)
HOME = os.path.expanduser("~")
PACKAGE_DIR = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

HOST_FACTS = {
    name: getattr(os, name)
    for name in ("uname", "getlogin", "getuid", "cpu_count")
    if hasattr(os, name)
}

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


def affected_by(written: Iterable[str]) -> set[str]:
    """The names about which answers can change when these files are written."""
    return {
        affected
        for name in written
        for affected in (name, name.removesuffix(".py"), name.rpartition("/")[0] or ".")
    }


class World:
    """Answers questions about a project's surroundings, each once until `refresh`."""

    def __init__(self, root: str, environ: Mapping[str, str], hashes: Hashes) -> None:
        self.root = root
        self.real_root = os.path.realpath(root)  # As pages see it, if `root` is through a link.
        self.environ = environ
        self.hashes = hashes
        self.answers: dict[str, str] = {}
        self._places = {f"${number}": folder for number, folder in enumerate(SITE_DIRS)}
        self._places |= {".": root, "$HOME": HOME}
        # A server goes on with the packages that it started with, whatever is installed later.
        self.python_at_start = self.ask("python:")

    def refresh(self) -> None:
        self.answers = {}

    def forget(self, questions: Iterable[str]) -> None:
        for question in questions:
            self.answers.pop(question, None)

    def use_environ(self, environ: Mapping[str, str]) -> None:
        if environ != self.environ:
            self.environ = environ
            self.answers = {
                q: a for q, a in self.answers.items() if not q.startswith(("env", "python"))
            }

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

    def answer(self, question: str) -> str:
        answers = self.answers
        if (answer := answers.get(question)) is None:
            answer = answers[question] = self.ask(question)
        return answer

    def ask(self, question: str) -> str:
        """The answer as of now."""
        kind, _, name = question.partition(":")
        try:
            answer: str = getattr(self, f"_{kind}")(name)
        except (FileNotFoundError, NotADirectoryError):
            return MISSING
        except (OSError, ValueError) as error:
            return type(error).__name__
        return answer

    def change(self, answers: Mapping[str, str]) -> str:
        """The first of these answers that no longer holds, in words; empty if all hold."""
        for question, answer in answers.items():
            if self.answer(question) != answer:
                kind, _, name = question.partition(":")
                return _CHANGES.get(kind, "{} changed").format(name)
        return ""

    def _file(self, name: str) -> str:
        known = self.hashes.get(name)
        path = self.path(name)
        before = signature(path)
        if known and known[:-1] == before:
            return str(known[-1])
        if not stat.S_ISREG(os.stat(path).st_mode):
            return self._kind(name)
        with open(path, "rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
        if _is_settled(before) and signature(path) == before:
            self.hashes[name] = [*before, content]
        return content

    _wrote = _file

    def _tree(self, name: str) -> str:
        return digest([(path, self.answer(f"file:{path}")) for path in self.files(name)])

    def files(self, folder: str) -> list[str]:
        return [self.name(path) for path in walk(self.path(folder))]

    def _kind(self, name: str) -> str:
        path = self.path(name)
        link = f"link {digest(os.readlink(path))} to " if os.path.islink(path) else ""
        try:
            return link + stat.filemode(os.stat(path).st_mode)[:4]
        except FileNotFoundError:
            return link + MISSING

    def _stat(self, name: str) -> str:
        return digest(signature(self.path(name)), self._kind(name))

    def _list(self, name: str) -> str:
        with os.scandir(self.path(name)) as entries:
            found = [(e.name, e.is_dir(), e.is_file(), e.is_symlink()) for e in entries]
        # An installed package gets this folder when it is first imported.
        ignored = "__pycache__" if name[0] == "$" and name[1].isdigit() else ""
        return digest(sorted(entry for entry in found if entry[0] != ignored))

    def _module(self, name: str) -> str:
        """Which files an import of folder/module could pick."""
        folder, module = os.path.split(self.path(name))
        found = [entry for entry in os.listdir(folder) if entry.partition(".")[0] == module]
        found = [entry for entry in found if entry == module or entry.endswith(_MODULE_ENDINGS)]
        return digest(sorted(found), os.path.isfile(os.path.join(folder, module, "__init__.py")))

    def _dists(self, name: str) -> str:
        entries = os.listdir(self.path(name))
        return digest(sorted(entry for entry in entries if entry.endswith(_DIST_ENDINGS)))

    def _env(self, name: str) -> str:
        # Hashed, because the answers are stored and a variable may hold a secret.
        if name == "*":
            return digest(sorted(self.environ.items()))
        return digest(name, [self.environ.get(name)])

    def _host(self, name: str) -> str:
        return digest(self.real_root if name == "folder" else repr(HOST_FACTS[name]()))

    def _python(self, _: str) -> str:
        """The interpreter, its packages, and the variables that C code reads out of sight."""
        packages = []
        for folder in SITE_DIRS:
            with suppress(FileNotFoundError):
                names = sorted(set(os.listdir(folder)) - {"__pycache__"})
                pointers = [Path(folder, name) for name in names if name.endswith(".pth")]
                packages += [*names, *(path.read_text("utf-8", "replace") for path in pointers)]
        native = sorted(item for item in self.environ.items() if item[0].startswith(_C_VARIABLES))
        installed = "\n".join(packages).replace(self.real_root, "")
        zone = self.ask("file:/etc/localtime")
        return digest(sys.version, sys.platform, installed, native, zone)


def _is_settled(signature: list[int | str]) -> bool:
    """Whether a further write is sure to change the signature, given how coarse clocks are."""
    if not signature or sys.platform == "win32":  # Its ctime is the time of creation.
        return False
    changed = int(signature[-1])
    tick = 0.1 if changed % 10**9 else 2.1
    return time.time_ns() - changed > tick * 10**9


_MODULE_ENDINGS = (".py", ".pyc", ".so", ".pyd")
_DIST_ENDINGS = (".dist-info", ".egg-info")
_C_VARIABLES = (
    *("PYTHON", "LANG", "LC_", "TZ", "LD_", "DYLD_"),
    *("NPY_", "NUMPY_", "OPENBLAS_", "OMP_", "MKL_", "FREETYPE_"),
)
_CHANGES = {
    "wrote": "{}, which it writes, changed",
    "list": "the files in {} changed",
    "module": "the module {} appeared or moved",
    "dists": "the packages in {} changed",
    "env": "the environment variable {} changed",
    "host": "the machine's {} changed",
    "python": "Python, its settings or the installed packages changed",
}
