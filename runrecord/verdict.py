"""A comparison as a screen of text, and as JSON."""

import json
from dataclasses import asdict

from runrecord.formatting import for_terminal, p_value, score, some
from runrecord.pairing import Outcome, describe
from runrecord.predictions import Predictions
from runrecord.summary import transition_lines

FORMAT_VERSION = 1
VERDICTS = {
    "repeat": "A repeat: no component changed.",
    "controlled": "A controlled comparison: one component changed.",
    "exploratory": "An exploratory comparison: no single change can take the credit.",
    None: "What changed is unknown: only two records can tell.",
}


def doubts(side: Predictions) -> list[str]:
    """A record's own warnings; for a CSV, predictions that cannot be right, such as 1.0 for 1."""
    if side.run:
        return [f"{side.name}: {notice.message}" for notice in side.run.warnings]
    strays = sorted(set(side.predicted.values()) - set(side.labels.values()))
    return [f"{side.name} predicts labels that no row has: {some(strays)}."] if strays else []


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
