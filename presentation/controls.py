"""The two controls. Every state is computed here; the page's script only shows the chosen one.

A state maps field names to what the template's `data-show` attributes display. Its key is the
form's values in page order, joined by spaces.
"""

from dataclasses import dataclass
from itertools import combinations

from asrun import show
from presentation.interface import markup
from presentation.phrases import phrases
from runrecord.curve import Box, Plot, Series, accuracies, highest, losses
from snippets.one_wrong_label import QUERIES, ROWS, flip, outcomes, regions
from snippets.record import DEFAULTS, Epoch, Run, Settings
from snippets.routing import train

State = dict[str, object]

LOW, HIGH = -4, 4
TIES = ("smaller", "larger")
RATES = (0.1, DEFAULTS.learning_rate, 0.6)
BOX = Box(left=32, right=292, top=8, bottom=120)  # in the template's 300 by 140 drawing


def label_flip(lang: str) -> None:
    """Show the training labels of P7-3.1 to flip, in any number and under either tie rule."""
    say = phrases(lang, "label_flip")
    ids = [row.id for row in ROWS]
    states = {
        " ".join([*flipped, tie]): _flip_state(flipped, tie, say)
        for count in range(len(ids) + 1)
        for flipped in combinations(ids, count)
        for tie in TIES
    }
    _show(
        markup("label_flip", say=say, rows=ROWS, queries=QUERIES, ties=TIES, place=_place), states
    )


def _place(x: float) -> float:
    """How far along the number line x lies, from 0 to 1."""
    return (x - LOW) / (HIGH - LOW)


def _flip_state(flipped: tuple[str, ...], tie: str, say: dict[str, str]) -> State:
    rows, queries = flip(ROWS, flipped), outcomes(flipped, tie)
    wrong = [query["query"] for query in queries if query["wrong_after"]]
    state: State = {row.id: row.label for row in rows}
    state["summary"] = say["summary"].format(flipped=_list(flipped, say), wrong=_list(wrong, say))
    # The template has room for one region a row. Those left over stay empty.
    for n in range(len(rows)):
        state |= dict.fromkeys([f"start{n}", f"width{n}", f"class{n}", f"region{n}"], "")
    for n, (start, end, label) in enumerate(regions(rows, LOW, HIGH)):
        state[f"start{n}"] = _place(start)
        state[f"width{n}"] = _place(end) - _place(start)
        state[f"class{n}"] = label
        state[f"region{n}"] = say["region"].format(label=label)
    for query in queries:
        name, winner = query["query"], query["neighbour"]
        state[f"{name}.neighbour"] = say["tied"].format(id=winner) if query["tied_with"] else winner
        state[f"{name}.predicted"] = query["after"]
        state[f"{name}.wrong"] = "yes" if name in wrong else "no"
        state[f"{name}.mark"] = "✗" if name in wrong else "✓"
    return state


@dataclass(frozen=True)
class Chart:
    """One small drawing of the slider."""

    name: str  # the attribute of an epoch that the marker follows
    plot: Plot
    lines: dict[float, Series]  # by learning rate, then by CSS class


def epoch_slider(path: str, lang: str) -> None:
    """Show the run of P7-4.1 epoch by epoch, at a choice of learning rates."""
    say = phrases(lang, "epoch_slider")
    runs = {rate: train(path, Settings(learning_rate=rate)) for rate in RATES}
    charts = _charts(runs)
    states = {
        f"{rate} {epoch.epoch}": _epoch_state(run, epoch, charts, say)
        for rate, run in runs.items()
        for epoch in run.history
    }
    panel = markup(
        "epoch_slider",
        say=say,
        rates=RATES,
        lesson_rate=DEFAULTS.learning_rate,
        epochs=DEFAULTS.epochs,
        ids=[row.id for row in runs[DEFAULTS.learning_rate].rows],
        charts=charts,
    )
    _show(panel, states)


def _charts(runs: dict[float, Run]) -> list[Chart]:
    loss = {rate: losses(run) for rate, run in runs.items()}
    accuracy = {}
    for rate, run in runs.items():
        series = accuracies(run)
        accuracy[rate] = {"baseline": series["baseline"], "model": series["evaluation"]}
    top, epochs = max(0.8, *map(highest, loss.values())), (1, DEFAULTS.epochs)
    return [
        Chart("loss", Plot(BOX, epochs, (0, top / 2, top)), loss),
        Chart("accuracy", Plot(BOX, epochs, (0, 0.5, 1)), accuracy),
    ]


def _epoch_state(run: Run, epoch: Epoch, charts: list[Chart], say: dict[str, str]) -> State:
    state: State = {"epoch": epoch.epoch, "x": charts[0].plot.x(epoch.epoch)}
    state["summary"] = say["summary"].format(
        epoch=epoch.epoch,
        loss=f"{epoch.loss:.3f}",
        accuracy=f"{epoch.accuracy:.3f}",
        right=epoch.correct,
        total=len(run.rows),
        wrong=_list(epoch.errors, say),
    )
    for rate in RATES:
        state[f"curves{rate}"] = "inline" if rate == run.method.settings.learning_rate else "none"
    for chart in charts:
        state[f"{chart.name}.y"] = chart.plot.y(getattr(epoch, chart.name))
    for n, (row, probability) in enumerate(zip(run.rows, epoch.probabilities, strict=True)):
        wrong = row.id in epoch.errors
        state[f"row{n}.probability"] = f"{probability:.3f}"
        state[f"row{n}.wrong"] = "yes" if wrong else "no"
        state[f"row{n}.status"] = say["wrong" if wrong else "right"]
    return state


def _list(ids: tuple[str, ...] | list[str], say: dict[str, str]) -> str:
    return say["comma"].join(ids) or say["none"]


def _show(panel: str, states: dict[str, State]) -> None:
    """Show the panel with its states as a table, which names each field only once."""
    fields = list(next(iter(states.values())))
    rows = {key: [state[field] for field in fields] for key, state in states.items()}
    show.widget(panel, {"fields": fields, "states": rows})
