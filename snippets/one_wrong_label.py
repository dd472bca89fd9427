"""P7-3.1: what one wrong training label does to a nearest-neighbour classifier."""

# --8<-- [start:world]
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any


@dataclass(frozen=True)
class Point:
    id: str
    x: float
    label: int


def true_class(x: float) -> int:
    """The rule of this made-up world. It is written here, not learned."""
    return 1 if x >= 0 else 0


def labelled(prefix: str, positions: list[float]) -> list[Point]:
    """Points with their true labels, numbered from 1."""
    numbered = enumerate(positions, 1)
    return [Point(f"{prefix}{n}", x, true_class(x)) for n, x in numbered]


ROWS = labelled("R", [-3, -1, 1, 3])
QUERIES = labelled("Q", [-2, -0.5, 0.5, 2, 2.5])
# --8<-- [end:world]


# --8<-- [start:classifier]
def nearest(rows: list[Point], x: float) -> list[Point]:
    """The rows at the least distance from x. Two of them make a tie."""
    least = min(abs(row.x - x) for row in rows)
    return [row for row in rows if abs(row.x - x) == least]


def neighbour(rows: list[Point], x: float, tie: str = "smaller") -> Point:
    """The row whose label x gets. The "smaller" or "larger" ID wins a tie."""
    choose = {"smaller": min, "larger": max}[tie]
    return choose(nearest(rows, x), key=lambda row: row.id)


def errors(rows: list[Point], queries: list[Point], tie: str = "smaller") -> list[str]:
    """The IDs of the queries whose label differs from their neighbour's."""
    return [q.id for q in queries if neighbour(rows, q.x, tie).label != q.label]
    # --8<-- [end:classifier]


# --8<-- [start:flip]
def flip(rows: list[Point], ids: Collection[str]) -> list[Point]:
    """A copy of the rows in which those with these IDs have the other label."""
    if unknown := set(ids) - {row.id for row in rows}:
        raise ValueError(f"no training row has the ID {min(unknown)!r}")
    return [replace(r, label=1 - r.label) if r.id in ids else r for r in rows]


@dataclass(frozen=True)
class Version:
    rows: list[Point]
    queries: list[Point]


def changed_label(before: Version, after: Version) -> str:
    """The ID of the one relabelled row. Any other difference is an error."""
    if before.queries != after.queries:
        raise ValueError("the queries differ")
    if [(r.id, r.x) for r in before.rows] != [(r.id, r.x) for r in after.rows]:
        raise ValueError("a row's ID or feature differs")
    changed = [a.id for a, b in zip(before.rows, after.rows, strict=True) if a != b]
    if len(changed) != 1:
        raise ValueError(f"{len(changed)} labels differ, not one")
    return changed[0]
    # --8<-- [end:flip]


def regions(rows: list[Point], low: float = -4, high: float = 4) -> list[tuple[float, float, int]]:
    """(start, end, predicted class) of each stretch of the line from low to high."""
    ordered = sorted(rows, key=lambda row: row.x)
    stretches, start = [], low
    for left, right in pairwise(ordered):
        if left.label != right.label:
            boundary = (left.x + right.x) / 2
            stretches.append((start, boundary, left.label))
            start = boundary
    return [*stretches, (start, high, ordered[-1].label)]


def outcomes(flipped: Collection[str] = ("R3",), tie: str = "smaller") -> list[dict[str, Any]]:
    """Each query's neighbour, distance, prediction and error, before and after the flips."""
    rows = flip(ROWS, flipped)
    table = []
    for query in QUERIES:
        before, after = neighbour(ROWS, query.x, tie), neighbour(rows, query.x, tie)
        table.append(
            {
                "query": query.id,
                "x": query.x,
                "truth": query.label,
                "neighbour": after.id,
                "tied_with": next((r.id for r in nearest(rows, query.x) if r != after), ""),
                "distance": abs(after.x - query.x),
                "before": before.label,
                "after": after.label,
                "wrong_before": before.label != query.label,
                "wrong_after": after.label != query.label,
            }
        )
    return table


def findings() -> dict[str, Any]:
    """The section's published figures."""
    clean, noisy = Version(ROWS, QUERIES), Version(flip(ROWS, ["R3"]), QUERIES)
    flipped = changed_label(clean, noisy)
    return {
        "flipped": flipped,
        "queries": outcomes([flipped]),
        "training_errors": {
            "before": errors(clean.rows, clean.rows),
            "after": errors(noisy.rows, noisy.rows),
        },
        "wrong_by_flipped_row": {
            row.id: {
                tie: errors(flip(ROWS, [row.id]), QUERIES, tie) for tie in ("smaller", "larger")
            }
            for row in ROWS
        },
    }


def main() -> None:
    found = findings()
    print(f"query     x  truth  neighbour  distance  clean  {found['flipped']} flipped")
    line = "{query:5} {x:5g} {truth:6} {neighbour:>10} {distance:9g} {before:6} {after:11}"
    for query in found["queries"]:
        print(line.format(**query))
    print("\nwrong queries by flipped row (smaller ID wins / larger ID wins)")
    for row, by_tie in found["wrong_by_flipped_row"].items():
        print(f"{row}:", " / ".join(", ".join(ids) or "none" for ids in by_tie.values()))


if __name__ == "__main__":
    main()
