"""Runs cells on IPython's shell, and sends what they display to the page."""

import builtins
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from types import ModuleType
from typing import Any

from asrun import show
from asrun.display import rich
from asrun.display.outputs import Printed
from asrun.execute.loading import when_imported

# Set by the worker: what keeps asrun's own reads out of sight, and what clears a step's outputs.
unobserved: Callable[[], AbstractContextManager[None]] = nullcontext
clear: Callable[[], None] = lambda: None  # noqa: E731


def install() -> None:
    """Makes the ordinary ways of showing things work in any fence, at no cost until one is used."""
    vars(builtins)["display"] = _display
    when_imported("IPython", lambda _: None if _shell.cache_info().misses else _shell())
    when_imported("matplotlib.pyplot", _show_in_page)
    when_imported("matplotlib.figure", lambda module: setattr(module.Figure, "show", _show_figure))
    when_imported("pandas.io.formats.style", _escape_styled_data)


def run(code: str, filename: str, page: ModuleType, shows_warnings: bool) -> None:
    shell = _shell()
    if shell.user_module is not page:
        shell.user_module, shell.user_ns = page, vars(page)
        shell.init_user_ns()
    shell.compile.get_code_name, shell.failure = lambda *_: filename, None
    with _as_main(page), _showing_warnings(shows_warnings):
        outcome = shell.run_cell(code, store_history=True)
        _show_open_figures()
    if error := outcome.error_before_exec or outcome.error_in_exec or shell.failure:
        raise error


@contextmanager
def _as_main(page: ModuleType) -> Iterator[None]:
    # It stays in sys.modules, since that is where pickle will look for the cell's classes.
    name, sys.modules["__main__"], page.__name__ = page.__name__, page, "__main__"
    try:
        yield
    finally:
        page.__name__ = name


@contextmanager
def _showing_warnings(in_page: bool) -> Iterator[None]:
    """Without the path of the file that warned, which is this machine's."""
    to_log = warnings.showwarning
    if in_page:
        warnings.showwarning = lambda said, kind, *_: show.sink(Printed(f"{kind.__name__}: {said}"))
    try:
        yield
    finally:
        warnings.showwarning = to_log


@cache
def _shell() -> Any:
    from IPython.core.displayhook import DisplayHook
    from IPython.core.displaypub import DisplayPublisher
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Publisher(DisplayPublisher):
        def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
            if output := rich.best(data, metadata or {}):
                show.sink(output)

        def clear_output(self, wait: bool = False) -> None:
            clear()

    class LastExpression(DisplayHook):
        def write_output_prompt(self) -> None:
            pass

        def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
            Publisher().publish(format_dict, md_dict)

    class Shell(InteractiveShell):
        def system(self, cmd: str) -> None:
            self.system_raw(f"({cmd}) 2>&1")  # In Jupyter, `!` shows both streams.

        def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
            """Some errors, such as that of a `_repr_html_`, reach nobody else."""
            self.failure = (exc_tuple or sys.exc_info())[1]

        def showsyntaxerror(self, *_: Any, **__: Any) -> None:
            pass

        def enable_matplotlib(self, gui: Any = None) -> tuple[Any, str]:
            return None, "inline"

        def enable_gui(self, gui: Any = None) -> None:
            pass

    settings = {"HistoryManager": {"enabled": False}, "InteractiveShell": {"display_page": True}}
    main, path = sys.modules["__main__"], sys.path[:]
    with unobserved(), tempfile.TemporaryDirectory() as profile:
        shell: Any = Shell.instance(
            config=Config(settings),
            ipython_dir=profile,
            colors="nocolor",
            display_pub_class=Publisher,
            displayhook_class=LastExpression,
        )
    sys.modules["__main__"], sys.path[:] = main, path
    # pandas would take this for a terminal, and drop the columns that did not fit it.
    when_imported("pandas", lambda pandas: pandas.set_option("display.max_columns", 20))
    figures = shell.display_formatter.ipython_display_formatter
    figures.for_type_by_name("matplotlib.figure", "Figure", _show_figure)
    return shell


def _display(*things: object, **options: Any) -> Any:
    _shell()
    return sys.modules["IPython.display"].display(*things, **options)


def _show_in_page(pyplot: Any) -> None:
    pyplot.show = lambda *_, **__: _show_open_figures()


def _show_open_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for number in pyplot.get_fignums():
            _show_figure(pyplot.figure(number))


def _show_figure(figure: Any, *_: object, **__: object) -> None:
    from asrun import figures

    if len(figure.get_children()) > 1:  # More than its background.
        show.sink(figures.output(figure, figures.describe(figure), as_in_jupyter=True))
    figures.close(figure)


def _escape_styled_data(_: Any) -> None:
    """Unlike a frame, a Styler takes its data for HTML."""
    sys.modules["pandas"].set_option("styler.format.escape", "html")
