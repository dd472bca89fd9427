"""The Markdown extension. It hands each fence and live code span to the pass under way."""

import html
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from typing import Any, Literal
from xml.etree.ElementTree import Element

import markdown_exec
from markdown import Extension, Markdown
from markdown.inlinepatterns import BACKTICK_RE, BacktickInlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString
from pymdownx.superfences import SuperFencesException, fence_code_format

from asrun.markup.fences import PROGRAMS, PYTHON, Options
from asrun.model import Step

_LIVE = re.compile(r"\{(python|claim)\}\s*(\S.*)", re.DOTALL)
_KINDS: dict[str, Literal["value", "claim"]] = {"python": "value", "claim": "claim"}
# markdown-exec's, then those that it passes on to the source's listing, as it does `data-…`.
_OPTIONS = """exec source result html session workdir width interactive id idprefix updatetoc tabs
    returncode title title_mode linenums hl_lines class style lang dir""".split()  # noqa: SIM905


class Pass:
    """One conversion of a page. This base leaves everything as it is written."""

    def __init__(self) -> None:
        self.looked_for: set[str] = set()  # The paths that `--8<--` tried.

    def fence(self, language: str, source: str, options: Options, md: Markdown) -> str:
        raise NotImplementedError

    def mermaid(self, source: str, draw: Callable[[], str]) -> str:
        return draw()

    def span(self, step: Step) -> str | None:
        """The HTML for a live code span; None leaves it as code."""
        return None

    def section_link(self, target: str, origin: str) -> str:
        """`origin` is the file that the site generator will resolve the link from, if it will."""
        return f"section:{target}"


def _validate(language: str, inputs: dict[str, str], *rest: Any) -> bool:
    given = dict(inputs)
    try:
        is_run = markdown_exec.validator(language, inputs, *rest)
    except ValueError:  # SuperFences would swallow it, and show the fence without running it.
        name = next(name for name in ("width", "returncode") if not given.get(name, "0").isdigit())
        raise SuperFencesException(f"""'{name}="{given[name]}"' is not a whole number""") from None
    if language in ("pyodide", "tree"):  # These have options of their own, and run nothing here.
        return is_run
    for name in (name for name in given if name not in _OPTIONS and "-" not in name):
        meant = get_close_matches(name.lower(), _OPTIONS, 1, 0.7)
        if is_run or meant == ["exec"]:
            advice = f"; did you mean {meant[0]}?" if meant else ""
            raise SuperFencesException(f"'{name}=' is not an option of a fence{advice}")
    return is_run


class LiveCode(Extension):
    def __init__(self) -> None:
        super().__init__()
        self.current = self._idle = Pass()
        # Takes Markdown that another plugin converts by itself, as a blog does for its excerpts.
        self.convert_stray: Callable[[str, Callable[[], str]], str] | None = None
        self.mermaid_fence: Options = {}

    @contextmanager
    def running(self, pass_: Pass) -> Iterator[None]:
        outer, self.current = self.current, pass_
        try:
            yield
        finally:
            self.current = outer

    def adopt(self, custom_fences: list[dict[str, Any]]) -> bool:
        """Takes over markdown-exec's fences and listens in on Mermaid's. False if it has none."""
        self.mermaid_fence = {}
        for fence in custom_fences:
            if fence.get("format") is markdown_exec.formatter:
                fence.update(format=self._exec_fence, validator=_validate)
            elif fence["name"] == "mermaid":
                if "drawn_by" not in fence:
                    fence["drawn_by"] = fence.get("format", fence_code_format)
                    fence["format"] = partial(self._mermaid_fence)
                    # mermaid2 tells by this name whether the theme will load the diagrams.
                    fence["format"].__name__ = getattr(fence["drawn_by"], "__name__", "")
                self.mermaid_fence = fence
        # markdown-exec adds its fences again for each language of a site.
        custom_fences[:] = [f for n, f in enumerate(custom_fences) if f not in custom_fences[:n]]
        return any(fence.get("format") == self._exec_fence for fence in custom_fences)

    def draw_mermaid(self, source: str) -> str:
        if not (fence := self.mermaid_fence):
            raise LookupError("a flowchart needs a `mermaid` custom fence in mkdocs.yml")
        plain: Options = {"classes": [], "id_value": "", "attrs": {}}
        return self._mermaid_fence(source, "mermaid", fence["class"], {}, None, **plain)

    def extendMarkdown(self, md: Markdown) -> None:
        # Ahead of the code span's own pattern, and of pymdownx.inlinehilite's.
        md.inlinePatterns.register(_Spans(self, md), "asrun_spans", 195)
        # Ahead of the site generator's own handling of links.
        md.treeprocessors.register(_SectionLinks(self, md), "asrun_section_links", 2)
        md.convert = partial(self._convert, md, md.convert)  # type: ignore[method-assign]
        if "snippet" in md.preprocessors:
            self._watch_includes(md.preprocessors["snippet"])

    def _convert(self, md: Markdown, convert: Callable[[str], str], source: str) -> str:
        if "relpath" not in md.treeprocessors:  # Material's previews need the page's own links.
            md.treeprocessors.deregister("preview", strict=False)
        if self.current is self._idle and self.convert_stray:
            return self.convert_stray(source, partial(convert, source))
        return convert(source)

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
        self, source: str, language: str, css: str, options: Options, md: Markdown, **rest: Any
    ) -> str:
        if language in (*PYTHON, *PROGRAMS):
            return self.current.fence(language, source, options, md)
        # The rest, such as `md` and `tree`, only rearrange their own text.
        return markdown_exec.formatter(source, language, css, options, md, **rest)

    def _mermaid_fence(self, source: str, *args: Any, **kwargs: Any) -> str:
        draw = partial(self.mermaid_fence["drawn_by"], source, *args, **kwargs)
        return self.current.mermaid(source, draw)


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


class _SectionLinks(Treeprocessor):
    def __init__(self, extension: LiveCode, md: Markdown) -> None:
        super().__init__(md)
        self.extension = extension

    def run(self, root: Element) -> None:
        for link in root.iter("a"):
            scheme, _, target = link.get("href", "").partition(":")
            if scheme == "section" and target:
                link.set("href", self.extension.current.section_link(target, self._origin()))

    def _origin(self) -> str:
        processors: Any = self.md.treeprocessors
        return processors["relpath"].file.src_uri if "relpath" in processors else ""
