"""How the summaries, the report and the errors write a count, a score and a list."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from snippets.compare import Transition

# Control characters, and those that reorder the text after them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def counted(number: int, noun: str, plural: str = "s") -> str:
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def score(correct: int, rows: int) -> str:
    """An accuracy, never without its count."""
    return f"{correct / rows:.3f} ({correct:,} of {rows:,})"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def some(items: Sequence[str], most: int = 10) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more if items else "none"


def named_sets(errors: Transition) -> dict[str, list[str]]:
    return {name.replace("_", " "): ids for name, ids in asdict(errors).items()}


def for_terminal(lines: Sequence[str]) -> str:
    """The lines as one text, in which data can neither break a line nor steer the terminal."""
    return "\n".join(UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], x) for x in lines)
