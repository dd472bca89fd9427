"""`show.table` and `show.figure` with the frames and plots that people have."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import seaborn as sns
from matplotlib import pyplot, rc_context
from matplotlib.figure import Figure

from asrun import figures, show

FRAME = pd.DataFrame({"model": ["net", "net", "tree"], "seed": [1, 2, 1], "acc": [0.5, 1.0, 0.25]})


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(show, "sink", outputs.append)
    return outputs


@pytest.mark.parametrize(
    ("table", "header", "expected"),
    [
        (FRAME[FRAME.seed == 1], None, "model seed acc|net 1 0.5|tree 1 0.25"),
        (FRAME.groupby("model")[["acc"]].mean(), None, "model acc|net 0.75|tree 0.25"),
        (FRAME.groupby("model")[["acc"]].mean(), ["A"], "model A|net 0.75|tree 0.25"),
        (FRAME.groupby("seed").acc.max(), ["S", "A"], "S A|1 0.5|2 1.0"),
        (FRAME.set_index(["model", "seed"]).head(1), None, "model seed acc|net 1 0.5"),
        (FRAME.groupby("seed").agg({"acc": ["min"]}), None, "seed acc min|1 0.25|2 1.0"),
        (FRAME[["acc"]].describe().head(1), None, " acc|count 3.0"),
        (pl.DataFrame({"a": [1, 2], "b": [3, 4]}), ["a", "b"], "a b|1 3|2 4"),
        (pl.Series("a", [1, 2]), None, "a|1|2"),
    ],
)
def test_a_table_keeps_its_row_labels_and_its_rows(shown, table, header, expected):
    show.table(table, header)
    assert shown[0].plain().replace("\t", " ").replace("\n", "|") == expected


@pytest.mark.parametrize("in_a_cell", [False, True])
@pytest.mark.parametrize("labels", [["$5 to $10", "b"], ["$", "$$", "$$$"], ["$5_$10", "b"]])
def test_dollars_in_labels_are_text(labels, in_a_cell):
    figure = Figure()
    figure.subplots().bar(labels, 1)
    figure.suptitle("$x^2$")
    svg = figures.to_svg(figure, in_a_cell)
    assert all(f">{label}<" in svg for label in labels)
    assert (">$x^2$<" in svg) != in_a_cell


def test_only_a_plain_figure_follows_the_theme(shown):
    plain, labelled, boxed = Figure(), Figure(), Figure()
    plain.subplots().plot([1, 2])
    labelled.subplots().imshow([[1]]).axes.text(0, 0, "1")
    boxed.text(0.5, 0.5, "node", bbox={"facecolor": "wheat"})
    with rc_context(sns.axes_style("darkgrid")):
        (themed := Figure()).subplots().plot([1, 2])
    for figure in (plain, labelled, boxed, themed):
        show.figure(figure, "alt")
    assert [figure.on_paper for figure in shown] == [False, True, True, True]
    assert ["currentColor" in figure.svg for figure in shown] == [True, False, False, False]


def test_a_small_figure_keeps_its_label_and_the_next_plot_starts_afresh(shown):
    pyplot.figure(figsize=(3, 1.5))
    pyplot.xlabel("epoch")
    show.figure(pyplot.gcf(), "alt")
    assert not pyplot.get_fignums()
    height = float(re.search(r'viewBox="0 0 \S+ ([\d.]+)', shown[0].svg)[1])
    assert float(re.search(r' y="([\d.]+)"[^>]*>epoch<', shown[0].svg)[1]) < height


def test_a_scatter_of_many_points_is_light(shown):
    figure = Figure()
    figure.subplots().scatter(*np.random.default_rng(0).normal(size=(2, 200_000)), s=4, alpha=0.3)
    show.figure(figure, "alt")
    assert len(shown[0].svg) < 300_000
