"""Cells in Quarto's spelling: their `#|` options, and the step that each makes."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import yaml
from markdown import Markdown
from markdown_exec import MarkdownConverter

from asrun.model import Fence, Step

CELL, OUTPUT = "{python}", "{output}"
_SWITCHES = {"echo": True, "eval": True, "output": True, "include": True, "warning": True}
_SWITCHES["error"] = False
_TEXTS = ("label", "fig-cap", "fig-alt", "tbl-cap")
_HEAD = re.compile(r"(?:[ \t]*(?:# ?\|.*)?(?:\n|\Z))*")


def is_ours(language: str, given: dict[str, str], options: dict[str, Any], *_: Any) -> bool:
    """SuperFences' validator. It takes `{python}` for an attribute of a fence with no language."""
    first, *others = given or [""]
    options.update(
        language=f"{{{first.rstrip(',')}}}", given={name: given[name] for name in others}
    )
    return options["language"] in (CELL, OUTPUT)


def read(fence: Fence) -> tuple[Fence, int]:
    """The cell with its options taken out of its code, and how many lines they filled."""
    for name in fence.given:
        raise ValueError(
            f"{name} is not an option here; a cell has them in lines of `#| key: value`"
        )
    head = _HEAD.match(fence.source)[0]  # type: ignore[index]
    try:
        given = yaml.safe_load(re.sub(r"(?m)^[ \t]*# ?\| ?", "", head)) or {}
    except yaml.YAMLError as error:
        cause = getattr(error, "problem", error)
        raise ValueError(f"the cell's options are not valid YAML: {cause}") from None
    if not isinstance(given, dict):
        raise ValueError("a cell's options are lines of `#| key: value`")
    for name, value in given.items():
        if name in _TEXTS and isinstance(value, str | int | float):
            given[name] = str(value)
        elif name in _TEXTS:
            raise ValueError(f"`{name}:` must be text; put it in quotes")
        elif name not in _SWITCHES:
            meant = get_close_matches(str(name), [*_SWITCHES, *_TEXTS], 1)
            advice = "".join(f"; did you mean `{option}:`?" for option in meant)
            raise ValueError(f"`{name}:` is not an option of a cell{advice}")
        elif not isinstance(value, bool) and (name, value) != ("output", "asis"):
            raise ValueError(f"`{name}:` must be true or false, not {value!r}")
    given["id"] = given.pop("label", "")
    return Fence(CELL, fence.source[len(head) :], given), head.count("\n")


def is_on(given: Mapping[str, Any], switch: str) -> bool:
    hidden = switch in ("echo", "output") and not given.get("include", True)
    return bool(given.get(switch, _SWITCHES[switch])) and not hidden


def step(cell: Fence) -> Step:
    """One that is not evaluated runs no code."""
    given = cell.given
    printing = "markdown" if given.get("output") == "asis" else "plain"
    return Step(
        "cell",
        cell.source if is_on(given, "eval") else "",
        status=is_on(given, "error") and is_on(given, "eval"),
        printing=printing if is_on(given, "output") else "nothing",  # type: ignore[arg-type]
        shows_warnings=is_on(given, "warning") and is_on(given, "output"),
    )


def caption(cell: Mapping[str, Any], md: Markdown, tag: str = "") -> str:
    """As HTML. While planning, its live values need the cell's `tag`."""
    text = (cell.get("fig-cap") or cell.get("tbl-cap") or "").replace("{python}", "{python}" + tag)
    converted = MarkdownConverter(md, update_toc=False).convert(text) if text else ""
    return str(converted).removeprefix("<p>").removesuffix("</p>")


def listing(cell: Fence) -> Fence:
    """The fence of markdown-exec's that looks the same."""
    is_shown = is_on(cell.given, "echo") and cell.source.strip()
    return Fence("python", cell.source, {"exec": "on", "source": "above" if is_shown else ""})
