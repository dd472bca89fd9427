"""All that the book's Python says to readers, in one TOML file a language."""

from collections.abc import Iterable
from pathlib import Path

from asrun.phrases import load


def phrases(lang: str, group: str) -> dict[str, str]:
    """One table of that language's file."""
    return load(Path(__file__).parent, lang, group)


def listed(items: Iterable[str], lang: str) -> str:
    """The items in a row with that language's comma, or its word for none."""
    common = phrases(lang, "common")
    return common["comma"].join(items) or common["none"]


def score(correct: int, rows: int, lang: str) -> str:
    """An accuracy with its count."""
    template = phrases(lang, "common")["score"]
    return template.format(accuracy=correct / rows, correct=correct, rows=rows)


def change(before: object, after: object, lang: str) -> str:
    """An old value and the new one."""
    return phrases(lang, "common")["change"].format(before=before, after=after)


def team(label: str, lang: str) -> str:
    """The name of the team that a label stands for."""
    return phrases(lang, "teams")[label]


def recorded(value: object, lang: str) -> str:
    """A component's value in the reader's language, where that language has a phrase for it."""
    values = phrases(lang, "values")
    # A record gives preprocessing as its splitter and then its swaps: "str.split, old → new".
    name, *swaps = str(value).split(", ")
    if name not in values:
        return str(value)
    read_as, pairs = phrases(lang, "common")["read_as"], (swap.split(" → ") for swap in swaps)
    return listed([values[name], *(read_as.format(old=old, new=new) for old, new in pairs)], lang)
