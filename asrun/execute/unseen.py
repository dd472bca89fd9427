"""The ways to read the outside world that Python cannot watch. Any of them rules out reuse."""

import sys
from collections.abc import Iterable
from importlib.machinery import EXTENSION_SUFFIXES

EVENTS = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile"),
        "it starts another program",
    ),
    **dict.fromkeys(
        ("os.fork", "os.forkpty", "_winapi.CreateProcess"), "it starts another process"
    ),
    **dict.fromkeys(
        ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"),
        "it uses the network",
    ),
    **dict.fromkeys(
        ("socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo", "socket.bind"),
        "it uses the network",
    ),
    "socket.gethostname": "it asks for the host's name",
    "sqlite3.connect": "it opens an SQLite database",
    "winreg.OpenKey": "it reads the registry",
    "os.getxattr": "it reads extended attributes",
    "os.listxattr": "it reads extended attributes",
    "cpython.PyInterpreterState_New": "it starts another interpreter",
}

# Functions that raise no audit event and whose answers are not worth comparing.
CALLS = {
    "os": ("statvfs", "getpid", "getppid", "getloadavg", "fstat"),
    "pwd": ("getpwuid", "getpwnam", "getpwall"),
    "grp": ("getgrgid", "getgrnam", "getgrall"),
    "time": ("tzset",),
}
# The standard modules that pass such an answer on to the author.
CALLED_THROUGH = {"statvfs": ("shutil",), "getpwuid": ("getpass", "pathlib")}

# Packages whose compiled parts only compute, or get their files from Python's `open`.
_COMPUTING = frozenset(
    """PIL _cffi_backend _cyutility _yaml charset_normalizer contourpy fontTools kiwisolver
    markupsafe matplotlib msgpack numpy orjson pandas pydantic_core regex rpds scipy sklearn
    statsmodels tomli ujson wrapt yaml""".split()  # noqa: SIM905
)
# Packages that look at the machine only to size their thread pools.
_TUNING = frozenset({"joblib", "threadpoolctl"})
# Exceptions to the above, and the standard library's own native readers.
_READERS = (
    *("PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
    *("scipy.io._fast_matrix_market._fmm_core", "_dbm", "_gdbm", "_tkinter"),
)
# pandas and joblib load these whenever they are installed, without reading through them.
_BYSTANDERS = ("pyarrow.lib", "pyarrow._compute", "psutil.", "numexpr.", "bottleneck.", "lz4.")
BYSTANDING_PACKAGES = frozenset(name.partition(".")[0] for name in _BYSTANDERS)


def is_trusted(module: str) -> bool:
    """Whether what this module learns about the machine leaves its results alone."""
    package = module.partition(".")[0]
    return package in _COMPUTING or package in _TUNING


def native_reader(modules: Iterable[str], authors_imports: set[str]) -> str:
    """Names a compiled module that may have read files itself, if one is loaded."""
    for name in modules:
        package = name.partition(".")[0]
        file = module_file(name)
        if not name.startswith(_READERS):
            if not file.endswith(tuple(EXTENSION_SUFFIXES)):
                continue
            if package in sys.stdlib_module_names or name.endswith("__mypyc"):
                continue
            # Cython also files some modules under a bare name; the full one is checked too.
            if is_trusted(name) or is_trusted(_real_name(name)):
                continue
            if name.startswith(_BYSTANDERS) and package not in authors_imports:
                continue
        return f"it uses {name}, compiled code that can read files unseen"
    return ""


def module_file(name: str) -> str:
    """Where a loaded module came from, without waking a lazy module."""
    try:
        return str(object.__getattribute__(sys.modules[name], "__dict__").get("__file__") or "")
    except (AttributeError, KeyError):
        return ""


def _real_name(name: str) -> str:
    return str(getattr(getattr(sys.modules[name], "__spec__", None), "name", name))
