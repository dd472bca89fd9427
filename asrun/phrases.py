"""Translated interface text: a folder with one TOML file a language, and in it a table a group."""

import tomllib
from functools import cache
from pathlib import Path


def load(folder: Path, language: str, group: str) -> dict[str, str]:
    """One group of that language's phrases. A phrase may hold `{fields}` for `str.format`.

    `zh-Hans` and `zh_CN` count as `zh`. English stands in for a language that has no file.
    """
    code = language.replace("_", "-").partition("-")[0].lower()
    return dict(_groups(folder, code)[group])  # A copy, so that no caller can change the cache.


@cache
def _groups(folder: Path, code: str) -> dict[str, dict[str, str]]:
    path = folder / f"{code}.toml"
    return tomllib.loads((path if path.is_file() else folder / "en.toml").read_text("utf-8"))
