"""A section's program: its module in snippets/, with all that it needs to run somewhere else."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

# The first module of each is the one to run.
MODULES = {
    "P7-3.1": ["one_wrong_label"],
    "P7-3.2": ["noisy_labels"],
    "P7-4.1": ["routing"],
    "P7-4.2": ["change_one_thing"],
    "P7-4.3": ["library_record"],
    "P7-4.4": ["seven_rows"],
    "P7-4.5": ["run_record", "compare_runs"],
}
DISTRIBUTIONS = {"sklearn": "scikit-learn", "charset_normalizer": "charset-normalizer"}
DATA = "assets/data/support-routing.{}.csv"
# Files that a section reads in every language.
ALSO_READS = {"P7-4.3": [DATA.format("zh")]}
REGION_MARKER = re.compile(r"^ *# --8<-- \[.*\]\n", re.MULTILINE)


@dataclass(frozen=True)
class Program:
    section: str
    module: str
    args: list[str]  # the path of its CSV, if it reads one
    files: dict[str, str]  # text by path, the module's own first

    @property
    def main_file(self) -> str:
        return next(iter(self.files))

    def requirements(self) -> list[str]:
        """The packages that it imports, pinned to the versions that built the page."""
        code = (text for path, text in self.files.items() if path.endswith(".py"))
        imported = {name.partition(".")[0] for text in code for name in _imports(text)}
        packages = imported - sys.stdlib_module_names - {"snippets"}
        names = sorted(DISTRIBUTIONS.get(package, package) for package in packages)
        return [f"{name}=={version(name)}" for name in names]


def program(section: str, lang: str) -> Program:
    """The program of that section, with the CSV that readers of that language see."""
    if section not in MODULES:
        raise ValueError(f"{section} has no program: add it to MODULES in presentation/programs.py")
    modules = [f"snippets.{name}" for name in MODULES[section]]
    files: dict[str, str] = {}
    for module in [*modules, "snippets"]:
        _gather(module, files)
    args = [DATA.format("zh" if lang == "zh" else "en")] if section.startswith("P7-4.") else []
    for path in args + ALSO_READS.get(section, []):
        files[path] = _read(Path(path))
    return Program(section, modules[0], args, files)


def _gather(module: str, files: dict[str, str]) -> None:
    """Add the module and what it imports from snippets/. A subpackage comes whole."""
    package, *inner = module.split(".")
    if package != "snippets":
        return
    place = Path(package, inner[0] if inner else "__init__")
    for path in sorted(place.glob("*.*")) if place.is_dir() else [place.with_suffix(".py")]:
        if path.as_posix() not in files:
            files[path.as_posix()] = text = _read(path)
            for imported in _imports(text) if path.suffix == ".py" else ():
                _gather(imported, files)


def _imports(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "snippets":
            yield from (f"snippets.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _read(path: Path) -> str:
    return REGION_MARKER.sub("", path.read_text(encoding="utf-8"))
