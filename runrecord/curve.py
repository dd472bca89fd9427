"""A run's learning curve, for every drawing of it: its series, and where their points fall."""

from collections.abc import Sequence
from dataclasses import dataclass

from snippets.record import Run

Series = dict[str, list[float]]  # by name, a value for each epoch


def losses(run: Run) -> Series:
    return {
        "training": [epoch.train_loss for epoch in run.history],
        "evaluation": [epoch.eval_loss for epoch in run.history],
    }


def accuracies(run: Run) -> Series:
    return {
        "training": [epoch.train_accuracy for epoch in run.history],
        "evaluation": [epoch.eval_accuracy for epoch in run.history],
        "baseline": [run.baseline.accuracy] * len(run.history),
    }


def highest(series: Series) -> float:
    return max(map(max, series.values()))


@dataclass(frozen=True)
class Box:
    """The edges of a plot in the units of its SVG, where y grows downwards."""

    left: float
    right: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Plot:
    """The scales that put epochs and values in a box."""

    box: Box
    epochs: tuple[float, float]  # at the left edge and at the right
    ticks: Sequence[float]  # from 0 at the bottom edge to the value at the top

    def x(self, epoch: int) -> float:
        box, (start, end) = self.box, self.epochs
        return round(box.left + (box.right - box.left) * (epoch - start) / (end - start), 1)

    def y(self, value: float) -> float:
        box = self.box
        return round(box.bottom - (box.bottom - box.top) * value / self.ticks[-1], 1)

    def points(self, values: Sequence[float]) -> str:
        """The `points` of a series' polyline."""
        return " ".join(f"{self.x(epoch)},{self.y(v)}" for epoch, v in enumerate(values, start=1))
