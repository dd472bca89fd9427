"""The two flowcharts of P7-4.1, with the run's values in them."""

from itertools import pairwise

from asrun import show
from presentation.figures.runs import headline
from presentation.phrases import listed, phrases
from snippets.compare import transition
from snippets.record import Run
from snippets.routing import loss_shares


def show_flowchart(
    name: str, paths: list[list[str]], direction: str, lang: str, **fields: object
) -> None:
    """Show the nodes of the group `name`, joined along each path."""
    show.flowchart(
        {key: label.format(**fields) for key, label in phrases(lang, name).items()},
        [edge for path in paths for edge in pairwise(path)],
        direction=direction,
        alt=phrases(lang, "alternatives")[name].format(**fields),
    )


def two_readings(run: Run, lang: str) -> None:
    """From the final accuracy to a hasty reading, and to a safer one."""
    shares = loss_shares(run).values()
    show_flowchart(
        "two_readings",
        [["observed", "hasty"], ["observed", "loss", "errors", "probabilities", "safer"]],
        "TD",
        lang,
        newly_wrong=listed(transition(run.first.errors, run.last.errors).newly_wrong, lang),
        higher=sum(share < 0 for share in shares),
        lower=sum(share > 0 for share in shares),
        **headline(run, lang),
    )


def pipeline(run: Run, lang: str) -> None:
    """From the CSV to the next question."""
    show_flowchart(
        "pipeline",
        [
            ["csv", "split", "representation", "classifier", "log", "review", "question"],
            ["representation", "baseline", "log"],
        ],
        "LR",
        lang,
        all_rows=run.training_rows + len(run.rows),
        training_rows=run.training_rows,
        rows=len(run.rows),
        features=run.method.features,
        errors=listed(run.last.errors, lang),
        **headline(run, lang),
    )
