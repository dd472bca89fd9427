"""The labels of tables, figures, flowcharts and the run record: one TOML file a language."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path


@cache
def words(lang: str, group: str) -> dict[str, str]:
    """One table of that language's file. A label may hold `{fields}` for `str.format`."""
    text = Path(__file__).with_name(f"{lang}.toml").read_text(encoding="utf-8")
    labels: dict[str, str] = tomllib.loads(text)[group]
    return labels


def listed(items: Iterable[str], lang: str) -> str:
    """The items in a row with that language's comma, or its word for none."""
    common = words(lang, "common")
    return common["comma"].join(items) or common["none"]


def score(correct: int, rows: int, lang: str) -> str:
    """An accuracy with its count."""
    template = words(lang, "common")["score"]
    return template.format(accuracy=correct / rows, correct=correct, rows=rows)


def change(before: object, after: object, lang: str) -> str:
    """An old value and the new one."""
    return words(lang, "common")["change"].format(before=before, after=after)


def team(label: str, lang: str) -> str:
    """The name of the team that a label stands for."""
    return words(lang, "teams")[label]


def recorded(value: object, lang: str) -> str:
    """A component's value in the reader's language, where that language has words for it."""
    values = words(lang, "values")
    # A record gives preprocessing as its splitter and then its swaps: "str.split, old → new".
    name, *swaps = str(value).split(", ")
    if name not in values:
        return str(value)
    read_as, pairs = words(lang, "common")["read_as"], (swap.split(" → ") for swap in swaps)
    return listed([values[name], *(read_as.format(old=old, new=new) for old, new in pairs)], lang)
