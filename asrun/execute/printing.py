"""Collects what a page prints, by any means, and makes sure that it is all there."""

import io
import os
import re
import sys
from contextlib import suppress

# Written between steps. No reader could see one, so those that the page prints are dropped too.
_PROBE = b"\0"


class Lost(Exception):
    """Some of the output did not reach its file."""


class _Stream(io.FileIO):
    """Unbuffered, to keep order with what C code and other programs print."""

    error: OSError | None = None

    def write(self, data: bytes) -> int:  # type: ignore[override]
        rest = memoryview(data).cast("B")
        try:
            while rest:  # A full disk first takes a part, and only then refuses.
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.error = error
            raise
        return len(data)


class Printing:
    def __init__(self) -> None:
        self._stdout = _Stream(1, "w", closefd=False)
        self._file: io.FileIO | None = None
        for name, raw in (("stdout", self._stdout), ("stderr", _Stream(2, "w", closefd=False))):
            text = io.TextIOWrapper(raw, "utf-8", "backslashreplace", "\n", write_through=True)
            setattr(sys, name, text)
            setattr(sys, f"__{name}__", text)

    def descriptors(self) -> set[int]:
        return {1, 2, self._file.fileno() if self._file else 1}

    def redirect(self, stdout: str, stderr: str) -> None:
        for stream, path in ((1, stdout), (2, stderr)):
            with open(path, "ab") as file:
                os.dup2(file.fileno(), stream)
        if self._file:
            self._file.close()
        self._file = io.FileIO(stdout, "a+")
        self._file.seek(0)
        with suppress(Lost):  # The first step will say so.
            self.take()

    def take(self) -> str:
        """What has been printed since the last call."""
        assert self._file
        with suppress(ValueError, AttributeError, OSError):  # The page may have replaced it.
            sys.stdout.flush()
        start = self._file.tell()
        try:
            # C code and programs do not say that the disk was full, but it would refuse this too.
            self._file.write(_PROBE)
            if self._stdout.error:
                raise self._stdout.error
        except OSError as error:
            folder = os.path.dirname(os.path.dirname(str(self._file.name)))
            raise Lost(f"its output could not be kept in {folder}: {error.strerror}") from None
        self._file.seek(0)
        if self._file.read(1) != _PROBE and start:
            raise Lost("it erased its output by opening /dev/stdout to write; open it to append")
        self._file.seek(start)
        text = self._file.readall().replace(_PROBE, b"").decode(errors="replace")
        return text.replace("\r\n", "\n")


def as_left_on_screen(text: str, keeps_colours: bool) -> str:
    """What a terminal would end up showing: a progress bar's last frame, and no escape codes."""
    text = re.sub(r"\r+\n", "\n", text)
    if not keeps_colours:
        text = re.sub(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))", "", text)
    lines = text.split("\n")
    for number, line in enumerate(lines if "\r" in text or "\b" in text else ()):
        shown: list[str] = []
        for character in next(filter(None, reversed(line.split("\r"))), ""):
            shown[len(shown) - (character == "\b") :] = character.strip("\b")
        lines[number] = "".join(shown)
    return "\n".join(lines)
