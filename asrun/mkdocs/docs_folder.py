"""Follows what pages write under docs/, which MkDocs lists before any of them runs."""

from collections.abc import Iterator, Mapping

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, get_files

from asrun.model import Page, Problem, Reads

_INCLUDE_IT = "build again, or write the file outside docs/ and include it"


class DocsFolder:
    def __init__(self, files: Files, config: MkDocsConfig) -> None:
        self._config = config
        # In every language, and before any plugin has added or removed one.
        self.listed = {file.src_uri: file for file in files if file.src_dir == config.docs_dir}
        self._first = set(self.listed)

    def publish_changes(self, files: Files) -> set[str]:
        """Lists the folder again. Gives the names of the files, not pages, that came or went."""
        found = dict(get_files(self._config).src_uris)
        changed = {uri for uri in found.keys() ^ self.listed.keys() if not uri.endswith(".md")}
        self.listed = found
        for uri in sorted(changed):
            if uri in found and uri not in files.src_uris:
                files.append(found[uri])
            elif uri not in found and uri in files.src_uris:
                files.remove(files.src_uris[uri])
        return {uri.rpartition("/")[2] for uri in changed}

    def late_pages(self, pages: Mapping[str, Page]) -> Iterator[File]:
        """Those that came, or changed, after they were read."""
        for uri, file in self.listed.items():
            if file.is_documentation_page() and file.inclusion.is_included():
                try:
                    if uri not in self._first or (
                        uri in pages and pages[uri].text != file.content_string
                    ):
                        yield file
                except (OSError, ValueError):
                    continue


def blame(late_page: str, writers: Mapping[str, Reads], serving: bool) -> Iterator[Problem]:
    known = [page for page, reads in writers.items() if late_page in reads.written]
    # While serving, it is more likely the author's own save, and the next build has it anyway.
    blind = [] if serving else [page for page, reads in writers.items() if reads.unseen]
    who = "it wrote" if known else "it, or another page that runs a program, wrote"
    for page in (known or blind)[:1]:
        message = f"{who} the page {late_page} too late for this build: {_INCLUDE_IT}"
        yield Problem(page.partition("#")[0], 1, message)
