"""The Markdown extension. It hands each fence and live code span to the pass under way."""

import html
import os
import posixpath
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import markdown_exec
from markdown import Extension, Markdown
from markdown.inlinepatterns import BACKTICK_RE, BacktickInlineProcessor, InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString
from pymdownx.superfences import fence_code_format

from asrun.markup import cells, fences, maths
from asrun.markup.fences import Options
from asrun.model import Fence, Step

_LIVE = re.compile(r"\{(python|claim)\}\s*(\S.*)", re.DOTALL)
_KINDS: dict[str, Literal["value", "claim"]] = {"python": "value", "claim": "claim"}


class Pass:
    """One conversion of a page. This base leaves everything as it is written."""

    def __init__(self) -> None:
        self.looked_for: set[str] = set()  # The paths that `--8<--` tried.

    def convert(self, convert: Callable[[], str]) -> str:
        return convert()

    def fence(self, fence: Fence, md: Markdown) -> str:
        raise NotImplementedError

    def mermaid(self, source: str, draw: Callable[[], str]) -> str:
        return draw()

    def span(self, step: Step) -> str | None:
        """The HTML for a live code span; None leaves it as code."""
        return None

    def formula(self, tex: str, values: Sequence[str], is_displayed: bool) -> str:
        """Its HTML. For want of typesetting, its TeX and then its live values."""
        return html.escape(f"${' '.join(tex.split())}$") + "".join(map(html.escape, values))

    def reference(self, label: str) -> str:
        return f"@{label}"

    def section_link(self, target: str, origin: str) -> str:
        """`origin` is the file that the site generator will resolve the link from, if it will."""
        return f"section:{target}"


IDLE = Pass()


class LiveCode(Extension):
    def __init__(self) -> None:
        super().__init__()
        self.current = IDLE
        # Takes Markdown that another plugin converts by itself, as a blog does for its excerpts.
        self.convert_stray: Callable[[str, Callable[[], str]], str] | None = None
        self._mermaid: Options = {}
        self._is_converting = False
        self.notebooks: dict[str, str] = {}  # The page that each has become.
        self.has_maths_script = False  # The site's own MathJax or KaTeX.

    def adopt(self, custom_fences: list[dict[str, Any]]) -> bool:
        """Takes over markdown-exec's fences and listens in on Mermaid's. False if it has none."""
        self._mermaid = {}
        for fence in custom_fences:
            if fence.get("format") is markdown_exec.formatter:
                fence.update(format=self._exec_fence, validator=fences.is_ours)
            elif fence["name"] == "mermaid":
                if "drawn_by" not in fence:
                    fence["drawn_by"] = fence.get("format", fence_code_format)
                    fence["format"] = partial(self._mermaid_fence)
                    # mermaid2 tells by this name whether the theme will load the diagrams.
                    fence["format"].__name__ = getattr(fence["drawn_by"], "__name__", "")
                self._mermaid = fence
        cell = {"name": "", "class": "", "format": self._exec_fence, "validator": cells.is_ours}
        is_adopted = any(fence.get("format") == self._exec_fence for fence in custom_fences)
        custom_fences.append(cell)
        # markdown-exec adds its fences again for each language of a site.
        custom_fences[:] = [f for n, f in enumerate(custom_fences) if f not in custom_fences[:n]]
        return is_adopted

    def draw_mermaid(self, source: str) -> str:
        if not (fence := self._mermaid):
            raise LookupError("a flowchart needs a `mermaid` custom fence in mkdocs.yml")
        plain: Options = {"classes": [], "id_value": "", "attrs": {}}
        return self._mermaid_fence(source, "mermaid", fence["class"], {}, None, **plain)

    def extendMarkdown(self, md: Markdown) -> None:
        # Ahead of the code span's own pattern, and of pymdownx.inlinehilite's.
        md.inlinePatterns.register(_Spans(self, md), "asrun_spans", 195)
        # Ahead of the site generator's own handling of links.
        md.treeprocessors.register(_SectionLinks(self, md), "asrun_section_links", 2)
        md.inlinePatterns.register(_References(self, md), "asrun_references", 85)
        maths.register(
            md, lambda *formula: self.current.formula(*formula), lambda: self.has_maths_script
        )
        md.convert = partial(self._convert, md, md.convert)  # type: ignore[method-assign]
        if "snippet" in md.preprocessors:
            self._watch_includes(md.preprocessors["snippet"])

    def _convert(self, md: Markdown, convert: Callable[[str], str], source: str) -> str:
        if "relpath" not in md.treeprocessors:  # Material's previews need the page's own links.
            md.treeprocessors.deregister("preview", strict=False)
        if self._is_converting:  # A part of the page, such as what a fence printed.
            return convert(source)
        if self.current is IDLE and self.convert_stray:
            return self.convert_stray(source, partial(md.convert, source))
        self._is_converting = True
        try:
            return self.current.convert(partial(convert, source))
        finally:
            self._is_converting = False

    def _watch_includes(self, snippets: Any) -> None:
        find = snippets.get_snippet_path
        if snippets.encoding == "utf-8":  # As Python reads a script.
            snippets.encoding = "utf-8-sig"

        def watched(path: str) -> str | None:
            for base in snippets.base_path:
                candidate = base if os.path.isfile(base) else os.path.join(base, path)
                self.current.looked_for.add(os.path.abspath(candidate))
            found: str | None = find(path)
            return found

        snippets.get_snippet_path = watched

    def _exec_fence(
        self, source: str, language: str, css: str, options: Options, md: Markdown, **_: Any
    ) -> str:
        return self.current.fence(
            Fence(options.get("language", language), source, options["given"]), md
        )

    def _mermaid_fence(self, source: str, *args: Any, **kwargs: Any) -> str:
        return self.current.mermaid(
            source, partial(self._mermaid["drawn_by"], source, *args, **kwargs)
        )


class _Spans(BacktickInlineProcessor):
    def __init__(self, extension: LiveCode, md: Markdown) -> None:
        super().__init__(BACKTICK_RE)
        self.extension, self.md = extension, md

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        code, start, end = super().handleMatch(m, data)
        if isinstance(code, Element) and (live := _LIVE.fullmatch(html.unescape(code.text or ""))):
            step = Step(_KINDS[live[1]], re.sub(r"\s*\n\s*", " ", live[2]))
            if (markup := self.extension.current.span(step)) is not None:
                span = Element("span", {"class": f"asrun-{step.kind}"})
                span.text = AtomicString(self.md.htmlStash.store(markup))
                return span, start, end
        return None, start, end


class _References(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def __init__(self, extension: LiveCode, md: Markdown) -> None:
        super().__init__(r"(?<![A-Za-z0-9_@/.])@((?:fig|tbl)(?:[-_][A-Za-z0-9]+)+)", md)
        self.extension = extension

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        return self.md.htmlStash.store(self.extension.current.reference(m[1])), *m.span()


class _SectionLinks(Treeprocessor):
    def __init__(self, extension: LiveCode, md: Markdown) -> None:
        super().__init__(md)
        self.extension = extension

    def run(self, root: Element) -> None:
        for link in root.iter("a"):
            scheme, _, target = link.get("href", "").partition(":")
            if scheme == "section" and target:
                link.set("href", self.extension.current.section_link(target, self._origin()))
            elif self.extension.notebooks and (origin := self._origin()):
                path, hash_, anchor = link.get("href", "").partition("#")
                file = posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(path)))
                if file in self.extension.notebooks:
                    link.set("href", f"{posixpath.splitext(path)[0]}.md{hash_}{anchor}")

    def _origin(self) -> str:
        processors: Any = self.md.treeprocessors
        return processors["relpath"].file.src_uri if "relpath" in processors else ""
