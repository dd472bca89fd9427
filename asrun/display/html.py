"""The HTML for text, claims, problems and tables."""

import re
from collections.abc import Sequence
from html import escape

_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?%?|[-–—]?")
# Here and not in the style sheet, which a failed build may not have published.
_IN_VIEW = (
    "position: fixed; z-index: 20; inset: auto 0 0; max-height: 45vh; overflow: auto; "
    "padding: 0 1rem; border-top: .15rem solid #d32f2f; font-size: 15px; "
    "background: var(--md-default-bg-color, #fff)"
)


def text(value: str) -> str:
    # Markdown marks its own placeholders with these two control characters.
    return escape(value.replace("\x02", "").replace("\x03", ""))


def claim(expression: str, label: str) -> str:
    """A mark that CSS draws, so that it adds no words to titles, search or copied text."""
    note = text(f"{label} {expression}")
    attributes = f'aria-label="{note}" data-label="{text(label)}" data-code="{text(expression)}"'
    return f'<span tabindex="0" role="note" {attributes}></span>'


def problems(found: Sequence[object]) -> str:
    """A panel that stays in view however far the author has scrolled, and can be folded."""
    boxes = "".join(f"<pre>{escape(str(problem))}</pre>" for problem in found)
    title = f"<summary>{len(found)} problem{'s' * (len(found) > 1)}</summary>"
    attributes = f'class="asrun-error" role="alert" data-search-exclude="true" style="{_IN_VIEW}"'
    return (
        f'<div {attributes} dir="ltr"><details open class="failure">{title}{boxes}</details></div>'
    )


def table(header: Sequence[str], rows: Sequence[Sequence[str]], caption: str = "") -> str:
    """A table of cells that are HTML already. Columns of numbers are marked for alignment."""
    kinds = [
        ' class="asrun-number"' if all(_NUMBER.fullmatch(row[column]) for row in rows) else ""
        for column in range(len(header))
    ]

    def cells(tag: str, row: Sequence[str]) -> str:
        pairs = zip(kinds, row, strict=True)
        return "".join(f"<{tag}{kind}><bdi>{cell}</bdi></{tag}>\n" for kind, cell in pairs)

    body = "".join(f"<tr>{cells('td', row)}</tr>" for row in rows)
    title = f"<caption>{caption}</caption>" if caption else ""
    head = f"<thead><tr>{cells('th', header)}</tr></thead>"
    return f'<div class="asrun-table"><table>{title}{head}<tbody>{body}</tbody></table></div>'


def lines(value: str) -> str:
    return text(value).replace("\n", "<br>")
