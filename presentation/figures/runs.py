"""The figures of P7-4.1 to P7-4.4."""

from collections import Counter
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from presentation.figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    SERIES,
    legend_above,
    panels,
    show_figure,
)
from presentation.phrases import listed, phrases, score
from runrecord.curve import losses
from snippets.record import Run
from snippets.routing import first_error_epoch


def headline(run: Run, lang: str) -> dict[str, object]:
    """The values that text alternatives and flowcharts quote from a run."""
    rows = len(run.rows)
    return {
        "first": run.first.epoch,
        "last": run.last.epoch,
        "train_before": f"{run.first.train_loss:.3f}",
        "train_after": f"{run.last.train_loss:.3f}",
        "loss_before": f"{run.first.loss:.3f}",
        "loss_after": f"{run.last.loss:.3f}",
        "score_before": score(run.first.correct, rows, lang),
        "score_after": score(run.last.correct, rows, lang),
        "baseline": score(run.baseline.correct, rows, lang),
    }


def count_along(panel: Axes, label: str) -> None:
    """Label the x axis, tick it at whole numbers, and rule the panel across."""
    panel.set_xlabel(label)
    panel.xaxis.set_major_locator(MaxNLocator(13, integer=True))
    panel.grid(axis="y", color=GREY, alpha=0.25)
    panel.set_axisbelow(True)


def learning_curve(run: Run, lang: str) -> None:
    """Both losses above; below, accuracy with its baseline. A line marks the first error."""
    labels, rows = phrases(lang, "figures"), len(run.rows)
    figure, (loss, accuracy) = panels(1.6, 1.4, top=0.35, gap=1.05)
    epochs = [epoch.epoch for epoch in run.history]
    legend = {"training": labels["train_loss"], "evaluation": labels["eval_loss"]}
    for (name, values), style in zip(losses(run).items(), SERIES, strict=False):
        loss.plot(epochs, values, label=legend[name], **style)
    loss.margins(y=0.15)
    loss.set(ylabel=labels["loss"], ylim=(0, None))

    correct = [epoch.correct for epoch in run.history]
    accuracy.plot(epochs, correct, label=labels["model"], color=GREEN, marker="^", markersize=5)
    accuracy.axhline(run.baseline.correct, label=labels["baseline"], color=GREY, linestyle="--")
    lowest = min(*correct, run.baseline.correct)
    accuracy.set(ylabel=labels["accuracy"], ylim=(lowest - 0.6, rows + 0.4))
    accuracy.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    accuracy.yaxis.set_major_formatter(StrMethodFormatter(f"{{x:.0f}}/{rows}"))

    if (onset := first_error_epoch(run)) is not None:
        note = labels["first_error"].format(epoch=onset)
        loss.axvline(onset, color="black", linestyle=":", linewidth=1.2)
        accuracy.axvline(onset, color="black", linestyle=":", linewidth=1.2, label=note)
    for panel in (loss, accuracy):
        count_along(panel, labels["epoch"])
        legend_above(panel)
    show_figure("learning_curve", figure, lang, **headline(run, lang))


def case_curves(runs: Mapping[str, Run], sample_id: str, lang: str) -> None:
    """One row's probability of its true label, epoch by epoch, in up to four runs."""
    labels, names = phrases(lang, "figures"), phrases(lang, "runs")
    figure, (panel,) = panels(2.2, left=0.75)
    for (name, run), style in zip(runs.items(), SERIES[: len(runs)], strict=True):
        position = run.rows.index(run.row(sample_id))
        points = [(epoch.epoch, epoch.probabilities[position]) for epoch in run.history]
        panel.plot(*zip(*points, strict=True), label=names[name], **style)
    panel.axhline(0.5, color="black", linestyle=":", linewidth=1.2)
    panel.set_ylabel(labels["probability"])
    count_along(panel, labels["epoch"])
    legend_above(panel)
    finals = (f"{names[name]}: {run.row(sample_id).probability:.3f}" for name, run in runs.items())
    show_figure("case_curves", figure, lang, id=sample_id, finals=listed(finals, lang))


def splits(reruns: Sequence[Run], ours: Run, lang: str) -> None:
    """Over many splits: the rows that model and baseline get right, and the model's lead."""
    labels, rows = phrases(lang, "figures"), len(ours.rows)
    figure, (right, lead) = panels(1.4, 1.4, top=0.35, gap=0.9)
    model = Counter(run.last.correct for run in reruns)
    baseline = Counter(run.baseline.correct for run in reruns)
    for counts, shift, style in (
        (model, -0.2, {"label": labels["model"], "color": BLUE}),
        (baseline, 0.2, {"label": labels["baseline"], "fill": False, "edgecolor": ORANGE}),
    ):
        heights = [counts[correct] for correct in range(rows + 1)]
        right.bar([correct + shift for correct in range(rows + 1)], heights, 0.36, **style)

    leads = Counter(run.last.correct - run.baseline.correct for run in reruns)
    our_lead = ours.last.correct - ours.baseline.correct
    lead.bar(sorted(leads), [leads[value] for value in sorted(leads)], 0.6, color=GREY)
    above_bar = leads[our_lead] + 0.1 * max(leads.values())
    lead.plot(our_lead, above_bar, "v", color="black", label=labels["our_split"])
    lead.margins(y=0.1)
    for panel, axis in ((right, "rows_right"), (lead, "lead")):
        panel.set_ylabel(labels["splits"])
        count_along(panel, labels[axis])
        legend_above(panel)
    show_figure(
        "splits",
        figure,
        lang,
        count=len(reruns),
        low=min(model),
        high=max(model),
        ahead=sum(count for value, count in leads.items() if value > 0),
        level=leads[0],
        behind=sum(count for value, count in leads.items() if value < 0),
    )
