"""matplotlib's figures: as SVG for readers, and as a `record` for `asrun check`."""

import io
import re
import sys
import warnings

import matplotlib
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from asrun.display import outputs
from asrun.display.outputs import FIGURE_ID_PREFIX
from asrun.execute import recording
from asrun.figures import theming

# As in Pandoc, so that "$5 to $10" is none.
_FORMULA = re.compile(r"\$(?![\s$])[^$]+(?<!\s)\$(?!\d)")
_PICTURE_DPI = 100


def output(
    figure: Figure, alt: str, caption: str = "", as_in_jupyter: bool = False
) -> outputs.Figure:
    svg = to_svg(figure, as_in_jupyter)
    return outputs.Figure(svg, alt, caption, _is_on_paper(figure), *recording.of_figure(figure))


def describe(figure: Figure) -> str:
    """Its titles and labels, for want of an `alt`."""
    words = [figure.get_suptitle()]
    words += [text for a in figure.axes for text in (a.get_title(), a.get_ylabel(), a.get_xlabel())]
    return ", ".join(dict.fromkeys(filter(None, words))) or "Figure"


def close(figure: Figure) -> None:
    """So that pyplot's next plot starts a new figure."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def to_svg(figure: Figure, as_in_jupyter: bool = False) -> str:
    """Repeatable SVG with real text. If it can, it has no background and follows the theme."""
    buffer, on_paper = io.StringIO(), _is_on_paper(figure)
    settings = {"svg.fonttype": "none", "svg.hashsalt": "asrun"}
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _keep_data_as_text(figure, as_in_jupyter)
        for artist in theming.heavy_artists(figure):
            artist.set_rasterized(True)
        box = "tight" if as_in_jupyter or _overflows(figure) else None
        options = {"metadata": metadata, "bbox_inches": box, "dpi": _PICTURE_DPI}
        figure.savefig(buffer, format="svg", transparent=not on_paper, **options)
    svg = buffer.getvalue()
    svg = re.sub(r"(?s)<style.*?</style>|<!--.*?-->", "", svg[svg.index("<svg") :])
    used = set(re.findall(r'(?:href="|url\()#([^")]+)', svg))
    svg = re.sub(r"<[^<>]+>", lambda tag: _restyled(tag[0], used, on_paper), svg)
    return re.sub(r">\s*\n\s*<", "><", svg).strip()


def _is_on_paper(figure: Figure) -> bool:
    return theming.needs_paper(figure) or bool(theming.heavy_artists(figure))


def _keep_data_as_text(figure: Figure, allows_formulas: bool) -> None:
    """ "$5 or $6" in a label is data. Tick formatters always write mathematics."""
    for axis in figure.findobj(Axis):
        axis.get_ticklabels(which="both")  # Until then they are empty.
    for text in figure.findobj(Text):
        if "$" in (said := text.get_text()) and "\\mathdefault" not in said:
            is_formula = allows_formulas and "$" not in _FORMULA.sub("", said.replace(r"\$", ""))
            text.set_parse_math(is_formula and text.get_parse_math())


def _overflows(figure: Figure) -> bool:
    """Whether a label lies beyond its edge. A layout engine would have seen to that."""
    if figure.get_layout_engine():
        return False
    drawn, edge = figure.get_tightbbox(), figure.bbox_inches.padded(0.02)
    return not (edge.contains(*drawn.min) and edge.contains(*drawn.max))


def _restyled(tag: str, used: set[str], on_paper: bool) -> str:
    # matplotlib numbers its groups alike in every figure; an author's own `gid` stays.
    tag = re.sub(r' id="([\w.]+_\d+)"', lambda id_: id_[0] if id_[1] in used else "", tag)
    tag = re.sub(r'( id="|href="#|url\(#)', rf"\1{FIGURE_ID_PREFIX}", tag)
    if on_paper:
        return " ".join(tag.split())
    tag = re.sub(r"(fill|stroke): #000000", r"\1: currentColor", tag)
    # The legend's box.
    tag = tag.replace("fill: #ffffff; opacity", "fill: var(--md-default-bg-color, #fff); opacity")
    return " ".join(tag.split())
