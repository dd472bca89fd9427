"""What accepted results in format 1 hold of a figure, so that they can still be checked."""

import hashlib
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

_MOST_NUMBERS = 400


def plotted_data(figure: Figure) -> list[str]:
    """One line for each thing plotted, in data coordinates, and for each label."""
    lines = [f"text: {text}" for text in _texts(figure, *figure.subfigs, *figure.legends)]
    for number, axes in enumerate(figure.axes, 1):
        lines += [f"axes {number} {line}" for line in _plotted(axes)]
    return lines


def _texts(*holders: Any) -> list[str]:
    return [text.get_text() for holder in holders if holder for text in holder.texts]


def _plotted(axes: Axes) -> list[str]:
    lines = [f"line: {numbers(line.get_xydata())}" for line in axes.lines]
    for patch in axes.patches:
        if hasattr(patch, "get_arrowstyle"):  # Its outline depends on the layout.
            continue
        outline = patch.get_patch_transform().transform(patch.get_path().vertices)
        lines.append(f"shape: {numbers(outline)}")
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            lines.append(f"points: {numbers(collection.get_offsets())}")
        elif not isinstance(collection, QuadMesh):
            lines += [f"area: {numbers(path.vertices)}" for path in collection.get_paths()]
    for coloured in (*axes.collections, *axes.images):
        if (values := coloured.get_array()) is not None:
            lines.append(f"values: {numbers(values)}")
    words = [axes.get_title(side) for side in ("left", "center", "right")]
    for axis in (axes.xaxis, axes.yaxis):
        words.append(axis.get_label_text())
        # Ticks that matplotlib chose are layout; categories and the author's own are content.
        if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
            words.append(" | ".join(label.get_text() for label in axis.get_ticklabels()))
    return lines + [f"text: {text}" for text in words + _texts(axes, axes.get_legend()) if text]


def numbers(values: Any) -> str:
    array: Any = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    rows = array.reshape(len(array), -1).tolist() if array.size else []
    text = " ".join(",".join(f"{round(n, 12) + 0.0:.6g}" for n in row) for row in rows)
    if array.size <= _MOST_NUMBERS:
        return text
    return f"{array.size} numbers, hash {hashlib.sha256(text.encode()).hexdigest()[:16]}"
