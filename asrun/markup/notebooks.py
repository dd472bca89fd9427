"""Turns a notebook or a percent script into the Markdown of a page. Stored outputs are ignored."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_TAGS = {
    "raises-exception": "error: true",
    **dict.fromkeys(("remove-cell", "remove_cell"), "include: false"),
    **dict.fromkeys(("remove-input", "remove_input", "hide-input"), "echo: false"),
    **dict.fromkeys(("remove-output", "remove_output"), "output: false"),
    "skip-execution": "eval: false",
}
_ITEM = re.compile(r"( *)(?:[-*+]|\d+\.) +\S")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")
_RELATIVE_PICTURE = re.compile(r"""(<img\b[^>]*\bsrc=["'])(?![\w+.-]+:|/)""")


class Converted(NamedTuple):
    text: str
    origins: Sequence[str] = ()  # For each of its lines, where the author will find it.
    fault: str = ""


def convert(content: bytes, ending: str, up: str) -> Converted:
    """`up` leads from the page's address to its file's folder, for pictures in raw HTML."""
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
        if ending == ".qmd":  # That is Markdown with cells already.
            return Converted(text)
        import jupytext

        notebook = jupytext.reads(text, fmt="ipynb" if ending == ".ipynb" else "py:percent")
        language = notebook.metadata.get("kernelspec", {}).get("language", "python")
        if language.lower() != "python":
            return Converted("", fault=f"its kernel is for {language}, and asrun runs only Python")
        lines = [
            (line, number, within)
            for number, cell in enumerate(notebook.cells, 1)
            for line, within in (*_lines(cell, number == 1, up), ("", 1))
        ]
    except Exception as error:
        cause = str(error).partition("\n")[0][:200]
        return Converted("", fault=f"this is not a notebook that can be read: {cause}")
    in_cells = [f"cell {number}, line {within}" for _, number, within in lines]
    markdown = [line for line, *_ in lines]
    origins = in_cells if ending == ".ipynb" else list(_in_script(markdown, text))
    return Converted("\n".join(markdown), origins)


def _lines(cell: Any, is_first: bool, up: str) -> Iterator[tuple[str, int]]:
    """Each line of Markdown, with the cell's line that it stands for."""
    source: str = cell.source
    numbered = [(line, number) for number, line in enumerate(source.split("\n"), 1)]
    if cell.cell_type == "markdown":
        for name, data in cell.get("attachments", {}).items():
            kind, encoded = next(iter(data.items()))
            source = source.replace(
                f"attachment:{name}", f"data:{kind};base64,{''.join(encoded.split())}"
            )
        yield from _as_python_markdown(_RELATIVE_PICTURE.sub(rf"\g<1>{up}", source))
    elif is_first and cell.cell_type == "raw" and source.startswith("---"):
        yield from numbered
    elif source.strip():
        ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
        yield ticks + ("{python}" if cell.cell_type == "code" else "text"), 1
        tags = cell.metadata.get("tags", ()) if cell.cell_type == "code" else ()
        yield from ((f"#| {_TAGS[tag]}", 1) for tag in tags if tag in _TAGS)
        yield from (*numbered, (ticks, len(numbered)))


def _as_python_markdown(source: str) -> Iterator[tuple[str, int]]:
    """Unlike Jupyter, it needs a blank line before a list or a table, and four spaces a level."""
    opener, previous, levels, number = "", "", list[int](), 1
    for number, line in enumerate(source.split("\n"), 1):
        item = None if opener else _ITEM.match(line)
        if fence := _FENCE.fullmatch(line):
            is_closer = fence[1].startswith(opener) and not fence[2].strip()
            opener = fence[1] if not opener else "" if is_closer else opener
        elif item and (levels or len(item[1]) < 4):
            if previous.strip() and not levels:
                yield "", number
            levels = [level for level in levels if level < len(item[1]) - 1] + [len(item[1])]
            line = "    " * (len(levels) - 1) + line.lstrip()
        elif not opener and line[:1].strip():
            levels = levels if previous.strip() else []
            if line.startswith("|") and previous.strip() and "|" not in previous:
                yield "", number
        yield (previous := line), number
    if opener:  # In Jupyter it ends with the cell.
        yield opener, number


def _in_script(markdown: list[str], script: str) -> Iterator[str]:
    lines, at = script.split("\n"), 0
    for wanted in (line.strip() for line in markdown):
        ahead = (n for n in range(at, len(lines)) if lines[n].strip(" \t#") == wanted.strip(" \t#"))
        found = next(ahead, None) if wanted and not wanted.startswith("```") else None
        at = at if found is None else found + 1
        yield str(max(at + (found is None), 1))
