"""Finds a page's plain Python listings and their typed outputs, and converts their fences."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from textwrap import dedent
from typing import NamedTuple

_OPENER = re.compile(r"(\ufeff?[ \t>]*)(`{3,}|~{3,})[ \t]*(\{? *\.?[\w+-]*)([^`\r\n]*)")
_PYTHON = ("python", "py", "python3", "py3", "pycon", "ipython", "ipython3")
_PLAIN = ("", "text", "txt", "plain", "plaintext", "none", "output", "console", "stdout")
_INSTALL = re.compile(r"(?m)^\s*[!%$]?\s*(?:python3? -m )?(?:pip3?|uv|conda|mamba|apt(?:-get)?) ")
_KEPT_OPTIONS = re.compile(r"""(?:\s*(?:title|linenums|hl_lines)=(["']).*?\1)*\s*""")


class Block(NamedTuple):
    first: int  # The lines of its opener and its closer.
    last: int
    language: str
    options: str
    text: str


class Listing(NamedTuple):
    code: Block
    output: Block | None
    obstacle: str  # Why it cannot be converted, if that is plain without running it.


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def blocks(text: str) -> Iterator[Block]:
    lines, number = lines_of(text), 0
    while number < len(lines):
        number += 1
        if "<!--" in lines[number - 1] and "`" not in lines[number - 1]:
            ends = (n for n in range(number - 1, len(lines)) if "-->" in lines[n])
            number = next(ends, number - 1) + 1
        elif opener := _OPENER.fullmatch(lines[number - 1].rstrip("\r\n")):
            indent, ticks, language, options = opener.groups()
            closers = (n for n in range(number, len(lines)) if lines[n].strip(" \t>\r\n") == ticks)
            if (last := next(closers, None)) is not None:
                inside = (
                    line[len(indent.lstrip("\ufeff")) :].rstrip() for line in lines[number:last]
                )
                yield Block(number, last + 1, language.lower(), options, "\n".join(inside))
                number = last + 1


def find(text: str) -> list[Listing]:
    """An output is the next fence, if that is plain text and no heading lies between."""
    found, lines, listings = list(blocks(text)), lines_of(text), []
    for code, after in zip(found, [*found[1:], None], strict=False):
        if code.language in _PYTHON and "exec=" not in code.options and code.text.strip():
            is_output = (
                after
                and after.language in _PLAIN
                and not (_is_session(code) or after.text.lstrip().startswith(("$ ", ">>> ")))
                and not any(
                    re.match("#{1,6} ", line) for line in lines[code.last : after.first - 1]
                )
            )
            listings.append(Listing(code, after if is_output else None, _obstacle(code)))
    return listings


def converted(text: str, listings: Iterable[Listing]) -> str:
    """Only the opening lines of their fences change."""
    lines = lines_of(text)

    def reopen(block: Block, info: str) -> None:
        line = lines[block.first - 1]
        opener = _OPENER.match(line)
        assert opener
        lines[block.first - 1] = opener[1] + opener[2] + info + line[opener.end() :]

    for code, output, _ in listings:
        if _is_session(code):
            reopen(code, f'pycon exec="on" interactive="on"{code.options}')
        elif code.options.strip():  # A cell has no title or marked lines.
            reopen(code, f'python exec="on" source="above" result="text"{code.options}')
        else:
            reopen(code, "{python}")
        if output:
            reopen(output, f"{{output{output.options.rstrip()}}}")
    return "".join(lines)


def _is_session(code: Block) -> bool:
    return code.text.lstrip().startswith(">>>")


def _obstacle(code: Block) -> str:
    if _INSTALL.search(code.text):
        return "it installs packages"
    if not _KEPT_OPTIONS.fullmatch(code.options) or (_is_session(code) and code.options.strip()):
        return "its fence has options that would be lost"
    if _is_session(code):
        return ""
    python = re.sub(r"(?m)^(\s*)(?:[%!]|-+8<-).*", r"\1pass", dedent(code.text))
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(python).body
    except (SyntaxError, ValueError):
        return "it is a fragment"
    return "it is a fragment" if any(ast.unparse(line) == "..." for line in body) else ""
