"""A figure's record changes with its picture, and with nothing else."""

import io
import re
from datetime import datetime, timedelta

import matplotlib
import numpy as np
import pytest
from matplotlib import (
    collections,
    colors,
    offsetbox,
    patches,
    patheffects,
    pyplot,
    ticker,
    transforms,
)
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from mpl_toolkits.axes_grid1 import anchored_artists, inset_locator, parasite_axes
from sklearn.tree import DecisionTreeRegressor, plot_tree

from asrun.figures import to_svg
from asrun.figures.record import record


class Triangle(Artist):
    def __init__(self, corners):
        super().__init__()
        self.corners = corners

    def draw(self, renderer):
        renderer.draw_path(renderer.new_gc(), Path(self.corners), self.axes.transData)


class Underlined(Line2D):
    def draw(self, renderer):
        super().draw(renderer)
        renderer.draw_path(renderer.new_gc(), Path([(0, 0), self.end]), self.axes.transAxes)


class Shout(Text):
    pass


def underlined(axes, values, end):
    axes.add_line(Underlined(values, values, marker="o")).end = end


def tree(axes, x, y):
    model = DecisionTreeRegressor(max_depth=1, random_state=0).fit(x[:, None], y)
    FigureCanvasAgg(axes.figure)
    plot_tree(model, ax=axes, filled=True)


def inset(axes):
    return axes.inset_axes([0.5, 0.5, 0.4, 0.4])


def days(values):
    return [datetime(2020, 1, 1) + timedelta(days=round(99 * value)) for value in values]


def pick(k, first, second):
    return first if k < 0.5 else second


def data(seed):
    """Arrays x, y, z and w, matrices m and n, a signal s, and numbers k and j."""
    random = np.random.default_rng(seed).uniform
    shapes = dict.fromkeys("xyzw", 6) | {"m": (4, 4), "n": (4, 4), "s": 64}
    arrays = {name: random(0.1, 0.9, shape) for name, shape in shapes.items()}
    return arrays | {"k": 0.3 + 0.4 * seed, "j": 0.25 + 0.35 * seed}


FLAT = """
a.plot(x, y)
a.plot(X, color=(k, 0, 0), lw=4 * j)
a.plot(X, ls=(0, (9 * k, 2)), marker=pick(j, "o", "s"))
a.plot(X, "o", ms=20 * k, alpha=j)
a.plot(X, visible=k < 0.5)
a.plot(X, zorder=4 * k); a.plot(X[::-1])
a.plot(X, path_effects=[patheffects.withStroke(linewidth=9 * k)])
a.plot(np.ma.masked_greater(X, k)); a.plot(np.where(X > j, np.nan, X))
a.plot(days(x), y)
a.plot(X, X, transform=Affine2D().rotate(k) + a.transData)
a.plot(X, X); a.plot(X, X, transform=offset_copy(a.transData, f, x=k))
a.plot(1e6 + x / 10); a.axhline(1e6 + k / 10)
a.plot(1e-15 * x)
a.plot(x, y); a.axis("equal")
a.semilogy(1e-14 * x)
a.semilogx([1, 1e-15 * k], [0, 1])
a.loglog(x, y)
a.step(X, y, where=pick(k, "pre", "post"))
a.scatter(x, y, s=99 * z, c=w)
a.scatter(X, X, c=[pick(k, "r", "b")] * 6, linewidths=x, marker=pick(j, "o", "s"))
a.errorbar(X, X, x, y, capsize=9 * k)
a.bar(X, x, width=k / 9, bottom=y)
a.bar(["a", pick(k, "b", "c")], [1, 2], hatch=pick(j, "/", "x"))
a.bar_label(a.barh(X, x, 0.1))
a.bar(range(64), s)
a.broken_barh([(k, 1)], (j, 1))
a.stem(x, y)
a.eventplot([x, y])
a.pie(x, explode=y / 9, autopct="%d", shadow=True)
a.pie(np.ones(4) * [1, 1, 1, k / 0.3])
a.stackplot(X, x, y)
a.stairs(x)
a.fill(x, y)
a.fill_between(X, x, y)
a.fill_betweenx(X, x)
a.hlines(x, 0, y); a.vlines(z, 0, 1)
a.axvline(k, ymax=j)
a.axhspan(0, k); a.axvspan(0, j)
a.axline((0, j), slope=k)
a.axline((0, 0), (1, k))
a.hist(s, histtype=pick(k, "bar", "step"))
a.hist2d(k * x, y)
a.hexbin(x, y, z, gridsize=3)
a.ecdf(x)
a.boxplot([x, y])
a.violinplot([x])
a.acorr(x, maxlags=2)
a.xcorr(x, y, maxlags=2)
a.psd(s, NFFT=16)
a.csd(s, s[::-1], NFFT=16)
a.cohere(s, s[::-1], NFFT=16)
a.specgram(s, NFFT=16, noverlap=8)
a.magnitude_spectrum(s)
a.phase_spectrum(s)
a.angle_spectrum(s)
a.imshow(m, extent=(0, k, 0, 1))
a.imshow(M, cmap=pick(k, "gray", "jet"), vmax=j)
a.imshow(M, norm=PowerNorm(k), alpha=m)
a.imshow([[1, 1e-14 * k, 1e-16]], norm=LogNorm())
a.imshow(1e6 + m / 10)
a.imshow(np.dstack([m, M, M]))
a.imshow(M).set_clip_path(patches.Circle((1, 1), k, transform=a.transData))
a.matshow(m)
a.spy(m > 0.5)
a.pcolor(m)
a.pcolormesh(np.sort(x)[:5], X[:5], m)
a.pcolormesh(m, shading="gouraud")
a.pcolorfast(np.sort(x)[:5], X[:5], m)
a.contour(m)
a.contourf(m, hatches=[pick(k, "/", "x")])
a.clabel(a.contour(m, levels=[0.5]), fmt=pick(k, "%.1f", "%.2f"))
a.tricontour(x, y, z)
a.tricontourf(x, y, z)
a.tripcolor(x, y, z)
a.tripcolor(x, y, z, shading="gouraud")
a.triplot(x, y)
a.quiver(x, y, z, w, units="xy")
a.quiver(X, X, X, X, x, scale=k, scale_units="xy", angles="xy")
a.quiverkey(a.quiver(M, M), j, 0.5, k, "wind")
a.barbs(x, X, 50 * y, 50 * z)
a.streamplot(np.arange(4), np.arange(4), m, n, density=0.15)
a.arrow(0, 0, k, j)
a.text(k, 0.5, pick(j, "cat", "dog"))
a.text(0.5, 0.5, "cat", size=30 * k, bbox={"fc": (j, 0, 0)})
a.annotate("cat", (k, 0.1), (j, 0.8), arrowprops={"shrink": 0.1})
a.annotate("", (0, 0), (9, 40 * j), textcoords="offset points", arrowprops={"lw": k})
a.plot(days(X), X); a.annotate("cat", (days([k])[0], 0.5))
a.add_patch(patches.Ellipse((0.5, 0.5), k, 0.2, angle=90 * j))
a.add_patch(patches.Arc((0.5, 0.5), 1, 1, theta2=170 * k))
a.add_patch(patches.FancyBboxPatch((0.2, 0.2), k, 0.2))
a.add_artist(patches.FancyArrowPatch((0, 0), (k, 1), arrowstyle=pick(j, "->", "<-")))
f.add_artist(patches.ConnectionPatch((0, 0), (k, 1), a.transData, a.transAxes))
a.add_collection(EllipseCollection(x, y, 0, offsets=M[:, :2], offset_transform=a.transData))
a.table([[pick(k, 1, 2)]], [[(j, 0, 0)]], rowLabels=["row"], loc="center")
a.plot(X, label=pick(j, "a", "b")); a.legend(title=f"AUC {k:.1f}")
a.scatter(X, X, label="a"); f.legend(loc=pick(k, "upper left", "lower left"))
a.legend(handles=[patches.Patch(color=(k, 0, 0), label="a")], bbox_to_anchor=(j, 1))
f.colorbar(a.imshow(m), label=pick(k, "a", "b"), extend=pick(j, "both", "min"))
f.colorbar(a.pcolormesh(M, norm=BoundaryNorm([0, k, 1], 256)))
a.add_artist(AnchoredText(pick(k, "a", "b"), pick(j, "center", "upper left")))
a.add_artist(AnnotationBbox(OffsetImage(m, zoom=9 * j), (k, 0.5)))
f.figimage(m, 99 * k)
f.text(k, 0.5, "cat"); f.suptitle(pick(j, "a", "b"))
a.set(title=pick(k, "a", "b"), xlabel=pick(j, "a", "b"))
a.set(xlim=(0, k), ylim=pick(j, (0, 1), (1, 0)))
a.plot(X); a.set_yscale("symlog", linthresh=k)
a.set_xticks([0, k], ["a", pick(j, "b", "c")])
a.xaxis.set_major_locator(MultipleLocator(k)); a.yaxis.set_major_formatter(PercentFormatter(j))
a.xaxis.set_major_formatter(lambda v, _: f"{v * k:.2f}")
a.grid(k < 0.5); a.spines["top"].set_visible(j < 0.5)
a.tick_params(labelrotation=90 * k, color=(j, 0, 0))
a.axis(pick(k, "on", "off"))
a.twinx().plot(x)
f.clear(); host_subplot(111, figure=f).twinx().plot(x)
a.add_artist(AnchoredSizeBar(a.transData, k, "m", "center"))
a.secondary_xaxis("top", functions=(lambda v: v * k, lambda v: v / k))
inset(a).plot(x)
a.indicate_inset_zoom(a.inset_axes([j, 0.5, 0.3, 0.3], xlim=(0.1, k)))
f.clear(); f.subfigures(1, 2)[1].subplots().plot(x)
f.clear(); f.subplots(2, sharex=True)[pick(k, 0, 1)].plot(x)
f.clear(); p = f.add_subplot(polar=True); p.bar(x, y); p.set_theta_offset(k)
tree(a, x, y)
"""
SOLID = """
a.plot(x, y, z)
a.plot(X, X, X); a.view_init(90 * k, 90 * j)
a.scatter(X, X, z, s=99 * x, c=y)
a.bar(X, x, y)
a.bar3d(x, X, 0, 0.1, 0.1, z)
a.plot_surface(M, M.T, m)
a.plot_surface(M, M.T, m, cmap="jet")
a.plot_wireframe(M, M.T, m)
a.plot_trisurf(x, y, z)
a.contour(M, M.T, m)
a.contourf(M, M.T, m)
a.tricontour(x, y, z)
a.tricontourf(x, y, z)
a.quiver(X, X, x, X, X, y)
a.stem(X, X, z)
a.errorbar(X, X, z, x)
a.voxels(m.reshape(2, 2, 4) > 0.7)
a.text(0.5, 0.5, k, "cat"); a.set_zlabel(pick(j, "a", "b"))
"""
FOREIGN = """
a.add_artist(Triangle(np.c_[x, y]))
underlined(a, x, (k, 1))
a.add_artist(Shout(k, 0.5, pick(j, "cat", "dog")))
mark_inset(a, a.inset_axes([0.5, 0.5, 0.4, 0.4], xlim=(0.1, k)), 1, 2)
"""
PLOTS = (FLAT + SOLID + FOREIGN).replace("\n\n", "\n").strip().splitlines()
# In each plot, `f` is the figure and `a` its axes. Capitals are data that never changes.
CONSTANTS = {"X": np.linspace(0.1, 0.9, 6), "M": np.arange(1, 17).reshape(4, 4) ** 1.1 / 22}
MODULES = (collections, colors, offsetbox, patches, patheffects, ticker, transforms)
MODULES += (anchored_artists, inset_locator, parasite_axes)
NAMES = {name: value for module in MODULES for name, value in vars(module).items()} | CONSTANTS


def plotted(code, values=None, **options):
    figure = Figure(figsize=(3, 2.5), **options)
    axes = figure.add_subplot(projection="3d" if code in SOLID.splitlines() else None)
    if "axis" not in code and "tick" not in code and "grid(" not in code:
        for axis in (axes.xaxis, axes.yaxis):  # Ticks take most of the time.
            axis.set_major_locator(ticker.MaxNLocator(1))
    exec(code, NAMES | globals() | (values or data(0)) | {"f": figure, "a": axes})
    return figure


def svg(figure):
    buffer = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "test", "svg.fonttype": "none"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def recorded(code):
    figure = plotted(code)
    to_svg(figure)
    return record(figure)


@pytest.mark.parametrize("code", PLOTS)
def test_the_record_follows_the_picture_and_nothing_else(code):
    figure = plotted(code)
    picture, lines = svg(figure), record(figure)
    assert not any("(as SVG)" in line for line in lines)
    assert svg(figure) == picture, "recording changed the figure"

    names = set(re.findall(r'(?<![\w."])[xyzwmnskj](?![\w="])', code))
    assert names
    for name in sorted(names):
        changed = plotted(code, data(0) | {name: data(1)[name]})
        assert svg(changed) != picture, f"{name} is not in the picture"
        assert record(changed) != lines, f"{name} is not in the record"

    noise = np.random.default_rng(2).choice
    noisy = {k: v * (1 + noise([-1e-15, 1e-15], np.shape(v))) for k, v in data(0).items()}
    again = plotted(code, {k: v if np.ndim(v) else float(v) for k, v in noisy.items()}, dpi=57)
    again.savefig(io.BytesIO(), format="png", dpi=41, bbox_inches="tight")
    assert record(again) == lines
    to_svg(again)
    assert record(again) == lines


MEASURED = "legend|clabel|table|tree|colorbar|annotate|equal|quiver|inset|Anchored|Bbox|subfig|sup"


@pytest.mark.parametrize(
    "code", [c for c in PLOTS if re.search(MEASURED, c) or c in FOREIGN or "zlabel" in c]
)
def test_fonts_and_layout_do_not_count(code):
    def laid_out():
        figure = plotted(code, layout="constrained")
        return svg(figure), record(figure)

    picture, lines = laid_out()
    with matplotlib.rc_context(
        {"font.sans-serif": "cmtt10", "figure.constrained_layout.w_pad": 0.3}
    ):
        other_picture, other_lines = laid_out()
    assert other_picture != picture
    assert other_lines == lines


def test_a_line_reads_as_its_data():
    lines = [re.sub(r" ?\[\w+\]$", "", line) for line in recorded("a.plot([1, 1 / 3])")]
    assert lines == ["axes 1 line: 0,1 1,0.333333", "drawn: ", "axes 1 drawn: 0 | 1 | 0.5 | 1.0"]


def test_an_artist_that_cannot_be_copied_still_counts():
    code = "import threading; a.add_artist(Triangle([(0, 0), ({}, 1)])).lock = threading.Lock()"
    assert recorded(code.format(1)) == recorded(code.format(1)) != recorded(code.format(0.5))


def test_pyplot_is_left_as_it_was():
    figure = pyplot.figure()
    record(figure)
    assert pyplot.get_fignums() == [figure.number]
    pyplot.close(figure)


@pytest.mark.parametrize(
    "call", ["a.plot([{}, 1])", "a.imshow([[{}, 1]])", "a.text({}, 0, 'cat')", "a.bar(0, [1, {}])"]
)
def test_noise_around_zero_does_not_count(call):
    assert recorded(call.format("np.sin(np.pi)")) == recorded(call.format(0))


def test_a_tie_is_not_decided_by_the_last_bit():
    ties = "a.plot(np.arange(1025) / 1024 * {})"
    assert recorded(ties.format(1 + 1e-15)) == recorded(ties.format(1 - 1e-15))


def test_a_small_change_counts_beside_an_offset_or_an_outlier():
    for call in ["a.plot(1e6 + np.array([0, {}, 1]))", "a.plot([1e15, {}]); a.set_ylim(0, 1)"]:
        assert recorded(call.format(0.1)) != recorded(call.format(0.11))


def test_much_data_makes_a_short_record():
    lines = recorded("a.plot(np.arange(1e6)); a.bar(range(200), 1)")
    assert len("".join(lines)) < 500
