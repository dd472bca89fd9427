"""Compare the errors of two runs: saved records, or CSVs of predictions from any model."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from snippets.compare import Comparison, changed_components, transition
from snippets.own_data import InputError, command, limits
from snippets.own_data.saved import from_json
from snippets.own_data.summary import transition_lines
from snippets.own_data.table import decode, read_table
from snippets.own_data.wording import counted, for_terminal, p_value, score, some
from snippets.record import Run

FORMAT_VERSION = 1
COLUMNS = {"ID": "sample_id", "label": "label", "predicted": "predicted"}
VERDICTS = {
    "repeat": "A repeat: no component changed.",
    "controlled": "A controlled comparison: one component changed.",
    "exploratory": "An exploratory comparison: no single change can take the credit.",
    None: "What changed is unknown: only two records can tell.",
}


@dataclass(frozen=True)
class Predictions:
    name: str
    labels: dict[str, str]  # by ID
    predicted: dict[str, str]
    run: Run | None = None

    def errors(self, ids: list[str]) -> list[str]:
        return [row for row in ids if self.predicted[row] != self.labels[row]]


def read_predictions(path: Path, options: Namespace, read: command.Reader) -> Predictions:
    """The final predictions in a record or a CSV."""
    name = str(path)
    limit = limits.CSV_BYTES if path.suffix.lower() == ".csv" else limits.RECORD_BYTES
    text, _ = decode(read(path, limit), name, options.encoding)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        run = from_json(text, name)
        labels = {row.id: row.label for row in run.rows}
        return Predictions(name, labels, {row.id: row.predicted for row in run.rows}, run)

    table = read_table(text, name, command.chosen_columns(options, COLUMNS))
    table.require_ids(table.rows)
    table.require_filled(table.rows, "label")
    table.require_filled(table.rows, "predicted")
    labels = {row.cells["ID"]: row.cells["label"] for row in table.rows}
    return Predictions(name, labels, {r.cells["ID"]: r.cells["predicted"] for r in table.rows})


def mismatches(a: Predictions, b: Predictions) -> dict[str, list[str]]:
    """The IDs that the two sides do not agree on, by kind."""
    return {
        "only_in_a": [row for row in a.labels if row not in b.labels],
        "only_in_b": [row for row in b.labels if row not in a.labels],
        "different_label": [r for r, label in a.labels.items() if b.labels.get(r, label) != label],
    }


def describe(mismatched: dict[str, list[str]], a: Predictions, b: Predictions) -> str:
    phrases = f"only in {a.name}", f"only in {b.name}", "with different labels"
    return "; ".join(
        f"{counted(len(ids), 'row')} {phrase} ({some(ids)})"
        for phrase, ids in zip(phrases, mismatched.values(), strict=True)
        if ids
    )


def doubts(side: Predictions) -> list[str]:
    """A record's own warnings; for a CSV, predictions that cannot be right, such as 1.0 for 1."""
    if side.run:
        return [f"{side.name}: {notice.message}" for notice in side.run.warnings]
    strays = sorted(set(side.predicted.values()) - set(side.labels.values()))
    return [f"{side.name} predicts labels that no row has: {some(strays)}."] if strays else []


@dataclass(frozen=True)
class Outcome:
    a: Predictions
    b: Predictions
    shared: list[str]
    left_out: dict[str, list[str]]
    comparison: Comparison
    p_value: float

    @property
    def kind(self) -> str | None:
        return self.comparison.kind if self.a.run and self.b.run else None

    def correct(self, side: Predictions) -> int:
        return len(self.shared) - len(side.errors(self.shared))


def compare_predictions(a: Predictions, b: Predictions, shared_rows: bool) -> Outcome:
    """The comparison. Rows that do not match are an error, unless the reader leaves them out."""
    shared = [row for row, label in a.labels.items() if b.labels.get(row) == label]
    left_out = mismatches(a, b)
    if any(left_out.values()) and not (shared_rows and shared):
        fix = "--shared-rows compares the rest" if shared else "no row is left to compare"
        raise InputError(f"the evaluation rows differ: {describe(left_out, a, b)}; {fix}")

    from snippets.uncertainty import paired_p_value  # not at the top: errors need not wait for it

    errors = transition(a.errors(shared), b.errors(shared))
    changed = changed_components(a.run, b.run) if a.run and b.run else {}
    return Outcome(a, b, shared, left_out, Comparison(changed, errors), paired_p_value(errors))


def to_json(outcome: Outcome) -> str:
    sides = {"a": outcome.a, "b": outcome.b}
    content = {
        "format_version": FORMAT_VERSION,
        "rows": len(outcome.shared),
        **{key: {"file": s.name, "correct": outcome.correct(s)} for key, s in sides.items()},
        **asdict(outcome.comparison.errors),
        "p_value": outcome.p_value,
        "kind": outcome.kind,
        "changed": outcome.comparison.changed if outcome.kind else None,
        "left_out": outcome.left_out,
        "warnings": doubts(outcome.a) + doubts(outcome.b),
    }
    return json.dumps(content, indent=2, ensure_ascii=False)


def summary(outcome: Outcome) -> str:
    a, b, errors = outcome.a, outcome.b, outcome.comparison.errors
    lines = [
        f"{letter}  {score(outcome.correct(side), len(outcome.shared))}  {side.name}"
        for letter, side in (("A", a), ("B", b))
    ]
    if any(outcome.left_out.values()):
        lines.append(f"Left out: {describe(outcome.left_out, a, b)}.")
    lines += ["", VERDICTS[outcome.kind]]
    lines += [
        f"  {name}: {old} -> {new}" for name, (old, new) in outcome.comparison.changed.items()
    ]
    lines += ["", "Errors from A to B", *transition_lines(errors, 20), ""]
    tally = f"{len(errors.recovered):,} recovered against {len(errors.newly_wrong):,} newly wrong"
    lines.append(f"Exact paired test, {tally}: {p_value(outcome.p_value)}")
    lines += [f"Warning: {doubt}" for doubt in doubts(a) + doubts(b)]
    return for_terminal(lines)


def parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m snippets.compare_runs", description=__doc__)
    add = parser.add_argument
    add("a", type=Path, metavar="A", help="from run_record --json, or sample_id,label,predicted")
    add("b", type=Path, metavar="B", help="the run after the change, in either form")
    add("--json", action="store_true", help="print the comparison as JSON, with every ID")
    add("--shared-rows", action="store_true", help="leave out and name rows that do not match")
    command.add_file_options(parser, COLUMNS)
    return parser


def main(arguments: Sequence[str] | None = None, read: command.Reader = command.read_bytes) -> None:
    options = parser().parse_args(arguments)
    a, b = (read_predictions(path, options, read) for path in (options.a, options.b))
    outcome = compare_predictions(a, b, options.shared_rows)
    print(to_json(outcome) if options.json else summary(outcome))


if __name__ == "__main__":
    command.run_command(main)
