"""Records what a reader gets of a matplotlib figure, as a few lines for `asrun check`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any

import numpy as np
from matplotlib.axes._base import _AxesBase
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryLocator
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.offsetbox import AnnotationBbox, OffsetBox
from matplotlib.table import Table
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from asrun.figures.artists import describe, has_elastic_limits, point, ruler, style
from asrun.figures.strokes import strokes
from asrun.figures.values import digest, numbers, settings

_KNOWN_MODULES = ("matplotlib.", "mpl_toolkits.mplot3d.")
_MOST_ALIKE = 40
_MOST_WORDS = 100
_VIEW = """name axison get_frame_on get_aspect get_box_aspect elev azim roll _focal_length _axis3don
    _vertical_axis get_theta_offset get_theta_direction get_rorigin get_rlabel_position"""
_BOX = "_loc loc _ncols _bbox _bbox_to_anchor shadow get_zoom"

Entry = tuple[str, str]  # What a thing is, and what it shows.


def record(figure: Figure) -> list[str]:
    """One line for each thing shown, from back to front. The figure must have been drawn."""
    with np.errstate(all="ignore"):
        return [f"{kind}: {text}" for kind, text in _Walk(figure).panel(figure)]


class _Walk:
    """A walk through one figure's artists."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure

    def panel(self, panel: Any) -> Iterator[Entry]:
        """A figure or a subfigure."""
        yield _entry("figure", _cell(getattr(panel, "_subplotspec", None)), style(panel.patch))
        titles = settings(panel, "_suptitle _supxlabel _supylabel")
        for name, title in titles.items():
            yield from _label(name.removeprefix("_sup"), title)
        yield from self.children(panel, [panel.patch, *titles.values()])

    def axes(self, axes: Any) -> Iterator[Entry]:
        spines = [
            (style(spine), spine._position or ("outward", 0), spine.get_bounds())
            for spine in axes.spines.values()
        ]
        yield _entry("frame", _place(axes), settings(axes, _VIEW), style(axes.patch), spines)
        titles = {"title": axes.title}
        titles |= {f"{side} title": getattr(axes, f"_{side}_title") for side in ("left", "right")}
        for name, title in titles.items():
            yield from _label(name, title)
        # `clabel` places its labels by their measured size. The contours record what they say.
        labels = [text for group in axes.collections for text in getattr(group, "labelTexts", [])]
        yield from self.children(
            axes, [axes.patch, *axes.spines.values(), *titles.values(), *labels]
        )

    def children(self, parent: Any, done: list[Any]) -> list[Entry]:
        skipped = set(done)
        every = [*parent.get_children(), *getattr(parent, "parasites", [])]
        children = [child for child in dict.fromkeys(every) if child not in skipped]
        if not getattr(parent, "computed_zorder", False):  # In 3D, that follows from the view.
            children.sort(key=lambda child: child.get_zorder())
        return _condensed([entry for child in children for entry in self.artist(child, parent)])

    def artist(self, artist: Any, parent: Any) -> Iterator[Entry]:
        if not artist.get_visible():
            return
        if isinstance(artist, SubFigure):
            yield from _under("subfigure", parent.subfigs, artist, self.panel(artist))
        elif isinstance(artist, _AxesBase):
            inside = artist in getattr(parent, "child_axes", [])
            name, siblings = ("inset", parent.child_axes) if inside else ("axes", self.figure.axes)
            yield from _under(name, siblings, artist, self.axes(artist))
        elif isinstance(artist, Axis):
            yield from _axis(artist)
        else:
            yield self.known(artist) or _entry(
                f"drawn {type(artist).__name__}", *strokes(artist, self.figure)
            )

    def known(self, artist: Any) -> Entry | None:
        is_box = isinstance(artist, Legend | OffsetBox | AnnotationBbox)
        # A subclass of a box usually only fills it. Any other may answer a getter in pixels.
        origin = (type(artist).draw if is_box else type(artist)).__module__
        if "draw" in vars(artist) or not origin.startswith(_KNOWN_MODULES):
            return None
        # Another matplotlib may keep an artist's data elsewhere. Then its strokes stand for it.
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            if is_box:
                return self.box(artist)
            if isinstance(artist, Table):
                return _table(artist)
            artist = getattr(artist, "rectangle", artist)  # The frame that marks an inset's view.
            if description := describe(artist):
                return _entry(*description, style(artist))
        return None

    def box(self, box: Any) -> Entry:
        """A legend or another box that packs its contents by their measured size."""
        frames = [getattr(box, name, None) for name in ("legendPatch", "patch", "arrow_patch")]
        text = _words([text.get_text() for text in box.findobj(Text) if text.get_visible()])
        if isinstance(box, AnnotationBbox):
            text += f" at {point(box, box.xybox, box.boxcoords)}"
            text += f" for {point(box, box.xy, box.xycoords)}"
        looks = [settings(box, _BOX), list(map(style, frames)), self.children(box, frames)]
        return _entry("legend" if isinstance(box, Legend) else "box", text, looks)


def _entry(kind: str, text: str, *looks: Any) -> Entry:
    return kind, f"{text} [{digest(looks)}]".lstrip()


def _under(name: str, siblings: list[Any], one: Any, entries: Iterator[Entry]) -> list[Entry]:
    number = [*siblings, one].index(one) + 1
    return [(f"{name} {number} {kind}", text) for kind, text in entries]


def _condensed(entries: list[Entry]) -> list[Entry]:
    """The entries, with one hash in place of each kind of which there are very many."""
    counts = Counter(kind for kind, _ in entries if not kind.startswith(("axes", "sub", "inset")))
    crowds: dict[str, list[str]] = {k: [] for k, count in counts.items() if count > _MOST_ALIKE}
    kept = []
    for kind, text in entries:
        if not crowds.get(kind):
            kept.append((kind, text))
        if kind in crowds:
            crowds[kind].append(f"{len(kept)} {text}")
    return [
        _entry(kind, f"{counts[kind]} of them", crowds[kind]) if kind in crowds else (kind, text)
        for kind, text in kept
    ]


def _words(words: list[str]) -> str:
    if len(words) > _MOST_WORDS:
        return f"{len(words)} labels, hash {digest(words)}"
    return " | ".join(word.replace("\n", r"\n") for word in words if word)


def _label(kind: str, label: Any) -> Iterator[Entry]:
    """Text that matplotlib moves out of the way of other text."""
    if label is not None and label.get_visible() and label.get_text():
        yield _entry(kind, _words([label.get_text()]), style(label), label.get_fontsize())


def _cell(spec: Any) -> str:
    if spec is None:
        return ""
    rows, columns, first, last = spec.get_geometry()
    return f"cell {first + 1}{'' if first == last else f'-{last + 1}'} of {rows}x{columns}"


def _place(axes: Any) -> str:
    """Where the author put the axes, not where a layout engine did."""
    if hasattr(axes, "_colorbar"):
        return "colour bar"
    if locator := axes.get_axes_locator():
        return numbers(getattr(locator, "_bounds", []))
    return _cell(axes.get_subplotspec()) or numbers(axes.get_position(original=True).bounds)


def _table(table: Any) -> Entry:
    places, cells = zip(*sorted(table.get_celld().items()), strict=True)
    looks = [[style(cell), style(cell.get_text()), cell.visible_edges] for cell in cells]
    words = [cell.get_text().get_text() for cell in cells]
    return _entry("table", _words(words), words, places, looks, settings(table, _BOX))


def _axis(axis: Any) -> Iterator[Entry]:
    name = "xyz"[[getattr(axis.axes, f"{n}axis", axis) for n in "xyz"].index(axis)]
    text, looks = axis.get_scale(), settings(axis, "get_label_position get_inverted")
    if not has_elastic_limits(axis):
        low, high = axis.get_view_interval()
        text += f" {numbers([[low, high]], [ruler(axis)])}"
        looks["curve"] = axis.get_transform().transform(np.linspace(low, high, 5))
    if getattr(axis.axes, "_axis3don", axis.axes.axison):
        for which in ("major", "minor"):
            labels, looks[which] = _ticks(axis, which)
            text += f" ticks {labels}" if labels else ""
        yield from _label(f"{name} label", axis.label)
    yield _entry(f"{name} axis", text, looks)


def _ticks(axis: Any, which: str) -> tuple[str, Any]:
    """The labels, if the author chose where they are, and all else about the ticks."""
    ticker, ticks = getattr(axis, which), getattr(axis, f"{which}Ticks")
    chosen = isinstance(ticker.locator, FixedLocator | StrCategoryLocator)
    places, labels = np.empty(0), []
    if chosen or not has_elastic_limits(axis):
        # An author's formatter may refuse a tick that the real layout does not have.
        with _standard_room(axis), suppress(LookupError, ValueError):
            places = np.asarray(getattr(axis, f"get_{which}ticklocs")(), dtype=float)
            places = places if chosen else _in_view(axis, places)
            labels = list(map(str, copy(ticker.formatter).format_ticks(places)))
    # matplotlib makes further ticks, as copies of the first, as a layout needs them.
    looks = [_tick_style(tick) for tick in ticks[: len(places) if chosen else 1]]
    return _words(labels) if chosen else "", [numbers(places, [ruler(axis)]), labels, looks]


def _in_view(axis: Any, places: Any) -> Any:
    """Locators also give ticks beyond the limits, which nobody sees."""
    scaled = axis.get_transform().transform
    low, high = scaled(axis.get_view_interval())
    return places[np.abs((scaled(places) - low) / (high - low) - 0.5) < 0.5 + 1e-7]


def _tick_style(tick: Any) -> Any:
    labels = [label for label in (tick.label1, tick.label2) if label.get_visible()]
    parts = [tick.tick1line, tick.tick2line, tick.gridline, tick.label1, tick.label2]
    return list(map(style, parts)), [settings(label, "get_fontsize _rotation") for label in labels]


@contextmanager
def _standard_room(axis: Any) -> Iterator[None]:
    """Makes locators choose the same ticks whatever the layout and the limits' last bits are."""
    limits = np.array(numbers(axis.get_view_interval(), [ruler(axis)]).split(), dtype=float)
    sharing = axis._get_shared_axis()
    for each in sharing:
        each.get_tick_space, each.get_view_interval = lambda: 9, limits.copy
    try:
        yield
    finally:
        for each in sharing:
            del each.get_tick_space, each.get_view_interval
