"""The text in which an author may have typed a number, from a page's HTML and from its Markdown."""

import re
from html.parser import HTMLParser

_SKIPPED = ("kbd", "math", "pre", "script", "style")
_INLINE = ("abbr", "b", "bdi", "del", "em", "i", "ins", "mark", "span", "strong")
_FENCE = re.compile(r"[\s>]*(`{3,}|~{3,})([^`]*)")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)((?:[^\n]|\n(?!\n))+?)(?<!`)\1(?!`)")
_UNSEEN = re.compile(
    r"(?s)\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n|<!--.*?(?:-->|\Z)|</?[a-z][^<>\n]*>"
    r"|\[[^\[\]]*\]\(https?:[^()\s]*|\]\([^()\s]*"
)


class Html(HTMLParser):
    """Its running text, its code spans, and the words of its links within the site."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._pieces: dict[str, list[str]] = {"text": [], "code": [], "link": [], "": []}
        self._open = [("", "text")]  # Elements, and where their text goes.
        self.feed(html)
        self.close()
        self.text, self.code, self.links, _ = map("".join, self._pieces.values())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        is_citation = tag == "a" and re.match(r"https?:|//|mailto:", given.get("href", ""))
        outer, kind = self._open[-1]
        if tag in _SKIPPED or is_citation or "arithmatex" in given.get("class", ""):
            self._open.append((tag, ""))
        elif tag in ("code", "a", outer):
            self._open.append((tag, kind and {"code": "code", "a": "link"}.get(tag, kind)))
        self._break(tag)
        if re.fullmatch(r"h[1-6]", tag):
            self.handle_data("# ")
        elif tag == "img":
            self.handle_data(given.get("alt", "") + "\n\n")

    def handle_endtag(self, tag: str) -> None:
        self._break(tag)
        if tag == self._open[-1][0]:
            self._open.pop()
            self.handle_data("\ufffc")  # Something stood here: "Python `x` 3.5" names no version.

    def handle_data(self, data: str) -> None:
        self._pieces[self._open[-1][1]].append(data)

    def _break(self, tag: str) -> None:
        if tag not in _INLINE:
            self.handle_data("\n\n")


def of_markdown(markdown: str) -> tuple[str, str]:
    """Roughly its running text and its code spans, each with every line where it was."""
    text = _UNSEEN.sub(lambda found: _line_breaks(found[0]), _without_fences(markdown))
    running, code = [], []
    pieces = _CODE_SPAN.split(text)
    for between, span in zip(pieces[::3], [*pieces[2::3], ""], strict=True):
        is_live = span.lstrip().startswith(("{python}", "{claim}"))
        running += [re.sub(r"\*+|(?<!\w)_+|_+(?!\w)", "", between), _line_breaks(span)]
        code += [_line_breaks(between), _line_breaks(span) if is_live else span]
    return "".join(running), "".join(code)


def _line_breaks(text: str) -> str:
    return "\ufffc" + "\n" * text.count("\n")


def _without_fences(markdown: str) -> str:
    lines, opener = [], ""
    for line in markdown.split("\n"):
        fence = _FENCE.fullmatch(line)
        lines.append("" if opener or fence else line)
        if fence and not opener:
            opener = fence[1]
        elif fence and fence[1] == opener and not fence[2].strip():
            opener = ""
    return "\n".join(lines)
