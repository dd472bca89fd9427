"""Chooses and loads the heavy packages that a page's template imports ahead of it.

The choice follows from the page's own code, so no page's result depends on its neighbours.
"""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from asrun import imports
from asrun.model import Step

# Only packages that are slow to import and safe to fork.
_MODULES = {
    "numpy": ("numpy", "numpy.random"),
    "matplotlib": ("matplotlib.figure", "matplotlib.backends.backend_svg"),
    "matplotlib.pyplot": ("matplotlib.pyplot",),
    "pandas": ("pandas",),
    "IPython": ("IPython",),
    "scipy": ("scipy.stats",),
    "sklearn": ("sklearn.linear_model", "sklearn.model_selection"),
}
_BRINGS = {"matplotlib": {"numpy"}, "pandas": {"numpy"}, "scipy": {"numpy"}}
_BRINGS["sklearn"] = {"numpy", "scipy"}
# Code that may change how a package starts has to come before that package's import.
_SETS_THE_STAGE = re.compile(r"environ|putenv|dotenv|chdir|sys\.(?:path|modules|meta_path)")


def packages_for(steps: Iterable[Step], root: str) -> tuple[str, ...]:
    """The heavy packages that this code imports, itself or through the project's modules."""
    codes = [_as_python(step) for step in steps]
    if any(map(_SETS_THE_STAGE.search, codes)):
        return ()
    found = set()
    for module in imports.walk(codes, root):
        hides_a_package = module.path and module.name in _MODULES
        if hides_a_package or _SETS_THE_STAGE.search(module.code):
            return ()
        if module.name in _MODULES:
            found.add(module.name)
    return tuple(sorted(found.union(*(_BRINGS.get(name, ()) for name in found))))


def _as_python(step: Step) -> str:
    """A cell needs IPython, and its magics would keep its imports from being seen."""
    is_cell = step.kind == "cell" and step.code
    return "import IPython\n" + re.sub(r"(?m)^[%!].*", "", step.code) if is_cell else step.code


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
