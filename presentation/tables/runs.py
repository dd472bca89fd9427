"""Tables that show one run."""

from presentation.phrases import change, listed, phrases, score, team
from presentation.tables import show_table
from snippets.compare import Transition, transition
from snippets.record import Review, Run
from snippets.routing import loss_shares
from snippets.samples import Dataset


def training_rows(data: Dataset, lang: str) -> None:
    """The inquiries that the model learns from."""
    rows = [{"id": s.id, "text": s.text, "team": team(s.label, lang)} for s in data.training]
    show_table("training_rows", rows, lang)


def epoch_log(run: Run, lang: str) -> None:
    """Both losses, the accuracy and the wrong rows of each epoch."""
    rows = [
        {
            "epoch": epoch.epoch,
            "train_loss": f"{epoch.train_loss:.3f}",
            "eval_loss": f"{epoch.eval_loss:.3f}",
            "accuracy": score(epoch.correct, len(run.rows), lang),
            "errors": listed(epoch.errors, lang),
        }
        for epoch in run.history
    ]
    show_table("epoch_log", rows, lang)


def shares(run: Run, lang: str) -> None:
    """Each row's move in probability, and its part of the change in evaluation loss."""
    share = loss_shares(run)
    rows = [
        {
            "id": row.id,
            "probability": change(f"{start:.3f}", f"{row.probability:.3f}", lang),
            "share": f"{share[row.id]:+.3f}",
        }
        for row, start in zip(run.rows, run.first.probabilities, strict=True)
    ]
    total = f"{sum(share.values()):+.3f}"
    rows.append({"id": phrases(lang, "common")["all_rows"], "probability": "", "share": total})
    show_table("loss_shares", rows, lang, first=run.first.epoch, last=run.last.epoch)


def review_cells(row: Review, lang: str) -> dict[str, object]:
    """All that the record holds about one evaluation row."""
    return {
        "id": row.id,
        "status": phrases(lang, "common")["wrong" if row.wrong else "right"],
        "text": row.text,
        "true_team": team(row.label, lang),
        "predicted_team": team(row.predicted, lang),
        "probability": f"{row.probability:.3f}",
        "unknown_words": listed(row.unknown_words or [], lang),
    }


def review(run: Run, lang: str) -> None:
    """Every evaluation row, right or wrong."""
    show_table("review", [review_cells(row, lang) for row in run.rows], lang, last=run.last.epoch)


def new_inquiry(row: Review, lang: str) -> None:
    """One inquiry from outside the evaluation rows."""
    show_table("new_inquiry", [review_cells(row, lang)], lang)


def transition_cells(errors: Transition, lang: str) -> dict[str, object]:
    """All three sets, so that no table can show a recovery without the regressions."""
    return {
        "newly_wrong": listed(errors.newly_wrong, lang),
        "recovered": listed(errors.recovered, lang),
        "still_wrong": listed(errors.still_wrong, lang),
    }


def error_transition(run: Run, lang: str) -> None:
    """What became of the errors between the first epoch and the last."""
    cells = transition_cells(transition(run.first.errors, run.last.errors), lang)
    show_table("transition", [cells], lang, first=run.first.epoch, last=run.last.epoch)
