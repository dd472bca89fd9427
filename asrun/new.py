"""`asrun new`: writes a small working book."""

import subprocess
import sys
from datetime import date
from pathlib import Path

from asrun.execute.world import PACKAGE_DIR, walk
from asrun.versions.identity import next_version

_STARTER = Path(PACKAGE_DIR, "starter")


def new(folder: Path, today: date) -> int:
    files = {}
    for source in map(Path, walk(str(_STARTER))):
        # Packaging tools leave out hidden files.
        name = source.relative_to(_STARTER).as_posix().replace("gitignore", ".gitignore")
        files[folder / name] = source.read_text("utf-8").replace(
            "v0000.00.00", next_version(None, today)
        )
    taken = [
        path for path in (*files, folder / "tests/results") if path.exists() or path.is_symlink()
    ]
    parents = {parent for path in files for parent in path.parents if parent.is_file()}
    if taken := sorted({*taken, *parents}):
        print(*(f"{path}: already exists" for path in taken), sep="\n", file=sys.stderr)
        print("asrun new: nothing was written", file=sys.stderr)
        return 1
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    # Its accepted results come from a run too.
    status, log = _accept(folder)
    if status:
        print(log, file=sys.stderr)
        return 1
    print(f"Wrote a book in {folder}. In that folder, run `mkdocs serve` or `asrun check`.")
    return 0


def _accept(folder: Path) -> tuple[int, str]:
    command = [sys.executable, "-P", "-m", "asrun", "accept"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        try:
            log = process.communicate()[0]
        finally:
            process.terminate()  # `subprocess.run` would kill it, and leave its temporary site.
            process.wait()
    return process.returncode, log
