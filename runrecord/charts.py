"""The report's learning curve, drawn without matplotlib so that a browser's Python can do it."""

import math

from runrecord.curve import Box, Plot, Series, accuracies, highest, losses
from snippets.record import Run

WIDTH, HEIGHT = 380, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 366, 36, 208


def round_step(span: float) -> float:
    """The 1, 2 or 5 times a power of ten that cuts the span into at most six parts."""
    power = 10.0 ** math.floor(math.log10(span / 6))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 6 >= span)


def chart(title: str, series: Series, ceiling: float) -> str:
    """One line for each series, over the epochs. A series' name is also its CSS class."""
    epochs = len(series["training"])
    step = round_step(ceiling)
    ticks = [step * tick for tick in range(math.ceil(ceiling / step) + 1)]
    # Half an epoch of room at each end, so that a run of one epoch has a width.
    plot = Plot(Box(LEFT, RIGHT, TOP, BOTTOM), (0.5, epochs + 0.5), ticks)
    x, y = plot.x, plot.y

    marks = []
    for tick in ticks:
        marks.append(f'<path class="grid" d="M{LEFT} {y(tick)}H{RIGHT}"/>')
        marks.append(f'<text x="{LEFT - 6}" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>')
    every = max(1, int(round_step(epochs)))
    for epoch in range(every, epochs + 1, every):
        marks.append(f'<text x="{x(epoch)}" y="{BOTTOM + 17}" text-anchor="middle">{epoch}</text>')
    marks.append(
        f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 6}" text-anchor="middle">epoch</text>'
    )
    for position, (name, values) in enumerate(series.items()):
        key = LEFT + 110 * position
        marks.append(f'<polyline class="{name}" points="{plot.points(values)}"/>')
        marks.append(f'<circle class="{name}" cx="{x(epochs)}" cy="{y(values[-1])}" r="2.5"/>')
        marks.append(f'<path class="{name}" d="M{key} 14h26"/>')
        marks.append(f'<text x="{key + 31}" y="18">{name}</text>')
    ends = "; ".join(f"{name} from {v[0]:.3f} to {v[-1]:.3f}" for name, v in series.items())
    return (
        f'<figure><figcaption>{title}</figcaption><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img"'
        f' aria-label="{title}: {ends}">{"".join(marks)}</svg></figure>'
    )


def learning_curve(run: Run) -> str:
    """Both losses, and both accuracies beside the baseline."""
    loss = chart("Loss", losses(run), max(highest(losses(run)), 0.01))
    return f'<div class="pair">{loss}{chart("Accuracy", accuracies(run), 1)}</div>'
