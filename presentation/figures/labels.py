"""The figures of P7-3.1 and P7-3.2."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from presentation.figures import BLUE, GREY, ORANGE, SERIES, legend_above, panels, show_figure
from presentation.phrases import listed, phrases
from snippets.one_wrong_label import QUERIES, ROWS, Point, errors, flip, regions

CLASS_COLOURS, CLASS_MARKERS = (BLUE, ORANGE), ("o", "s")


def number_line(flipped: str, lang: str) -> None:
    """The decision regions with clean labels, and with one row flipped."""
    labels = phrases(lang, "figures")
    noisy = flip(ROWS, [flipped])
    figure, (above, below) = panels(1.2, 1.2, left=0.15, top=0.35, gap=0.7, bottom=0.45)
    for panel, rows, title in ((above, ROWS, "clean"), (below, noisy, "row_flipped")):
        draw_regions(panel, rows, labels["predicts"])
        panel.set_title(labels[title].format(row=flipped), fontsize=10, fontweight="bold")
    below.set_xlabel("x", labelpad=1)
    show_figure(
        "number_line",
        figure,
        lang,
        row=flipped,
        before=f"{regions(ROWS)[0][1]:g}",
        after=f"{regions(noisy)[0][1]:g}",
        wrong=listed(errors(noisy, QUERIES), lang),
    )


def draw_regions(panel: Axes, rows: list[Point], predicts: str) -> None:
    """One number line: regions at the top, training rows in the middle, queries below."""
    for start, end, label in regions(rows):
        panel.axvspan(start, end, color=CLASS_COLOURS[label], alpha=0.16, linewidth=0)
        panel.text((start + end) / 2, 0.86, predicts.format(label=label), ha="center")
    for boundary, _, _ in regions(rows)[1:]:
        panel.plot([boundary, boundary], [0.33, 1], color="black", linewidth=1.2)
    for row in rows:
        panel.plot(row.x, 0.52, CLASS_MARKERS[row.label], color=CLASS_COLOURS[row.label], ms=9)
        panel.text(row.x, 0.62, f"{row.id}: {row.label}", ha="center")
    wrong = errors(rows, QUERIES)
    for query in QUERIES:
        panel.plot(query.x, 0.08, "X" if query.id in wrong else "v", color="black", ms=7)
        weight = "bold" if query.id in wrong else "normal"
        panel.text(query.x, 0.17, query.id, ha="center", fontsize=9, fontweight=weight)
    panel.set(xlim=(-4, 4), ylim=(0, 1), yticks=[])
    panel.spines["left"].set_visible(False)


def error_by_rate(error: Mapping[str, Mapping[float, Any]], lang: str) -> None:
    """Mean error against flip rate for each model, in a band of one standard deviation."""
    labels, models = phrases(lang, "figures"), phrases(lang, "noise_models")
    figure, (panel,) = panels(2.7)
    rates = list(error["k=1"])
    for (name, by_rate), style in zip(error.items(), SERIES, strict=True):
        by_seed = np.array(list(by_rate.values()))
        mean, spread = by_seed.mean(axis=1), by_seed.std(axis=1, ddof=1)
        panel.plot(rates, mean, label=models[name], **style)
        panel.fill_between(
            rates, mean - spread, mean + spread, color=style["color"], alpha=0.16, linewidth=0
        )
    panel.set(xlabel=labels["flip_rate"], ylabel=labels["error"], xticks=rates, ylim=(0, None))
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.grid(axis="y", color=GREY, alpha=0.25)
    legend_above(panel)
    last = [f"{models[name]}: {by_rate[rates[-1]].mean():.3f}" for name, by_rate in error.items()]
    show_figure("noise_curves", figure, lang, rate=f"{rates[-1]:.0%}", errors=listed(last, lang))
