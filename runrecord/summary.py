"""The record as a screen of text."""

from runrecord.facts import confused_pairs, observed, set_up, wrong_rows
from runrecord.formatting import for_terminal, named_sets, score, some
from snippets.compare import Transition, transition
from snippets.record import Run

SHOWN = 5


def log_lines(run: Run) -> list[str]:
    return ["epoch  train loss  eval loss  train accuracy  eval accuracy"] + [
        f"{e.epoch:5}  {e.train_loss:10.3f}  {e.eval_loss:9.3f}  {e.train_accuracy:14.3f}"
        f"  {score(e.correct, len(run.rows))}"
        for e in run.history
    ]


def transition_lines(errors: Transition, most: int) -> list[str]:
    return [
        f"  {name:11} {len(ids):6,}  {some(ids, most) if ids else ''}".rstrip()
        for name, ids in named_sets(errors).items()
    ]


def error_lines(run: Run) -> list[str]:
    wrong = wrong_rows(run)
    if not wrong:
        return []
    lines = ["", "Most confused (true -> predicted)"]
    lines += [f"  {n:,} x {true} -> {said}" for (true, said), n in confused_pairs(run)[:SHOWN]]
    lines += ["", f"Wrong rows, the most confident first ({len(wrong[:SHOWN])} of {len(wrong):,})"]
    for row in wrong[:SHOWN]:
        lines.append(f"  {row.id}: {row.label} -> {row.predicted} ({row.confidence:.3f})")
        if row.text:
            text = " ".join(row.text.split())
            lines.append(f"    {text[:90]}{'...' if len(text) > 90 else ''}")
    return lines


def summary(run: Run) -> str:
    lines = [f"{name:15} {value}" for name, value in set_up(run).items()]
    lines += [f"{'Note':15} {note}" for note in run.notes]
    lines += ["", *log_lines(run), "", observed(run)]
    lines += ["", f"Errors from epoch 1 to {run.last.epoch}"]
    lines += transition_lines(transition(run.first.errors, run.last.errors), SHOWN)
    lines += error_lines(run)
    for warning in run.warnings:
        lines += ["", f"Warning: {warning.message}"]
        if warning.ids:
            lines.append(f"  {some(warning.ids, 6)}")
    return for_terminal(lines)
