"""python -m bench [PART...]: prints the tables of docs/authoring/speed.md."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import measure, side_by_side
from bench.books import FIRST_PAGE, SHAPES

ROOT = Path(__file__).parent.parent
PARTS = [*SHAPES, "memory", "book", "record"]


def memory_over_edits(folder: Path, seed: int) -> None:
    SHAPES["40"].write(book := folder / "memory", "asrun", seed)
    page, seen = book / f"docs/{FIRST_PAGE}.md", []
    with measure.preview(side_by_side.PROGRAMS["asrun"], book, FIRST_PAGE, "PROSE0") as server:
        original = page.read_text()
        for n in range(1, 201):
            text = original.replace("PROSE0", f"PROSE{n}.").replace("CODE0", f"CODE{n // 10}")
            page.write_text(text)
            server.wait_for(f"PROSE{n}.", 60)
            if n in (20, 100, 200):
                server.settle()
                seen.append(f"{measure.megabytes(server.process.pid):.0f} MB after {n}")
    print(f"Memory while serving 40 sections, every tenth edit to code: {', '.join(seen)} edits")


def this_book(folder: Path) -> None:
    book = folder / "book"
    for name in ("assets", "docs", "presentation", "runrecord", "snippets", "tests/results"):
        shutil.copytree(ROOT / name, book / name)
    shutil.copy(ROOT / "mkdocs.yml", book)
    name = "runs/loss-metric-errors"
    with measure.preview(side_by_side.PROGRAMS["asrun"], book, name, "<h1") as server:
        page = book / f"docs/{name}.md"
        text = page.read_text("utf-8")
        costs = [server.save(page, f"{text}\nPROSE{n}\n", f"PROSE{n}") for n in range(7)]
    seconds = median(cost.seconds for cost in costs if cost)
    print(f"This book in three languages, a prose edit to its longest page: {seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {' '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=0, help="for the books' text and data")
    parser.add_argument("--csv", type=Path, help="labelled texts for `record` (default: synthetic)")
    args = parser.parse_args()
    parts = args.parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if shapes := [part for part in parts if part in SHAPES]:
            print(side_by_side.HEADER)
        ours = {shape: side_by_side.compare(shape, folder, args.seed) for shape in shapes}
        for task in (
            ("cold build", "no change", "prose edit") if ours.keys() >= {"40", "400"} else ()
        ):
            small, large = ours["40"][task], ours["400"][task]
            slower, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
            print(
                f"From 40 to 400 sections, {task}: {slower:.1f}× the time, {larger:.1f}× the memory"
            )
        if "memory" in parts:
            memory_over_edits(folder, args.seed)
        if "book" in parts:
            this_book(folder)
    if "record" in parts:
        # From a new process, since a child's peak memory starts at its parent's.
        command = [sys.executable, "-u", "-m", "bench.record_speed", *filter(None, [args.csv])]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
