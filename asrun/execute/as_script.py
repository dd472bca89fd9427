"""Makes a page's functions and classes behave as a script's, although no file holds them."""

import ast
import linecache
import re
import sys
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any

from asrun.execute.loading import when_imported

PAGE_MODULE = "__page_"
_POOLS = re.compile(r"\b(?:multiprocessing|ProcessPoolExecutor)\b")
_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_PICKLERS = ("cloudpickle", "joblib.externals.cloudpickle")
_files: dict[str, list[str]] = {}  # The steps that each namespace has run, by their file names.


def install() -> None:
    when_imported("inspect", _find_classes)
    when_imported("multiprocessing.spawn", _send_pages_along)
    for name in _PICKLERS:
        when_imported(name, lambda _: _pickle_pages_by_value())


def namespace(session: str, filename: str, code: str) -> dict[str, Any]:
    """Where this step runs. Its code is noted for tracebacks and `inspect`."""
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    # A real module, because dataclasses and pickle look their classes up in sys.modules.
    name = f"{PAGE_MODULE}{session.replace('.', '·')}__"
    _files.setdefault(name, []).append(filename)
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        _pickle_pages_by_value()
    return vars(sys.modules[name])


def share_as_main(name: str) -> None:
    """What a cell defines belongs to `__main__`."""
    _files["__main__"] = _files[name]


def open_main_guards(tree: ast.Module, filename: str, module: str) -> None:
    """A block is no `__main__`, but Python's manual puts every process pool under that guard."""
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test) in _GUARDS:
            if _defining(module, _POOLS):
                node.test = ast.copy_location(ast.Constant(True), node.test)
            else:
                note = "this is skipped: a block does not run as `__main__`"
                print(f"{filename}:{node.lineno}: {note}", file=sys.stderr)


def _defining(module: str, pattern: re.Pattern[str]) -> str:
    """The last of that namespace's steps to hold the pattern."""
    files = reversed(_files.get(module, ()))
    return next((file for file in files if pattern.search("".join(linecache.getlines(file)))), "")


def _find_classes(inspect: Any) -> None:
    getfile = inspect.getfile

    @wraps(getfile)
    def in_a_step(thing: Any) -> Any:
        if isinstance(thing, type) and thing.__module__ in _files:
            statement = re.compile(rf"(?m)^\s*class\s+{re.escape(thing.__name__)}\b")
            return _defining(thing.__module__, statement) or getfile(thing)
        return getfile(thing)

    inspect.getfile = in_a_step


def _pickle_pages_by_value() -> None:
    """joblib's and Dask's workers cannot import a page, so they must be sent its functions."""
    for name in _PICKLERS:
        if register := getattr(sys.modules.get(name), "register_pickle_by_value", None):
            for page in _files.keys() - {"__main__"}:
                register(sys.modules[page])


def _send_pages_along(spawn: Any) -> None:
    """A spawned process would import the script. It gets the page's definitions instead."""
    prepare = spawn.get_preparation_data
    spawn.get_preparation_data = lambda name: prepare(name) | {"asrun": [*map(_Page, _files)]}


class _Page:
    def __init__(self, name: str) -> None:
        self._name = name

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        defined = {
            name: value
            for name, value in vars(sys.modules[self._name]).items()
            if callable(value) and getattr(value, "__module__", None) == self._name
        }
        try:
            return _receive, (self._name, cloudpickle.dumps(defined))
        except Exception:  # One of them uses an open file, say. That matters only if it is called.
            for name, value in defined.items():
                try:
                    cloudpickle.dumps(value)
                except Exception as error:
                    defined[name] = _refusal(f"{name} cannot go to another process: {error}")
        return _receive, (self._name, cloudpickle.dumps(defined))


def _refusal(message: str) -> Callable[..., None]:
    def refuse(*_: object, **__: object) -> None:
        raise TypeError(message)

    return refuse


def _receive(name: str, pickled: bytes) -> None:
    """In the new process. Unpickling waits, since it may import what is not on the path yet."""
    import pickle

    module = sys.modules[name] = ModuleType(name)

    def first_use(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        del module.__getattr__
        vars(module).update(pickle.loads(pickled))
        return getattr(module, attribute)

    module.__getattr__ = first_use  # type: ignore[method-assign]
