"""The book's figures and flowcharts, and the style that they share.

The browser shapes the text, in fonts that matplotlib never sees. So margins and legend columns
are fixed, with room to spare, and nothing is placed by the measured width of a label.
"""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from asrun import show
from presentation.phrases import phrases

# Mid tones, which keep their contrast on a white and on a near-black page.
BLUE, ORANGE, GREEN, PURPLE, GREY = "#3584d4", "#d2691e", "#1f9670", "#a567cf", "#868686"
# Series differ in marker and dash as well as in colour.
SERIES: list[dict[str, Any]] = [
    {"color": BLUE, "marker": "o", "markersize": 4, "linestyle": "-"},
    {"color": ORANGE, "marker": "s", "markersize": 4, "linestyle": "--"},
    {"color": GREEN, "marker": "^", "markersize": 5, "linestyle": "-."},
    {"color": PURPLE, "marker": "D", "markersize": 4, "linestyle": (0, (5, 1, 1, 1, 1, 1))},
]
# Inches. Shrunk to a phone's width, 10-point text is still about 11 pixels high.
WIDTH = 4.6


def panels(
    *heights: float, left: float = 0.65, top: float = 0.55, gap: float = 0.6, bottom: float = 0.5
) -> tuple[Figure, list[Axes]]:
    """A figure with one panel of each height, top to bottom. All lengths are in inches."""
    total = top + sum(heights) + gap * (len(heights) - 1) + bottom
    figure = Figure(figsize=(WIDTH, total))
    axes, edge = [], total - top
    for height in heights:
        box = (left / WIDTH, (edge - height) / total, (WIDTH - left - 0.15) / WIDTH, height / total)
        axes.append(figure.add_axes(box, facecolor="none"))
        axes[-1].spines[["top", "right"]].set_visible(False)
        edge -= height + gap
    return figure, axes


def legend_above(panel: Axes) -> None:
    """Put the panel's legend above it, in two columns of equal width."""
    handles, labels = panel.get_legend_handles_labels()
    half = (len(labels) + 1) // 2
    for left, entries in ((0, slice(half)), (0.5, slice(half, None))):
        if not labels[entries]:
            continue
        legend = Legend(
            panel,
            handles[entries],
            labels[entries],
            loc="lower left",
            bbox_to_anchor=(left, 1.04),
            frameon=False,
            borderaxespad=0,
            borderpad=0,
            handlelength=2.4,
            handletextpad=0.5,
            labelspacing=0.35,
        )
        legend.set_clip_on(False)
        panel.add_artist(legend)


def show_figure(name: str, figure: Figure, lang: str, **fields: object) -> None:
    """Show the figure with the caption and the text alternative `name`, filled from `fields`."""
    show.figure(
        figure,
        phrases(lang, "alternatives")[name].format(**fields),
        caption=phrases(lang, "captions")[name].format(**fields),
    )
