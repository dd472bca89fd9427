"""Command lines on a page, each followed by what it really prints."""

import io
import shlex
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from runrecord import InputError


class Terminal:
    """Runs `python -m MODULE ... [> FILE]` in this process, on files that are kept in memory."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}

    def run(self, line: str, fails: bool = False) -> None:
        """Print the line and its output. It must fail if and only if the page says so."""
        print(f"$ {line}")
        command, _, target = line.partition(" > ")
        module, *arguments = shlex.split(command.removeprefix("python -m "))
        try:
            with redirect_stdout(io.StringIO()) as output:
                import_module(module).main(arguments, self._read)
        except InputError as error:
            if not fails:
                raise
            print(f"error: {error}")
            return
        if fails:
            raise AssertionError(f"{line!r} was expected to fail")
        if target:
            self.files[target] = output.getvalue()
        else:
            print(output.getvalue(), end="")

    def _read(self, path: Path, limit: int) -> bytes:
        return self.files[str(path)].encode()
