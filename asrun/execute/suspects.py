"""Guesses which files a page read out of sight, from the paths that it names, for the preview."""

import glob
import os
import re
import tempfile
from collections.abc import Iterable
from itertools import islice

from asrun.execute.world import World, within

_QUOTED = re.compile(r"""["']([^"'\n]{1,300})["']""")
_WORD = re.compile(r"""[^\s"'`<>|;&(),=]{1,300}""")
_SYSTEM = ("/dev/", "/proc/", "/sys/", "/bin/", "/usr/bin/")
_MOST_FILES = 1000
_BESIDE_A_DATABASE = ("-wal", ".wal")


def named_in(texts: Iterable[str], world: World) -> list[str]:
    """Files outside the project or hidden in it. The preview watches all others anyway."""
    words = {
        word for text in texts for word in (text, *_QUOTED.findall(text), *_WORD.findall(text))
    }
    found: set[str] = set()
    for word in words:
        word = re.sub(r"^(?:file:|\w+:///)([^?]*).*", r"\1", word)  # As databases are named.
        if re.match(r"(?:\.[.\w]|~|\$|/\w|\w:\\)[^\n\0]{1,300}\Z", word):
            named = os.path.expandvars(os.path.expanduser(word))
            found.update(_files(os.path.normpath(os.path.join(world.root, named)), world))
    return sorted(found)


def _files(path: str, world: World) -> list[str]:
    if (path + "/").startswith(_SYSTEM):
        return []
    if os.path.isfile(path):
        return [path, *(path + ending for ending in _BESIDE_A_DATABASE)]
    if os.path.isdir(path):
        if within(world.root, path) or path == tempfile.gettempdir():  # Full of others' files.
            return []
        path = os.path.join(glob.escape(path), "*")
    return list(filter(os.path.isfile, islice(glob.iglob(path), _MOST_FILES)))
