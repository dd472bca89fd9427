"""Tables that set runs against each other, and against chance."""

from collections.abc import Mapping

from presentation.phrases import change, listed, phrases, recorded, score
from presentation.tables import show_table
from presentation.tables.runs import transition_cells
from snippets.compare import Comparison, transition
from snippets.record import Run


def scores(runs: Mapping[str, Run], lang: str, features: bool = False) -> None:
    """Where each run ended, and on request how many features it had."""
    rows = [
        {
            "run": phrases(lang, "runs")[name],
            **({"features": run.method.features} if features else {}),
            "train_loss": f"{run.last.train_loss:.3f}",
            "eval_loss": f"{run.last.eval_loss:.3f}",
            "accuracy": score(run.last.correct, len(run.rows), lang),
            "errors": listed(run.last.errors, lang),
        }
        for name, run in runs.items()
    ]
    show_table("scores", rows, lang)


def differences(comparison: Comparison, lang: str) -> str:
    """Each changed component with its old and new value."""
    template, names = phrases(lang, "record")["difference"], phrases(lang, "components")
    described = (
        template.format(
            name=names[name], change=change(recorded(old, lang), recorded(new, lang), lang)
        )
        for name, (old, new) in comparison.changed.items()
    )
    return listed(described, lang)


def against_reference(comparisons: Mapping[str, Comparison], lang: str) -> None:
    """What each run changed, and what became of the reference's errors."""
    rows = [
        {
            "run": phrases(lang, "runs")[name],
            "changed": differences(comparison, lang),
            "kind": phrases(lang, "kinds")[comparison.kind],
            **transition_cells(comparison.errors, lang),
        }
        for name, comparison in comparisons.items()
    ]
    show_table("comparisons", rows, lang)


def held_out(runs: Mapping[str, Run], errors: Mapping[str, list[str]], lang: str) -> None:
    """Each setting's score on the evaluation rows, and on left-out training rows."""
    rows = []
    for name, wrong in errors.items():
        run = runs[name]
        rows.append(
            {
                "run": phrases(lang, "runs")[name],
                "chosen_by": score(run.last.correct, len(run.rows), lang),
                "held_out": score(run.training_rows - len(wrong), run.training_rows, lang),
            }
        )
    show_table("held_out", rows, lang)


def intervals(bounds: Mapping[tuple[int, int], tuple[float, float]], lang: str) -> None:
    """The interval of each (correct, rows)."""
    rows = [
        {
            "accuracy": score(*counts, lang),
            "interval": phrases(lang, "common")["range"].format(low=low, high=high),
            "width": f"{high - low:.3f}",
        }
        for counts, (low, high) in bounds.items()
    ]
    show_table("intervals", rows, lang)


def pairs(run: Run, lang: str) -> None:
    """The evaluation rows, grouped by which of model and baseline got them right."""
    errors = transition(run.baseline.errors, run.last.errors)
    missed = {*run.baseline.errors, *run.last.errors}
    groups = {
        "both": [row.id for row in run.rows if row.id not in missed],
        "model": errors.recovered,
        "baseline": errors.newly_wrong,
        "neither": errors.still_wrong,
    }
    rows = [
        {"outcome": phrases(lang, "outcomes")[name], "count": len(ids), "ids": listed(ids, lang)}
        for name, ids in groups.items()
    ]
    show_table("pairs", rows, lang)


def rows_needed(needed: Mapping[tuple[float, float], int], lang: str) -> None:
    """The rows needed for each (difference, disagreement)."""
    rows = [
        {"gap": f"{gap:.2f}", "disagreement": f"{share:.0%}", "rows_needed": count}
        for (gap, share), count in needed.items()
    ]
    show_table("rows_needed", rows, lang)
