"""Formulas between dollar signs, as MathML or else for the site's own MathJax or KaTeX."""

import re
from collections.abc import Callable, Sequence
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor
from markdown.util import HTML_PLACEHOLDER_RE, INLINE_PLACEHOLDER_RE

from asrun.display import html

VALUE = "\ue004"  # Stands in a formula's TeX for each live value.
_DISPLAYED = (
    r"\$\$(?P<displayed>.+?)\$\$|(?P<block>\\begin\{(?P<name>[a-zA-Z*]+)\}.+?\\end\{(?P=name)\})"
)
# As in Pandoc, so that "$5 or $6" is none.
_FORMULA = rf"(?s)(?<![\\$])(?:{_DISPLAYED}|\$(?![\s$])(?P<inline>(?:\\.|[^$\\])+?)(?<!\s)\$(?!\d))"
_BRACKETED = r"(?s)(?<!\\)(?:\\\((?P<inline>.+?)\\\)|\\\[(?P<displayed>.+?)\\\])"
_WHOLE_BLOCK = re.compile(rf"(?s)(?:{_DISPLAYED}|\\\[.+\\\])\s*")
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?%?")
_SPECIAL = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim "}

Typeset = Callable[[str, Sequence[str], bool], str]


def mathml(tex: str, values: Sequence[str], is_displayed: bool) -> str:
    """Raises ValueError for TeX that it does not know. The values stay text."""
    from latex2mathml.converter import convert_to_element

    # It lays out rows only in `align`, and has no references to formulas.
    tex = re.sub(
        r"(\\(?:begin|end))\{(?:aligned|eqnarray|gather(?:ed)?|multline)\*?\}", r"\1{align*}", tex
    )
    tex = re.sub(r"\\label\{[^{}]*\}|\\no(?:number|tag)\b", "", tex)
    try:
        tree = convert_to_element(tex, display="block" if is_displayed else "inline")
    except Exception as error:
        raise ValueError(type(error).__name__) from None
    # Its own serialising would leave a < in \text{…} as HTML.
    markup = re.sub(r"&amp;(?=#x[0-9A-Fa-f]+;)", "&", tostring(tree, "unicode"))
    if unknown := re.search(r"<m[io][^>]*>(\\[a-zA-Z]+|&amp;)<", markup):
        raise ValueError(f"{unescape(unknown[1])} is not known here")
    for value in values:
        before, _, after = markup.partition(VALUE)
        if before.endswith("<mi>") and after.startswith("</mi>"):  # Not inside \text{…}.
            tag = "mn" if _NUMBER.fullmatch(value) else "mtext"
            before, after = f"{before[:-4]}<{tag}>", f"</{tag}>{after[5:]}"
        markup = before + html.text(re.sub(r"^-(?=\d)", "−", value)) + after
    return markup.replace("<math ", '<math dir="ltr" ', 1)


def for_script(tex: str, values: Sequence[str], is_displayed: bool) -> str:
    """As arithmatex's generic mode writes it, which MathJax and KaTeX both find."""
    for value in values:
        text = re.sub(r"[\\^~#$%&_{}]", lambda m: _SPECIAL.get(m[0], "\\" + m[0]), value)
        tex = tex.replace(
            VALUE, f"{{{text}}}" if _NUMBER.fullmatch(value) else rf"\text{{{text}}}", 1
        )
    wrapped = rf"\[{tex}\]" if is_displayed else rf"\({tex}\)"
    return f'<span class="arithmatex">{html.text(wrapped)}</span>'


def register(md: Markdown, typeset: Typeset, has_script: Callable[[], bool]) -> None:
    """After code spans, so that `$x` is none, and ahead of arithmatex and of backslash escapes."""
    md.inlinePatterns.register(_Inline(_FORMULA, md, typeset, has_script), "asrun_maths", 189.5)
    brackets = _Inline(_BRACKETED, md, typeset, has_script)
    md.inlinePatterns.register(brackets, "asrun_maths_in_brackets", 189.4)
    md.parser.blockprocessors.register(_Block(md, has_script), "asrun_maths", 79.95)
    md.ESCAPED_CHARS = [*md.ESCAPED_CHARS, "$"]


class _Inline(InlineProcessor):
    def __init__(
        self, pattern: str, md: Markdown, typeset: Typeset, has_script: Callable[[], bool]
    ) -> None:
        super().__init__(pattern, md)
        self._typeset, self._has_script = typeset, has_script

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        stashed: Any = self.md.treeprocessors["inline"]
        tex = m["inline"] or m["displayed"] or m["block"]
        nodes = [stashed.stashed_nodes[key] for key in INLINE_PLACEHOLDER_RE.findall(tex)]
        spans = [node for node in nodes if not isinstance(node, str)]
        is_left = not spans if self._has_script() else self.pattern == _BRACKETED
        if is_left or any(span.get("class") != "asrun-value" for span in spans):
            return None, None, None
        # The only text that is stashed by now is that of backslashes before a backtick.
        pieces = iter(node if isinstance(node, str) else VALUE for node in nodes)
        tex = INLINE_PLACEHOLDER_RE.sub(lambda _: next(pieces), tex)
        blocks = self.md.htmlStash.rawHtmlBlocks
        keys = HTML_PLACEHOLDER_RE.findall("".join(span.text for span in spans))
        markup = self._typeset(
            tex, [unescape(str(blocks[int(key)])) for key in keys], not m["inline"]
        )
        return self.md.htmlStash.store(f'<span class="asrun-maths">{markup}</span>'), *m.span()


class _Block(BlockProcessor):
    """Keeps a displayed formula from being read as a heading, a table or arithmatex's."""

    def __init__(self, md: Markdown, has_script: Callable[[], bool]) -> None:
        super().__init__(md.parser)
        self._has_script = has_script

    def test(self, parent: Element, block: str) -> bool:
        return bool(_WHOLE_BLOCK.fullmatch(block)) and (
            "{python}" in block or not self._has_script()
        )

    def run(self, parent: Element, blocks: list[str]) -> None:
        SubElement(parent, "p").text = blocks.pop(0)
