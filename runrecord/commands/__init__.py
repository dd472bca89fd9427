"""What both commands do at their edges: read a file, check an option, report a fault."""

import gc
import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from runrecord import InputError, limits
from runrecord.formatting import for_terminal

Reader = Callable[[Path, int], bytes]


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file or a pipe, unless it is too large."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        content = file.read(limit + 1) if size <= limit else b""
    limits.require(path.name, "the size in bytes", max(size, len(content)), limit, "use a sample")
    return content


def between(low: float, high: float, kind: type[float] = int) -> Callable[[str], float]:
    """An argparse type for a number in a range."""

    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise ArgumentTypeError(f"must be from {low:,} to {high:,}")
        return value

    return number


def add_file_options(parser: ArgumentParser, columns: dict[str, str]) -> None:
    """An option to rename each role's column, and one for the encoding."""
    group = parser.add_argument_group("reading a CSV")
    for role, name in columns.items():
        group.add_argument(f"--{role.lower()}-column", metavar="NAME", help=f"(default: {name})")
    group.add_argument("--encoding", metavar="NAME", help="such as big5 (default: detected)")


def chosen_columns(options: Namespace, columns: dict[str, str]) -> dict[str, str]:
    """Each role's column, after the options that rename some."""
    return {role: vars(options)[f"{role.lower()}_column"] or name for role, name in columns.items()}


def fail(cause: str) -> NoReturn:
    print(for_terminal([f"error: {cause}"]), file=sys.stderr)
    sys.exit(1)


def run_command(main: Callable[[], None]) -> None:
    """Run a command. A fault that the reader can mend is one line, not a traceback."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Windows would write a pipe in its code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.disable()  # rows make no cycles, and searching them for some is slow
    try:
        main()
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again on closing
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        fail(f"{error.filename or 'output'}: {error.strerror}")
    except InputError as error:
        fail(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.enable()
