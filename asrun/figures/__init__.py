"""Turns a matplotlib figure into SVG for readers, and into numbers for `asrun check`."""

import hashlib
import io
import re
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from asrun.display.outputs import FIGURE_ID_PREFIX
from asrun.display.precision import rounded

_MOST_NUMBERS = 400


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


def plotted_data(figure: Figure) -> list[str]:
    """One line for each thing plotted, in data coordinates, and for each label."""
    lines = [f"text: {text}" for text in _texts(figure, *figure.subfigs, *figure.legends)]
    for number, axes in enumerate(figure.axes, 1):
        lines += [f"axes {number} {line}" for line in _plotted(axes)]
    return lines


def _texts(*holders: Any) -> list[str]:
    return [text.get_text() for holder in holders if holder for text in holder.texts]


def _plotted(axes: Axes) -> list[str]:
    lines = [f"line: {_numbers(line.get_xydata())}" for line in axes.lines]
    for patch in axes.patches:
        if hasattr(patch, "get_arrowstyle"):  # Its outline depends on the layout.
            continue
        outline = patch.get_patch_transform().transform(patch.get_path().vertices)
        lines.append(f"shape: {_numbers(outline)}")
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            lines.append(f"points: {_numbers(collection.get_offsets())}")
        elif not isinstance(collection, QuadMesh):
            lines += [f"area: {_numbers(path.vertices)}" for path in collection.get_paths()]
    for coloured in (*axes.collections, *axes.images):
        if (values := coloured.get_array()) is not None:
            lines.append(f"values: {_numbers(values)}")
    words = [axes.get_title(side) for side in ("left", "center", "right")]
    for axis in (axes.xaxis, axes.yaxis):
        words.append(axis.get_label_text())
        # Ticks that matplotlib chose are layout; categories and the author's own are content.
        if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
            words.append(" | ".join(label.get_text() for label in axis.get_ticklabels()))
    return lines + [f"text: {text}" for text in words + _texts(axes, axes.get_legend()) if text]


def _numbers(values: Any) -> str:
    array: Any = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    rows = array.reshape(len(array), -1).tolist() if array.size else []
    text = " ".join(",".join(map(rounded, row)) for row in rows)
    if array.size <= _MOST_NUMBERS:
        return text
    return f"{array.size} numbers, hash {hashlib.sha256(text.encode()).hexdigest()[:16]}"
