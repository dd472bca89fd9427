"""One book, built and previewed by each tool in turn."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import measure
from bench.books import FIRST_DATA, FIRST_PAGE, SHAPES
from bench.measure import Cost

OURS = Path(sys.executable).parent
PEERS = Path(__file__).parent.parent / "build/peers/bin"
PROGRAMS = {
    "asrun": str(OURS / "mkdocs"),
    "zensical": str(PEERS / "zensical"),
    "markdown-exec": str(PEERS / "mkdocs"),
}
# A peer that takes minutes for each edit is timed once, and one that takes seconds, three times.
_REPEATS, _EDITS = 3, 7

# For each task and tool, its costs; None stands for a stale page.
Costs = dict[str, dict[str, list[Cost | None]]]


def compare(shape: str, folder: Path, seed: int) -> dict[str, Cost]:
    """Prints the table's rows for one shape, and returns asrun's own costs."""
    costs: Costs = defaultdict(lambda: defaultdict(list))
    books = {tool: folder / f"{shape}-{tool}" for tool in PROGRAMS}
    for tool, book in books.items():
        SHAPES[shape].write(book, tool, seed)
    for _ in range(_REPEATS if shape == "40" else 1):
        for tool, book in books.items():  # In turn, so that a slow spell falls on all.
            for leftover in (".cache", "site"):
                shutil.rmtree(book / leftover, ignore_errors=True)
            costs["cold build"][tool].append(measure.command([PROGRAMS[tool], "build"], book))
    for tool, book in books.items():
        keeps_nothing = tool == "markdown-exec"
        if keeps_nothing and shape == "400":  # It would repeat its cold build five times.
            continue
        for _ in range(1 if keeps_nothing else _REPEATS):
            costs["no change"][tool].append(measure.command([PROGRAMS[tool], "build"], book))
        for task, cost in _edits(tool, book, shape, 1 if keeps_nothing else _EDITS):
            costs[task][tool].append(cost)
    if shape == "40":
        costs["asrun check (peers: cold build)"] = {
            **costs["cold build"],
            "asrun": [measure.command([str(OURS / "asrun"), "check"], books["asrun"])],
        }
    typical = {task: {t: _typical(c) for t, c in tools.items()} for task, tools in costs.items()}
    for task, tools in typical.items():
        print(_row(SHAPES[shape].title, task, tools), flush=True)
    return {task: cost for task, tools in typical.items() if (cost := tools["asrun"])}


def _edits(tool: str, book: Path, shape: str, count: int) -> Iterator[tuple[str, Cost | None]]:
    page = book / f"docs/{FIRST_PAGE}.md"

    def edited(old: str, new: str) -> str:
        return page.read_text().replace(old, new)

    with measure.preview(PROGRAMS[tool], book, FIRST_PAGE, "PROSE0") as server:
        if shape == "slow":  # An author's first edit comes after reading the page.
            server.wait_for("never shown", 12)
        for n in range(1, count + 1):
            yield "prose edit", server.save(page, edited(f"PROSE{n - 1}", f"PROSE{n}"), f"PROSE{n}")
        for n in range(1, min(count, _REPEATS) + 1):
            cost = server.save(page, edited(f"CODE{n - 1}", f"CODE{n}"), f"code{n}")
            yield "code edit", cost
            if tool == "asrun" and cost and shape in ("40", "400"):
                yield "code edit, less the page's run", Cost(cost.seconds - server.last_run())
        if shape in ("40", "400"):
            data = book / FIRST_DATA
            rows = data.read_text().partition("\n")[2]
            yield "data edit", server.save(data, rows, "rows499", patience=20)
        if shape == "slow" and tool == "asrun":
            value = page.read_text() + "\nAdded `{python} f'value{x}'`.\n"
            yield "new live value", server.save(page, value, "value42")


def _typical(costs: list[Cost | None]) -> Cost | None:
    measured = [cost for cost in costs if cost]
    if len(measured) < len(costs):
        return None
    return Cost(median(c.seconds for c in measured), max(c.megabytes for c in measured))


HEADER = (
    "| book | task | asrun | Zensical | markdown-exec | fastest peer ÷ asrun |\n"
    "| --- | --- | --: | --: | --: | --: |"
)


def _row(book: str, task: str, tools: dict[str, Cost | None]) -> str:
    def cell(tool: str) -> str:
        if not (cost := tools.get(tool)):
            return "stale" if tool in tools else ""
        return f"{cost.seconds:.2f} s" + (f", {cost.megabytes:.0f} MB" if cost.megabytes else "")

    peers = [cost.seconds for tool, cost in tools.items() if cost and tool != "asrun"]
    ratio = f"{min(peers) / ours.seconds:.2f}" if peers and (ours := tools["asrun"]) else ""
    return "| " + " | ".join([book, task, *map(cell, PROGRAMS), ratio]) + " |"
