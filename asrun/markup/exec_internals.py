"""All that asrun takes from markdown-exec's private modules. pyproject.toml bounds its version."""

from importlib import import_module

from markdown_exec._internal import rendering
from markdown_exec._internal.formatters import console, pycon


def start_page() -> None:
    """It numbers anchors through the whole site, and keeps every page's Markdown object alive."""
    rendering.MarkdownConverter.counter = 0
    rendering._register_headings_processors.cache_clear()


def without_pasted_output(language: str, source: str) -> str:
    """Of a session at the prompt of `console` or `pycon`."""
    return str((console if language == "console" else pycon)._transform_source(source)[1])


def run_program(language: str, code: str, status: int) -> str:
    """What a fence in another language prints. Raises `markdown_exec.ExecutionError`."""
    formatter = import_module(f"markdown_exec._internal.formatters.{language}")
    return str(getattr(formatter, f"_run_{language}")(code, status))
