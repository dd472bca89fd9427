"""markdown-exec's fences: their options, which step each makes, and how its source is shown."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import markdown_exec
from markdown import Markdown

from asrun.markup import cells, exec_internals
from asrun.model import Fence, Labelled, Step

PYTHON = ("python", "py", "pycon")
RUN = (cells.CELL, *PYTHON, "bash", "sh", "console", "octave")
_PROMPTS = {"pycon": (">>> ", "... "), "console": ("$ ", "% ")}
# markdown-exec's, then those that it passes on to the source's listing, as it does `data-…`.
_OPTIONS = """exec source result html session workdir width interactive id idprefix updatetoc tabs
    returncode title title_mode linenums hl_lines class style lang dir""".split()  # noqa: SIM905

Options = dict[str, Any]


def is_ours(language: str, given: dict[str, str], options: Options, *rest: Any) -> bool:
    """SuperFences' validator. Faults wait for `options_of`, by when the fence's place is known."""
    options["given"] = dict(given)
    if markdown_exec.validator(language, {"exec": given.pop("exec", "no")}, {}, *rest):
        return True
    return any(_meant(name) == ["exec"] for name in given)


def options_of(fence: Fence) -> Options:
    # `pyodide` and `tree` have options of their own, and run nothing here.
    for name, value in fence.given.items() if fence.language not in ("pyodide", "tree") else ():
        if name not in _OPTIONS and "-" not in name:
            advice = "".join(f"; did you mean {meant}?" for meant in _meant(name))
            raise ValueError(f"{name}= is not an option of a fence{advice}")
        if name in ("width", "returncode") and not value.removeprefix("-").isdecimal():
            raise ValueError(f'{name}="{value}" is not a whole number')
    options: Options = {}
    markdown_exec.validator(fence.language, dict(fence.given), options, {}, None)  # type: ignore[arg-type]
    return options


def filled(fence: Fence, labelled: Mapping[str, Labelled]) -> Fence:
    """With a label and no code it is the original's fence, under any options of its own."""
    if fence.source.strip() or not (shared := labelled.get(fence.given.get("id", ""))):
        return fence
    return shared.fence._replace(given={**shared.fence.given, **fence.given})


def rearranged(fence: Fence, md: Markdown) -> str:
    """The HTML of a fence that is not run, such as `md` or `tree`."""
    return markdown_exec.formatter(fence.source, fence.language, "", options_of(fence), md)


def has_typed_results(fence: Fence) -> bool:
    lines = fence.source.split("\n") if fence.language == "pycon" else ()
    return any(line.strip() and not line.startswith((">>>", "...")) for line in lines)


def step(fence: Fence) -> Step:
    if fence.language == cells.CELL:
        return cells.step(fence)
    language, code, options = fence.language, fence.source, options_of(fence)
    place = options["workdir"] or "", options["width"]
    printing: Any = "ansi" if options["result"] == "ansi" else "markdown"
    if language == "pycon" and (options["interactive"] or has_typed_results(fence)):
        return Step("console", code, options["session"], *place, echoes=options["interactive"])
    if prompts := _PROMPTS.get(language):
        lines = [
            line[len(prompts[0]) :] if line.startswith(prompts) else None
            for line in code.split("\n")
        ]
        # In Python the other lines stay as blank ones, so that line numbers hold.
        code = "\n".join(line or "" for line in lines if line is not None or language == "pycon")
    if language in PYTHON:
        return Step("block", code, options["session"], *place, printing=printing)
    return Step(
        "program",
        code,
        "",
        *place,
        language.replace("console", "sh"),
        options["returncode"],
        printing,
    )


def with_output(fence: Fence, output: str, md: Markdown) -> str:
    """The HTML of a fence that printed this, by markdown-exec's own rendering."""
    language, source, options = fence.language, fence.source, options_of(fence)
    if language == "pycon" and options["interactive"]:
        output = markdown_exec.code_block("pycon", output)
    elif language in _PROMPTS:
        source = exec_internals.without_pasted_output(language, source)
    options.update(workdir=None, width=None)  # They have been applied.
    return markdown_exec.base_format(
        language="python" if language == "py" else language,
        run=lambda *_, **__: output,
        code=source,
        md=md,
        **options,
    )


def _meant(name: str) -> list[str]:
    return get_close_matches(name.lower(), _OPTIONS, 1, 0.7)
