"""A section's program: its module in snippets/, with all that it needs to run somewhere else."""

import re
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from asrun import imports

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
# Files that a section reads in every language, which no import reveals.
ALSO_READS = {"P7-4.3": [DATA.format("zh")], "P7-4.5": ["runrecord/report.css"]}
REGION_MARKER = re.compile(r"^ *# --8<-- \[.*\]\n", re.MULTILINE)


@dataclass(frozen=True)
class Program:
    section: str
    module: str
    args: list[str]  # the path of its CSV, if it reads one
    files: dict[str, str]  # text by path, the module's own first
    packages: set[str]  # what it imports from neither the project nor the standard library

    @property
    def main_file(self) -> str:
        return next(iter(self.files))

    def requirements(self) -> list[str]:
        """Its packages, pinned to the versions that built the page."""
        names = sorted(DISTRIBUTIONS.get(package, package) for package in self.packages)
        return [f"{name}=={version(name)}" for name in names]


def data_file(lang: str) -> str:
    """The inquiries that readers of that language see."""
    return DATA.format("zh" if lang == "zh" else "en")


def program(section: str, lang: str) -> Program:
    """The program of that section, with the CSV that readers of that language see."""
    if section not in MODULES:
        raise ValueError(f"{section} has no program: add it to MODULES in presentation/programs.py")
    args = [data_file(lang)] if section.startswith("P7-4.") else []
    return gather(section, [f"snippets.{name}" for name in MODULES[section]], args)


def gather(section: str, modules: list[str], args: list[str]) -> Program:
    """The program that runs the first of these modules, with all that they import and read."""
    reached = list(imports.walk((f"import {module}" for module in modules), "."))
    files = {m.path.as_posix(): REGION_MARKER.sub("", m.code) for m in reached if m.path}
    for path in args + ALSO_READS.get(section, []):
        files[path] = Path(path).read_text(encoding="utf-8")
    outside = {m.name for m in reached if not m.path and "." not in m.name}
    return Program(section, modules[0], args, files, outside - sys.stdlib_module_names)
