"""Runs a page's steps, inside the page's own process."""

import ast
import os
import reprlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import partial
from types import ModuleType
from typing import Any

from asrun import show
from asrun.display.outputs import Echo, Printed
from asrun.execute import as_script, cells
from asrun.execute.world import PACKAGE_DIR
from asrun.model import Failure, Step

_thread_errors: list[BaseException] = []  # Python would only print them.
_short = reprlib.Repr()
_short.maxstring = _short.maxother = 200
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxdict = 20


class FalseClaim(Exception):
    """Carries the values that the claim compared."""


def run_step(number: int, step: Step) -> str | Failure:
    """A value's text, an empty string for any other step, or why the step failed."""
    filename = f"<step {number}>"
    threading.excepthook = lambda hooked: _thread_errors.extend(filter(None, [hooked.exc_value]))
    try:
        with ExitStack() as scope:
            if step.workdir:
                scope.enter_context(chdir(step.workdir))
            if step.width:
                scope.enter_context(_columns(step.width))
            if step.kind == "program":
                return _program(number, step)
            namespace = as_script.namespace(step.session, filename, step.code)
            if step.kind == "cell":
                return _cell(number, step, filename, sys.modules[namespace["__name__"]])
            run = (
                partial(_console, echoes=step.echoes)
                if step.kind == "console"
                else _RUNNERS[step.kind]
            )
            text = run(step.code, filename, namespace)
        if _thread_errors:
            raise _thread_errors.pop()
        return text or ""
    except FalseClaim as values:
        return Failure(number, f"false claim: {step.code}", details=str(values))
    except BaseException as error:  # sys.exit() too: a page that stops early is not a success.
        return _failure(number, filename, error)


@contextmanager
def _columns(width: int) -> Iterator[None]:
    before = os.environ.get("COLUMNS")
    os.environ["COLUMNS"] = str(width)
    try:
        yield
    finally:
        os.environ.pop("COLUMNS", None)
        if before is not None:
            os.environ["COLUMNS"] = before


def _program(number: int, step: Step) -> str | Failure:
    """Runs a fence in another language with markdown-exec's own function for it."""
    from markdown_exec import ExecutionError

    from asrun.markup.exec_internals import run_program

    try:
        print(run_program(step.program, step.code, step.status), end="")
    except ExecutionError as error:
        output = "\n".join(str(error).split("\n")[1:-1])  # Out of its fence.
        message = f"the {step.program} block exited with {error.returncode}, not {step.status}"
        return Failure(number, message, details=output)
    return ""


def _cell(number: int, step: Step, filename: str, page: ModuleType) -> str | Failure:
    try:
        if step.code:
            as_script.share_as_main(page.__name__)
            cells.run(step.code, filename, page, step.shows_warnings)
        if _thread_errors:
            raise _thread_errors.pop()
    except Exception as error:
        if not step.status:
            raise
        show.sink(
            Printed("".join(traceback.format_exception_only(error)).replace(filename, "cell"))
        )
        return ""
    return Failure(number, "the cell has `error: true`, but raised nothing") if step.status else ""


def _block(code: str, filename: str, namespace: dict[str, Any]) -> None:
    tree = ast.parse(code, filename)
    as_script.open_main_guards(tree, filename, namespace["__name__"])
    exec(compile(tree, filename, "exec"), namespace)


def _console(code: str, filename: str, namespace: dict[str, Any], echoes: bool) -> None:
    """Echoes each `>>>` statement and then its value, as the Python prompt does."""
    echo: Callable[[str], None] = print if echoes else lambda text: show.sink(Echo(text + "\n"))
    statements: list[tuple[int, list[str]]] = []
    for number, line in enumerate(code.split("\n")):
        if line.startswith(">>> "):
            statements.append((number, [line]))
        elif line.startswith("... "):
            if not statements:
                raise SyntaxError("expected '>>>'", (filename, number + 1, 1, line))
            statements[-1][1].append(line)
    for number, lines in statements:
        echo("\n".join(lines))
        body = ast.parse("\n" * number + "\n".join(line[4:] for line in lines), filename).body
        last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), filename, "exec"), namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), filename, "eval"), namespace)
            if value is not None:
                echo(repr(value))


def _value(code: str, filename: str, namespace: dict[str, Any]) -> str:
    quotes = "'''" if '"""' in code else '"""'
    space = " " if code.startswith("{") else ""
    field = f"f{quotes}{{{space}{code}}}{quotes}"
    return str(eval(compile(field, filename, "eval"), namespace))


class _NoteOperands(ast.NodeTransformer):
    """Passes what a claim compares through `__note__`, so nothing is evaluated twice."""

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        left, *rest = map(self._noted, [node.left, *node.comparators])
        return ast.Compare(left, node.ops, rest)

    def visit_Call(self, node: ast.Call) -> ast.Call:
        return ast.Call(node.func, list(map(self._noted, node.args)), node.keywords)

    def _noted(self, node: ast.expr) -> ast.expr:
        text = ast.unparse(node)
        visited: ast.expr = self.visit(node)
        if isinstance(node, ast.Constant | ast.Starred | ast.GeneratorExp):
            return visited
        return ast.Call(ast.Name("__note__", ast.Load()), [ast.Constant(text), visited], [])


def _claim(code: str, filename: str, namespace: dict[str, Any]) -> None:
    values: dict[str, object] = {}

    def note(text: str, value: object) -> object:
        values[text] = value
        return value

    tree = ast.fix_missing_locations(_NoteOperands().visit(ast.parse(code, filename, "eval")))
    verdict = eval(compile(tree, filename, "eval"), {**namespace, "__note__": note})
    # Anything else is nearly always truthy by mistake, such as a method that is never called.
    if type(verdict).__name__ not in ("bool", "bool_"):
        raise TypeError(f"a claim must be True or False, not {_short.repr(verdict)}")
    if not verdict:
        raise FalseClaim("\n".join(f"{text} is {_plain(value)}" for text, value in values.items()))


def _plain(value: Any) -> str:
    return _short.repr(value.item() if getattr(value, "shape", None) == () else value)


def _failure(number: int, filename: str, error: BaseException) -> Failure:
    trace = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = trace
    while link:
        link.stack[:] = [frame for frame in link.stack if not _is_plumbing(frame.filename)]
        link = link.__cause__ or link.__context__
    lines = [frame.lineno for frame in trace.stack if frame.filename == filename]
    message = f"{type(error).__name__}: {error}".partition("\n")[0]
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines, message = [error.lineno], f"{type(error).__name__}: {error.msg}"
        trace.stack.clear()
    return Failure(number, message, (lines and lines[-1]) or 1, "".join(trace.format()))


def _is_plumbing(filename: str) -> bool:
    return filename.startswith((os.path.join(PACKAGE_DIR, "execute"), "<frozen importlib")) or (
        f"{os.sep}IPython{os.sep}core{os.sep}" in filename
    )


_RUNNERS: dict[str, Callable[..., Any]] = {"block": _block, "value": _value, "claim": _claim}
