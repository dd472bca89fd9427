"""What a piece of code imports, itself or through the project's modules, without running it."""

import ast
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class Module(NamedTuple):
    """A name that may be imported. Only a module of the project has a path and code."""

    name: str
    path: Path | None = None
    code: str = ""


def walk(codes: Iterable[str], root: str | Path) -> Iterator[Module]:
    """Each module that the pieces of code reach, once, the nearest first.

    An import counts wherever it stands, even in a function that is never called. `from a.b import
    c` gives `a.b.c`, which may be a module, `a.b` and `a`. Code that does not parse gives nothing.
    """
    pending = deque((code, "") for code in codes)
    seen: set[str] = set()
    while pending:
        for name in _imported_names(*pending.popleft()):
            if name not in seen:
                seen.add(name)
                module, package = _find(name, root)
                yield module
                if module.path:
                    pending.append((module.code, package))


def _find(name: str, root: str | Path) -> tuple[Module, str]:
    """The module, and the package that its relative imports start from."""
    stem = Path(root, *name.split("."))
    places = {stem / "__init__.py": name, stem.with_suffix(".py"): name.rpartition(".")[0]}
    for path, package in places.items():
        if path.is_file():
            return Module(name, path, path.read_text("utf-8", "replace")), package
    return Module(name), ""


@lru_cache(maxsize=256)
def _imported_names(code: str, package: str) -> tuple[str, ...]:
    """Every module that the code may import, with the packages above it."""
    if "import" not in code:
        return ()
    names: list[str] = []
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                base = package.rsplit(".", node.level - 1)[0] if node.level else ""
                module = ".".join(filter(None, [base, node.module]))
                names += [f"{module}.{alias.name}" for alias in node.names if module]
    return tuple(name.rsplit(".", up)[0] for name in names for up in range(name.count(".") + 1))
