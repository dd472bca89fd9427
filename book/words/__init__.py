"""The labels of tables, figures, flowcharts and the run record: one TOML file a language."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def words(lang: str, group: str) -> dict[str, str]:
    """One table of that language's file. A label may hold `{fields}` for `str.format`."""
    text = Path(__file__).with_name(f"{lang}.toml").read_text(encoding="utf-8")
    labels: dict[str, str] = tomllib.loads(text)[group]
    return labels
