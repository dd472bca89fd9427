"""Describes an artist that asrun does not know by what it asks a renderer to draw."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox

from asrun.figures.values import Ruler, digest, numbers, settings

_PEN = "get_rgb get_alpha get_linewidth get_dashes get_hatch get_capstyle get_joinstyle"
_BOX = Bbox.from_bounds(50, 50, 400, 300)
_PIXELS = [Ruler(finest=1e-3)]


def strokes(artist: Any, figure: Any) -> tuple[str, Any]:
    """The words that an artist draws, and everything that it draws."""
    recorder = _Recorder()
    # A warning about this layout would be about nothing that the author made.
    with _standard_layout(figure), warnings.catch_warnings(action="ignore"):
        try:
            artist.draw(recorder)
        except Exception as error:  # It may need a particular backend. The figure is still good.
            recorder.words.append(f"({type(error).__name__} while recording)")
    return " | ".join(recorder.words), recorder.calls


@contextmanager
def _standard_layout(figure: Any) -> Iterator[None]:
    """Gives all axes one size in pixels for a while, whatever the dpi and the layout were."""
    every = list(figure.axes)
    for axes in every:
        every += axes.child_axes
    dpi, positions = figure.dpi, [axes._position.frozen() for axes in every]
    try:
        figure.dpi = 72
        for axes in every:
            # `set_position` would also take the axes out of the layout.
            axes._position.set(_BOX.transformed(axes.figure.transSubfigure.inverted()))
        yield
    finally:
        figure.dpi = dpi
        for axes, position in zip(every, positions, strict=True):
            axes._position.set(position)


class _Recorder(RendererBase):
    """The base class turns collections and meshes into calls of `draw_path`."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[str] = []
        self.words: list[str] = []

    def _note(self, gc: Any, pixels: Any, *more: Any) -> None:
        self.calls.append(digest(settings(gc, _PEN), numbers(pixels, _PIXELS), more))

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        self._note(gc, transform.transform(path.vertices), path.codes, rgbFace)

    def draw_markers(
        self, gc: Any, marker: Any, sizing: Any, path: Any, trans: Any, rgbFace: Any = None
    ) -> None:
        self._note(gc, trans.transform(path.vertices), marker.transformed(sizing), rgbFace)

    def draw_gouraud_triangles(self, gc: Any, triangles: Any, colors: Any, transform: Any) -> None:
        self._note(gc, transform.transform(triangles.reshape(-1, 2)), colors)

    def draw_image(self, gc: Any, x: Any, y: Any, im: Any, transform: Any = None) -> None:
        self._note(gc, [x, y], im)

    def draw_text(
        self, gc: Any, x: Any, y: Any, s: Any, prop: Any, angle: Any, ismath: Any = False,
        mtext: Any = None,
    ) -> None:  # fmt: skip
        if mtext:  # Its anchor, unlike its corner, does not depend on the font.
            x, y = mtext.get_transform().transform(mtext.get_unitless_position())
        self.words.append(s)
        self._note(gc, [x, y], prop, angle)

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        size = prop.get_size_in_points()
        return 0.6 * size * len(s), size, 0.2 * size
