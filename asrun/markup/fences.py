"""markdown-exec's languages: which step a fence makes, and how its source is shown."""

from typing import Any

from markdown_exec._internal.formatters import console, pycon

from asrun.model import Step

PYTHON = ("python", "py", "pycon")
PROGRAMS = ("bash", "sh", "console", "octave")
_PROMPTS = {"pycon": (">>> ", "... "), "console": ("$ ", "% ")}

Options = dict[str, Any]


def step(language: str, source: str, options: Options) -> Step:
    place = options["workdir"] or "", options["width"]
    if language == "pycon" and options["interactive"]:
        return Step("console", source, options["session"], *place)
    if prompts := _PROMPTS.get(language):
        lines = [
            line[len(prompts[0]) :] if line.startswith(prompts) else None
            for line in source.split("\n")
        ]
        # In Python the other lines stay as blank ones, so that line numbers hold.
        source = "\n".join(line or "" for line in lines if line is not None or language == "pycon")
    if language in PYTHON:
        return Step("block", source, options["session"], *place)
    return Step(
        "program", source, "", *place, language.replace("console", "sh"), options["returncode"]
    )


def shown_source(language: str, source: str, options: Options) -> str:
    """Without the output that a session's author pasted between its prompts."""
    if language == "console":
        return console._transform_source(source)[1]
    if language == "pycon" and not options["interactive"]:
        return pycon._transform_source(source)[1]
    return source
