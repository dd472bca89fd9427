"""The site folder. Where MkDocs would empty and refill it, what is already right stays."""

import os
from collections.abc import Callable
from contextlib import suppress

from mkdocs import utils
from mkdocs.structure.files import File

from asrun.execute.world import signature, walk


class Output:
    """Knows only what this process wrote, so a `mkdocs build` always starts from nothing."""

    def __init__(self) -> None:
        self._written: dict[str, tuple[object, list[int | str]]] = {}
        self._wanted: set[str] = set()

    def clean(self, clean_directory: Callable[[str], None], folder: str) -> None:
        if not self._written:
            return clean_directory(folder)
        for path in walk(folder):
            if path not in self._written:
                os.remove(path)

    def has(self, path: str, key: object) -> bool:
        """Whether the file is as we wrote it for this key. If so, it stays."""
        if self._written.get(path) != (key, signature(path)):
            return False
        self._wanted.add(path)
        return True

    def note(self, path: str, key: object) -> None:
        self._written[path] = key, signature(path)
        self._wanted.add(path)

    def write(self, path: str, key: object, content: Callable[[], bytes]) -> None:
        if not self.has(path, key):
            utils.write_file(content(), path)
            self.note(path, key)

    def discard(self, path: str) -> None:
        self._written.pop(path, None)
        with suppress(FileNotFoundError):
            os.remove(path)

    def copy_file(
        self, copy: Callable[[File, bool], None], file: File, dirty: bool = False
    ) -> None:
        source, path = file.abs_src_path, file.abs_dest_path
        key = (source, signature(source)) if source else file.content_bytes
        if not self.has(path, key):
            copy(file, False)
            self.note(path, key)

    def finish(self) -> None:
        """Removes what earlier builds wrote and this one did not want."""
        for path in self._written.keys() - self._wanted:
            self.discard(path)
        self._wanted = set()
