"""matplotlib's figures: as SVG for readers, and as a `record` for `asrun check`."""

import io
import re
import warnings

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from asrun.display.outputs import FIGURE_ID_PREFIX


def to_svg(figure: Figure) -> str:
    """Repeatable SVG with real text, no background, and black ink that follows the theme."""
    for text in figure.findobj(Text):
        # "$5 or $6" in a label is data. Only tick formatters write mathematics.
        if "\\mathdefault" not in text.get_text() and text.get_text():
            text.set_parse_math(False)
    buffer = io.StringIO()
    settings = {"svg.fonttype": "none", "svg.hashsalt": "asrun"}
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(buffer, format="svg", metadata=metadata, transparent=True)
    svg = buffer.getvalue()
    svg = re.sub(r"(?s)<style.*?</style>|<!--.*?-->", "", svg[svg.index("<svg") :])
    used = set(re.findall(r'(?:href="|url\()#([^")]+)', svg))
    svg = re.sub(r"<[^<>]+>", lambda tag: _restyled(tag[0], used), svg)
    return re.sub(r">\s*\n\s*<", "><", svg).strip()


def _restyled(tag: str, used: set[str]) -> str:
    # matplotlib numbers its groups alike in every figure; an author's own `gid` stays.
    tag = re.sub(r' id="([\w.]+_\d+)"', lambda id_: id_[0] if id_[1] in used else "", tag)
    tag = re.sub(r'( id="|href="#|url\(#)', rf"\1{FIGURE_ID_PREFIX}", tag)
    tag = re.sub(r"(fill|stroke): #000000", r"\1: currentColor", tag)
    # The legend's box.
    tag = tag.replace("fill: #ffffff; opacity", "fill: var(--md-default-bg-color, #fff); opacity")
    return " ".join(tag.split())
