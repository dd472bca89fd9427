"""Records a figure by what it draws, so that no artist can be missed, whoever wrote it.

A copy is drawn in a standard layout with made-up font metrics. The machine's fonts, the dpi and
the layout engine then make no difference.
"""

import copyreg
import hashlib
import itertools
import warnings
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib import rc_context
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.collections import PathCollection
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Wedge
from matplotlib.path import Path
from matplotlib.quiver import Quiver
from matplotlib.table import Cell
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from asrun.figures import to_svg
from asrun.figures.format1 import numbers

_BOX = Bbox.from_bounds(50, 50, 397, 293)
_PEN = "rgb alpha linewidth dashes hatch hatch_color capstyle joinstyle url"
_FONTS: Any = {f"font.{family}": "DejaVu Sans" for family in ("serif", "sans-serif", "monospace")}
_MOST_CHARACTERS, _MOST_NUMBERS, _MOST_SERIES = 400, 100, 12
# Data often lies exactly on a half, where its last bit would decide which way it is rounded.
_OFF_THE_HALF = 0.50137


def record(figure: Figure) -> list[str]:
    """Its data, then for it and each of its axes the words drawn and a hash of all that is."""
    recorder = _Recorder()
    # A warning about this layout would be about nothing that the author made.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), rc_context(_FONTS):
        try:
            copy = _copy(figure)
            recorder.note(*_standardise(copy))
            copy.draw(recorder)
        except Exception:  # An artist that cannot be copied, or that needs a real backend.
            recorder.panels[0][0].append("(as SVG)")
            recorder.note(to_svg(figure))
    lines = [f"axes {n} {line}" for n, axes in enumerate(figure.axes, 1) for line in _data(axes)]
    for n, (words, hash_) in enumerate(recorder.panels):
        text = " | ".join(words)[:_MOST_CHARACTERS]
        lines.append(f"axes {n} " * bool(n) + f"drawn: {text} [{hash_.hexdigest()[:12]}]")
    return lines


def _data(axes: Any) -> list[str]:
    """Its first few short series. The hash covers them too, but they show a person what changed."""
    series = [("line", line.get_xydata()) for line in axes.lines]
    series += [("bars", bars.datavalues) for bars in axes.containers if hasattr(bars, "datavalues")]
    series += [("points", c.get_offsets()) for c in axes.collections if type(c) is PathCollection]
    short = [(kind, data) for kind, data in series if 0 < np.size(data) <= _MOST_NUMBERS]
    return [f"{kind}: {numbers(data)}" for kind, data in short[:_MOST_SERIES]]


def _copy(figure: Figure) -> Figure:
    manager, figure.canvas.manager = figure.canvas.manager, None  # Or pyplot would adopt the copy.
    # Axes of categories hold a counter, which Python 3.14 cannot copy. A name means "share it".
    shared: Any = {itertools.count, itertools.cycle} - copyreg.dispatch_table.keys()
    copyreg.dispatch_table.update(dict.fromkeys(shared, repr))
    try:
        copy = deepcopy(figure)
    finally:
        figure.canvas.manager = manager
        for kind in shared:
            del copyreg.dispatch_table[kind]
    # `clabel` cuts gaps as wide as its labels, and only the original can trace the lines again.
    contours: Any = zip(figure.findobj(ContourSet), copy.findobj(ContourSet), strict=True)
    for original, twin in (pair for pair in contours if pair[0].labelTexts):
        traced = [original._contour_generator.create_contour(level)[0] for level in twin.levels]
        twin.set_paths([Path(np.concatenate([np.empty((0, 2)), *lines])) for lines in traced])
        for label in twin.labelTexts:
            label.set(position=(0, 0), rotation=0)
    return copy


def _standardise(figure: Any) -> Iterator[object]:
    """Undoes whatever was measured, and gives the layout as the author asked for it."""
    figure.set_layout_engine("none")
    figure.dpi = 72
    yield figure.get_size_inches()
    for panel in figure.findobj(FigureBase):
        if panel is not figure:
            panel.bbox_relative.set_points(np.array([[0.0, 0], [1, 1]]))
        for title in filter(None, (panel._suptitle, panel._supxlabel, panel._supylabel)):
            title.set_position((0.5, 0.5))
    for axes in figure.axes:
        spec, is_placed = axes.get_subplotspec(), not hasattr(axes, "_colorbar")
        yield is_placed and (spec.get_geometry() if spec else axes.get_position(True).bounds)
        axes.set_position(_BOX.transformed(figure.transFigure.inverted()))
        # The last bit of a limit can choose other ticks, as that of an angle can other curves.
        axes.viewLim.set_points(np.vectorize(_denoised)(axes.viewLim.get_points()))
    artists: list[Any] = figure.findobj()
    for artist in artists:
        if type(artist).__module__ == "matplotlib.image":
            artist.make_image = partial(_as_given, artist)
        elif isinstance(artist, Wedge):
            artist.set(theta1=_denoised(artist.theta1), theta2=_denoised(artist.theta2))
        elif isinstance(artist, Annotation | Cell):  # `plot_tree` and tables fit their text.
            artist.set_fontsize(10)
        elif isinstance(artist, Quiver) and isinstance(artist.scale, np.floating):
            artist.scale = artist.width = None


def _denoised(number: float) -> float:
    return float(f"{number:.13g}")


def _as_given(image: Any, renderer: Any, *_: object, **__: object) -> tuple[Any, ...]:
    """Resampling gives other pixels on other processors."""
    colours = image.to_rgba(image.get_array(), bytes=True)
    names = ("_Ax", "_Ay", "ox", "oy", "origin", "_interpolation", "_alpha")
    image._set_gc_clip(pen := renderer.new_gc())
    renderer.note(
        pen, image.get_window_extent(renderer).bounds, colours, [*map(vars(image).get, names)]
    )
    return None, 0, 0, None


class _Recorder(RendererBase):
    def __init__(self) -> None:
        super().__init__()
        self.panels: list[tuple[list[str], Any]] = [([], hashlib.sha256())]
        self._open = self.panels[:]

    def open_group(self, s: str, gid: object = None) -> None:
        if s == "axes":
            self.panels.append(([], hashlib.sha256()))
            self._open.append(self.panels[-1])

    def close_group(self, s: str) -> None:
        if s == "axes":
            self._open.pop()

    def note(self, *values: Any) -> None:
        """Numbers are pixels, points or parts of a colour, so a thousandth is beyond any eye."""
        for value in values:
            if isinstance(value, GraphicsContextBase):
                self.note(*(getattr(value, f"get_{name}")() for name in _PEN.split()))
                clip, to = cast(Any, value.get_clip_path())
                self.note(
                    getattr(value.get_clip_rectangle(), "bounds", None),
                    clip and to.transform(clip.vertices),
                )
            elif isinstance(value, Path):
                self.note(value.vertices, value.codes)
            elif isinstance(value, list | tuple):
                self.note(*value)
            elif isinstance(value, np.ndarray | np.number | float):
                array: Any = np.ma.filled(np.ma.asarray(value, dtype=float), np.nan)
                array = np.clip(np.nan_to_num(array, nan=1e5), -1e5, 1e5)
                self._open[-1][1].update(
                    np.floor(array * 1e3 + _OFF_THE_HALF).astype("<i4").tobytes()
                )
            else:
                self._open[-1][1].update(ascii(value).encode())

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        self.note(gc, path.transformed(transform), rgbFace)

    def draw_markers(self, gc: Any, *given: Any) -> None:
        marker, sizing, path, transform, *face = given
        self.note(gc, marker.transformed(sizing), path.transformed(transform), face)

    def draw_path_collection(self, gc: Any, *given: Any, **more: Any) -> None:
        transform, paths, sizes, offsets, placing, *pens = given
        shapes = [path.transformed(transform) for path in paths]
        self.note(gc, shapes, sizes, placing.transform(offsets), pens, *more.values())

    def draw_quad_mesh(self, gc: Any, *given: Any) -> None:
        transform, width, _, mesh, _, _, *colours = given
        self.note(gc, transform.transform(mesh.reshape(-1, 2)), width, colours)

    def draw_gouraud_triangles(self, gc: Any, triangles: Any, colors: Any, transform: Any) -> None:
        self.note(gc, transform.transform(triangles.reshape(-1, 2)), colors)

    def draw_image(self, gc: Any, x: Any, y: Any, im: Any, transform: Any = None) -> None:
        self.note(gc, x, y, im)

    def draw_text(
        self, gc: Any, x: Any, y: Any, s: Any, prop: Any, angle: Any, *_: Any, **__: Any
    ) -> None:
        self._open[-1][0].append(s)
        self.note(gc, x, y, s, angle, prop.get_size(), prop.get_weight(), prop.get_style())

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        size = prop.get_size_in_points()
        return 0.6 * size * len(s), size, 0.2 * size
