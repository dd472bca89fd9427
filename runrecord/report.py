"""The record as one HTML page that needs no other file and runs no script."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from importlib.util import find_spec
from pathlib import Path

from runrecord.charts import learning_curve
from runrecord.facts import confused_pairs, observed, set_up, wrong_rows
from runrecord.formatting import counted, named_sets, p_value, score, some
from snippets.compare import transition
from snippets.record import Run

MOST_ROWS = 2_000  # in any one list: a longer page is slow to open, and --json has them all
UNFOLDED_ROWS = 15
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def tag(name: str, text: object, attributes: str = "") -> str:
    """An element that holds plain text. All data enters the page through here."""
    return f"<{name}{attributes and ' '}{attributes}>{escape(str(text))}</{name}>"


def folded(title: str, markup: str) -> str:
    return f"<details>{tag('summary', title)}{markup}</details>"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], style: str = "") -> str:
    head = "".join(tag("th", name) for name in header)
    body = "".join(
        "<tr>" + "".join(tag("td", cell, 'dir="auto"') for cell in row) + "</tr>\n" for row in rows
    )
    markup = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="table {style}" tabindex="0">{markup}</div>'


def long_table(header: Sequence[str], rows: Sequence[Sequence[object]], style: str = "") -> str:
    """The first rows, and the rest behind a fold."""
    markup, rest = table(header, rows[:UNFOLDED_ROWS], style), rows[UNFOLDED_ROWS:MOST_ROWS]
    if rest:
        markup += folded(f"{len(rest):,} more", table(header, rest, style))
    if len(rows) > MOST_ROWS:
        markup += tag("p", f"The other {len(rows) - MOST_ROWS:,} are in the record (--json).")
    return markup


def id_list(ids: list[str]) -> str:
    if not ids:
        return ""
    names = tag("p", some(ids, MOST_ROWS), 'class="ids"')
    return folded(counted(len(ids), "ID"), names) if len(ids) > UNFOLDED_ROWS else names


def warnings(run: Run) -> str:
    return "".join(
        f'<div class="warning">{tag("p", notice.message)}{id_list(notice.ids)}</div>'
        for notice in run.warnings
    )


def counts(run: Run) -> str:
    rows, last = len(run.rows), f"Epoch {run.last.epoch}"
    correct = {"Baseline": run.baseline.correct, "Epoch 1": run.first.correct}
    correct[last] = run.last.correct
    header, cells = ["Run", "Accuracy"], [[name, score(n, rows)] for name, n in correct.items()]
    if not find_spec("scipy"):  # as in a browser
        return table(header, cells) + tag("p", "With SciPy installed, intervals are added here.")

    from snippets.uncertainty import paired_p_value, wilson_interval

    for row, right in zip(cells, correct.values(), strict=True):
        row.append("{:.3f} to {:.3f}".format(*wilson_interval(right, rows)))
    errors = transition(run.baseline.errors, run.last.errors)
    paired = (
        f"The model is right on {counted(len(errors.recovered), 'row')} where the baseline is"
        f" wrong, and wrong on {len(errors.newly_wrong):,} where it is right."
        f" Exact paired test: {p_value(paired_p_value(errors))}."
    )
    return table([*header, "95% Wilson interval"], cells) + tag("p", paired)


def curve(run: Run) -> str:
    header = ["Epoch", "Steps", "Training loss", "Evaluation loss", "Training accuracy"]
    log = [
        [e.epoch, f"{e.steps:,}"]
        + [f"{value:.3f}" for value in (e.train_loss, e.eval_loss, e.train_accuracy)]
        + [score(e.correct, len(run.rows))]
        for e in run.history
    ]
    return learning_curve(run) + folded("Epoch log", table([*header, "Evaluation accuracy"], log))


def by_class(run: Run) -> str:
    true = Counter(row.label for row in run.rows)
    said = Counter(row.predicted for row in run.rows)
    right = Counter(row.label for row in run.rows if not row.wrong)
    weakest_first = sorted(run.classes, key=lambda c: right[c] / true[c] if true[c] else 2)
    rows = [
        [label] + [score(right[label], n) if n else "no rows" for n in (true[label], said[label])]
        for label in weakest_first
    ]
    lead = "Recall counts a class's own rows, precision the rows given its label. Weakest first."
    return tag("p", lead) + long_table(["Class", "Recall", "Precision"], rows, "classes")


def confusions(run: Run) -> str:
    pairs = [[true, said, f"{n:,}"] for (true, said), n in confused_pairs(run)[:UNFOLDED_ROWS]]
    return table(["True", "Predicted", "Rows"], pairs, "pairs") if pairs else ""


def transitions(run: Run) -> str:
    sets = named_sets(transition(run.first.errors, run.last.errors))
    return "".join(
        tag("h3", f"{name.capitalize()}: {len(ids):,}") + id_list(ids) for name, ids in sets.items()
    )


def wrong_samples(run: Run) -> str:
    wrong = wrong_rows(run)
    if not wrong:
        return tag("p", "No evaluation row is wrong.")
    redacted = wrong[0].text is None
    header = ["ID", "True", "Predicted", "Confidence", "Known words"]
    rows = [
        [r.id, r.label, r.predicted, f"{r.confidence:.3f}", f"{r.known_words} of {r.words}"]
        for r in wrong
    ]
    lead = "The most confident first. Confidence is the model's score, not a calibrated chance."
    if redacted:
        return tag("p", f"{lead} Texts and words are redacted.") + long_table(header, rows)
    for cells, row in zip(rows, wrong, strict=True):
        cells.insert(1, row.text or "")
        cells.append(some(row.unknown_words or []))
    header = [header[0], "Text", *header[1:], "Unknown words"]
    return tag("p", lead) + long_table(header, rows, "samples")


def note(run: Run) -> str:
    loss = f" Evaluation loss went from {run.first.loss:.3f} to {run.last.loss:.3f}."
    questions = {
        "Interpretation": ("What might explain this? What is not established?", run.interpretation),
        "Decision": ("Which one thing changes next, and what result would count?", run.next_change),
    }
    markup = tag("h3", "Observed") + tag("p", observed(run) + loss)
    for name, (hint, answer) in questions.items():
        attributes = f'rows="3" aria-label="{name}" placeholder="{hint}"'
        markup += tag("h3", name) + tag("textarea", answer, attributes)
    return markup + tag("p", "These two are yours to write. Print the page to keep what you type.")


def what_was_run(run: Run) -> str:
    entries = set_up(run).items()
    return "<dl>" + "".join(tag("dt", name) + tag("dd", value) for name, value in entries) + "</dl>"


def report(run: Run) -> str:
    parts = {
        "Reasons to doubt the score": warnings(run),
        "Counts": counts(run),
        "Learning curve": curve(run),
        "Results by class": by_class(run),
        "Most confused pairs": confusions(run),
        f"Errors from epoch 1 to {run.last.epoch}": transitions(run),
        "Wrong samples": wrong_samples(run),
        "What was run": what_was_run(run),
        "Note": note(run),
    }
    body = "\n".join(tag("h2", title) + markup for title, markup in parts.items() if markup)
    title = f"Run record: {run.source}"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
{tag("title", title)}
<style>{Path(__file__).with_name("report.css").read_text(encoding="utf-8")}</style>
</head>
<body><main>
{tag("h1", title)}
{tag("p", observed(run), 'class="lead"')}
{"".join(tag("p", text) for text in run.notes)}
{body}
</main></body>
</html>
"""
