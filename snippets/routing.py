"""P7-4.1: should an inquiry go to the refund team (0) or the delivery team (1)?"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from snippets.compare import transition
from snippets.record import DEFAULTS, Run, Settings, row_losses
from snippets.samples import load
from snippets.softmax import fit
from snippets.words import WHITE_SPACE, Preprocessing

DATA = "assets/data/support-routing.en.csv"


# --8<-- [start:train]
def train(
    path: str | Path = DATA,
    settings: Settings = DEFAULTS,
    preprocessing: Preprocessing = WHITE_SPACE,
) -> Run:
    """The record of training on the inquiries in this file."""
    return fit(load(path), settings, preprocessing)
    # --8<-- [end:train]


# --8<-- [start:shares]
def loss_shares(run: Run) -> dict[str, float]:
    """Each row's part of the change in evaluation loss, first epoch to last. They sum to it."""
    changes = row_losses(run.last.probabilities) - row_losses(run.first.probabilities)
    return {row.id: float(c) / len(run.rows) for row, c in zip(run.rows, changes, strict=True)}
    # --8<-- [end:shares]


def first_error_epoch(run: Run) -> int | None:
    """The first epoch with a wrong evaluation row, if there is one."""
    return next((epoch.epoch for epoch in run.history if epoch.errors), None)


def findings(path: str | Path = DATA) -> dict[str, Any]:
    """The record, and what the section works out from it."""
    run = train(path)
    return {
        "run_id": run.id,
        **asdict(run),
        "transition": asdict(transition(run.first.errors, run.last.errors)),
        "loss_shares": loss_shares(run),
    }


def print_log(run: Run) -> None:
    """Print the baseline, the epoch log and the wrong rows."""
    rows = len(run.rows)
    print(f"baseline {run.baseline.accuracy:.3f} ({run.baseline.correct}/{rows})")
    print("epoch  train loss  eval loss  eval accuracy  errors")
    for epoch in run.history:
        losses = f"{epoch.train_loss:10.3f}  {epoch.eval_loss:9.3f}"
        score = f"{epoch.eval_accuracy:.3f} ({epoch.correct}/{rows})"
        print(f"{epoch.epoch:5}  {losses}  {score:>13}  {' '.join(epoch.errors) or '-'}")
    for row, start in zip(run.rows, run.first.probabilities, strict=True):
        if row.wrong:
            print(f"{row.id}: true label's probability {start:.3f} -> {row.probability:.3f}")


if __name__ == "__main__":
    print_log(train(sys.argv[1] if len(sys.argv) > 1 else DATA))
