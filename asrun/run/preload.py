"""Chooses and loads the heavy packages that a page's template imports ahead of it.

The choice follows from the page's own code, so no page's result depends on its neighbours.
"""

import ast
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path

# Only packages that are slow to import and safe to fork.
_MODULES = {
    "numpy": ("numpy", "numpy.random"),
    "matplotlib": ("matplotlib.figure", "matplotlib.backends.backend_svg"),
    "matplotlib.pyplot": ("matplotlib.pyplot",),
    "pandas": ("pandas",),
    "scipy": ("scipy.stats",),
    "sklearn": ("sklearn.linear_model", "sklearn.model_selection"),
}
_BRINGS = {"matplotlib": {"numpy"}, "pandas": {"numpy"}, "scipy": {"numpy"}}
_BRINGS["sklearn"] = {"numpy", "scipy"}
# Code that may change how a package starts has to come before that package's import.
_SETS_THE_STAGE = re.compile(r"environ|putenv|dotenv|chdir|sys\.(?:path|modules|meta_path)")


def packages_for(sources: Iterable[str], root: str) -> tuple[str, ...]:
    """The heavy packages that this code imports, itself or through the project's modules."""
    pending = [(source, "") for source in sources]
    seen: set[str] = set()
    while pending:
        source, package = pending.pop()
        if _SETS_THE_STAGE.search(source):
            return ()
        for name in set(_imports(source, package)) - seen:
            seen.add(name)
            for path, parent in _files(name, root):
                if name in _MODULES:  # The project's own module hides the package.
                    return ()
                pending.append((path.read_text("utf-8", "replace"), parent))
    found = seen & _MODULES.keys()
    return tuple(sorted(found.union(*(_BRINGS.get(name, ()) for name in found))))


def load(packages: Iterable[str]) -> None:
    for package in packages:
        # The page's own import will raise the error again, where the author can see it.
        with suppress(Exception):
            for module in _MODULES[package]:
                import_module(module)
            if package == "matplotlib":
                _draw_once()


def _draw_once() -> None:
    """The first figure in a process takes far longer than later ones."""
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots().plot([0, 1])
    figure.savefig(io.StringIO(), format="svg", metadata={"Date": None})


def _files(name: str, root: str) -> Iterator[tuple[Path, str]]:
    stem = Path(root, *name.split("."))
    if (path := stem / "__init__.py").is_file():
        yield path, name
    elif (path := stem.with_suffix(".py")).is_file():
        yield path, name.rpartition(".")[0]


@lru_cache(maxsize=256)
def _imports(source: str, package: str) -> list[str]:
    """Every module that the source may import, with the packages above it."""
    names: list[str] = []
    if "import" not in source:
        return names
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                base = package.rsplit(".", node.level - 1)[0] if node.level else ""
                module = ".".join(filter(None, [base, node.module]))
                names += [f"{module}.{alias.name}" for alias in node.names if module]
    return [name.rsplit(".", up)[0] for name in names for up in range(name.count(".") + 1)]
