"""Two sets of predictions matched row by row, and what became of the errors."""

from dataclasses import dataclass

from runrecord import InputError
from runrecord.formatting import counted, some
from runrecord.predictions import Predictions
from snippets.compare import Comparison, changed_components, transition


def mismatches(a: Predictions, b: Predictions) -> dict[str, list[str]]:
    """The IDs that the two sides do not agree on, by kind."""
    return {
        "only_in_a": [row for row in a.labels if row not in b.labels],
        "only_in_b": [row for row in b.labels if row not in a.labels],
        "different_label": [r for r, label in a.labels.items() if b.labels.get(r, label) != label],
    }


def describe(mismatched: dict[str, list[str]], a: Predictions, b: Predictions) -> str:
    kinds = f"only in {a.name}", f"only in {b.name}", "with different labels"
    return "; ".join(
        f"{counted(len(ids), 'row')} {kind} ({some(ids)})"
        for kind, ids in zip(kinds, mismatched.values(), strict=True)
        if ids
    )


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
