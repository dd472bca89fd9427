"""Which language a page is in, and what becomes of a section's results as its languages change."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from asrun.model import Shown
from asrun.versions import record
from asrun.versions.record import Record

# mkdocs-static-i18n takes these for languages even if the site does not list them.
_LOCALE = re.compile(r"[a-z]{2}(?:(?:-[A-Za-z]{4})?(?:-[A-Z]{2})?|_[A-Z]{2})")


class Languages(NamedTuple):
    """As the site is configured, whichever of them this build has."""

    default: str
    listed: Collection[str] = ()
    by_folder: bool = False

    def split(self, uri: str) -> tuple[str, str]:
        """The path that a page shares with its translations, and its language."""
        if self.by_folder:
            mark, _, rest = uri.partition("/")
        else:
            stem, extension = posixpath.splitext(uri)
            name, suffix = posixpath.splitext(stem)
            mark, rest = suffix[1:], name + extension
        is_marked = mark in self.listed or (self.listed and _LOCALE.fullmatch(mark))
        return (rest, mark) if is_marked else (uri, self.default)

    def kept(
        self, old: Mapping[str, Record], built: Collection[str], unbuilt: Collection[str]
    ) -> dict[str, Record]:
        """The accepted results that this build cannot speak for."""
        unrecorded = {*unbuilt} - {*built, *old}

        def may_be_renamed(language: str) -> bool:
            return self.default in unrecorded or bool(unrecorded and language not in self.listed)

        return {
            language: page
            for language, page in old.items()
            if language not in built and (language in unbuilt or may_be_renamed(language))
        }

    def has_changed(
        self,
        old: Mapping[str, Record],
        shown: Mapping[str, Sequence[Shown]],
        unbuilt: Collection[str],
    ) -> bool:
        """Whether a page shows other results than it did, perhaps under another language's name."""
        gone = [page for language, page in old.items() if language not in {*shown, *unbuilt}]
        for language, now in shown.items():
            if language in old:
                earlier = [old[language]]
            else:  # A new translation breaks no promise, but an original is never new.
                earlier = gone or (list(old.values()) if language == self.default else [])
            if earlier and all(any(record.changes(page, now)) for page in earlier):
                return True
        return False
