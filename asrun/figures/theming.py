"""Decides how much of a figure can stay vector graphics, and whether it can follow the theme."""

from typing import Any

import numpy as np
from matplotlib.collections import Collection, QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

_MOST_MARKS, _MOST_VERTICES = 2_000, 20_000
_MID_TONES = 0.2, 0.85


def heavy_artists(figure: Figure) -> list[Any]:
    """Those that would be megabytes of SVG."""
    return [artist for artist in figure.findobj() if _is_heavy(artist)]


def needs_paper(figure: Figure) -> bool:
    """Whether it is legible only on its own background, as when its ink is not plain black."""
    backgrounds = [figure.patch, *(axes.patch for axes in figure.axes)]
    if any(_is_fill(patch) and patch.get_facecolor()[:3] != (1, 1, 1) for patch in backgrounds):
        return True
    for axes in figure.axes:
        is_picture = axes.images or any(isinstance(c, QuadMesh) for c in axes.collections)
        if axes.tables or axes.name == "3d" or (is_picture and (axes.texts or axes.lines)):
            return True
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    return any(_is_fill(text.get_bbox_patch()) or _is_faint_on_one(text) for text in texts)


def _is_heavy(artist: Any) -> bool:
    if isinstance(artist, Line2D):
        has_marks = artist.get_marker() not in ("None", "none", "", " ", None)
        return np.size(artist.get_xdata()) > (_MOST_MARKS if has_marks else _MOST_VERTICES)
    if isinstance(artist, QuadMesh):
        return bool(np.size(artist.get_coordinates()) > 2 * _MOST_MARKS)
    if isinstance(artist, Collection):
        paths = artist.get_paths()
        marks = max(len(paths), np.shape(artist.get_offsets())[0])
        return marks > _MOST_MARKS or sum(map(len, paths)) > _MOST_VERTICES
    return False


def _is_fill(patch: Any) -> bool:
    return bool(patch and patch.get_visible() and patch.get_facecolor()[3] > 0)


def _is_faint_on_one(text: Text) -> bool:
    """Black follows the theme, and a mid tone reads on both backgrounds."""
    red, green, blue, _ = to_rgba(text.get_color())
    lightness = 0.3 * red + 0.59 * green + 0.11 * blue
    return lightness > 0 and not _MID_TONES[0] < lightness < _MID_TONES[1]
