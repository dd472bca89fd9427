"""Where two lists of lines differ, in linear time. difflib's is quadratic when many do."""

from collections import Counter
from collections.abc import Iterator, Sequence


def hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each run of changes: where it starts among the new lines, what went, and what came."""
    surplus = Counter(old)  # How many more of each line lie ahead in the old than in the new.
    surplus.subtract(new)
    i = j = 0
    while i < len(old) or j < len(new):
        old_start, new_start = i, j
        while i < len(old) and j < len(new) and old[i] != new[j]:
            went, came = surplus[old[i]] > 0, surplus[new[j]] < 0
            # If neither, lines have moved, and both are told as changed.
            if went or not came:
                surplus[old[i]] -= 1
                i += 1
            if came or not went:
                surplus[new[j]] += 1
                j += 1
        if i == len(old) or j == len(new):
            i, j = len(old), len(new)
        if (i, j) != (old_start, new_start):
            yield new_start, list(old[old_start:i]), list(new[new_start:j])
        i, j = i + 1, j + 1
