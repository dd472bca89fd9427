"""What the summary and the report both read out of a record."""

from collections import Counter
from dataclasses import asdict

from runrecord.formatting import counted, score
from snippets.record import Review, Run


def set_up(run: Run) -> dict[str, str]:
    """What was trained on what."""
    method, settings = run.method, asdict(run.method.settings)
    chosen = (f"{key.replace('_', ' ')} {v}" for key, v in settings.items() if v is not None)
    sizes = f"{run.training_rows:,} training, {len(run.rows):,} evaluation"
    return {
        "Run": run.id,
        "Data": f"{run.source}, version {run.data_version}, {len(run.classes):,} classes",
        "Split": f"{sizes}, version {run.split_version}",
        "Preprocessing": method.preprocessing,
        "Representation": f"{method.representation}, {counted(method.features, 'feature')}",
        "Model": method.model,
        "Settings": ", ".join(chosen),
        "Steps": f"{run.first.steps:,} an epoch, {run.last.steps:,} in all",
    }


def observed(run: Run) -> str:
    """The facts of the run, with nothing read into them."""
    rows, baseline = len(run.rows), run.baseline
    return (
        f"After {counted(run.last.epoch, 'epoch')}, accuracy is {score(run.last.correct, rows)}."
        f" The baseline, always {baseline.label!r}, has {score(baseline.correct, rows)}."
    )


def wrong_rows(run: Run) -> list[Review]:
    """The errors, the most confident first: those are the likeliest to be wrong labels."""
    return sorted((row for row in run.rows if row.wrong), key=lambda row: -row.confidence)


def confused_pairs(run: Run) -> list[tuple[tuple[str, str], int]]:
    """Each (true, predicted) pair among the errors with its count, the commonest first."""
    return Counter((row.label, row.predicted) for row in run.rows if row.wrong).most_common()
