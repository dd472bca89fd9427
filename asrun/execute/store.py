"""The cache folder: one JSON file a slot, replaced atomically, and never needed to be right."""

import json
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from asrun.execute.world import PACKAGE_DIR, walk
from asrun.model import digest, to_json

CACHE_FOLDER = ".cache/asrun"
_ABANDONED_SECONDS = 3600


@cache
def own_code() -> str:
    """A hash of asrun itself, which wrote every entry."""
    return digest(
        *(Path(path).read_text("utf-8") for path in walk(PACKAGE_DIR) if path[-3:] == ".py")
    )


def write_atomically(path: Path, text: str) -> None:
    """Leaves the old content or the new, whenever the process stops."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
    try:
        with open(handle, "w", encoding="utf-8", newline="") as file:
            file.write(text)
        os.chmod(draft, path.stat().st_mode if path.exists() else 0o644)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


class Store:
    """With no folder, it only remembers for the life of the process."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.is_on_disk = bool(folder)
        self._memory: dict[str, Any] = {}
        self._used: set[str] = set()
        if folder:
            with suppress(OSError):  # A project that cannot be written to still builds.
                folder.mkdir(parents=True, exist_ok=True)
                if not (folder / ".gitignore").exists():
                    (folder / ".gitignore").write_text("*\n")

    def get(
        self, slot: str, decode: Callable[[Any], Any] | None = None, remember: bool = True
    ) -> Any:
        """What the slot holds; None if it is empty, damaged or from another version of asrun."""
        self.keep(slot)
        if slot in self._memory or not self._folder:
            return self._memory.get(slot)
        try:
            entry = (self._folder / _filename(slot)).read_text("utf-8")
        except (OSError, ValueError):
            return None
        # The entry is ["<seal>", <value>]; the seal also finds damage that is still valid JSON.
        seal, text = entry[2:66], entry[69:-1]
        value = json.loads(text) if seal == digest(own_code(), slot, text) else None
        value = decode(value) if decode and value is not None else value
        if remember:
            self._memory[slot] = value
        return value

    def put(self, slot: str, value: Any, remember: bool = True) -> None:
        self.keep(slot)
        if remember:
            self._memory[slot] = value
        if self._folder:
            text = to_json(value)
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                entry = f'["{digest(own_code(), slot, text)}", {text}]'
                write_atomically(self._folder / _filename(slot), entry)

    def keep(self, slot: str) -> None:
        self._used.add(slot)

    def prune(self, whole_folder: bool) -> None:
        """Forgets every slot that has not been used since the last pruning."""
        used, self._used = self._used, set()
        dropped = self._memory.keys() - used
        for slot in dropped:
            del self._memory[slot]
        if not self._folder:
            return
        with suppress(OSError):
            names = set(map(_filename, dropped))
            if whole_folder:
                names = set(os.listdir(self._folder)) - {".gitignore", *map(_filename, used)}
            for path in map(self._folder.joinpath, names):
                # A young draft may belong to another build that is running now.
                if path.suffix != ".tmp" or time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink(missing_ok=True)


def _filename(slot: str) -> str:
    return f"{slot.partition(':')[0]}-{digest(slot)[:24]}.json"
