"""What changed between two sets of errors, and between the runs that made them."""

from dataclasses import dataclass
from typing import Literal

from snippets.record import Run


# --8<-- [start:transition]
@dataclass(frozen=True)
class Transition:
    newly_wrong: list[str]
    recovered: list[str]
    still_wrong: list[str]


def transition(before: list[str], after: list[str]) -> Transition:
    """How the IDs of the wrong rows changed."""
    was, now = set(before), set(after)
    return Transition(sorted(now - was), sorted(was - now), sorted(was & now))
    # --8<-- [end:transition]


# --8<-- [start:compare]
@dataclass(frozen=True)
class Comparison:
    changed: dict[str, tuple[object, object]]  # component: (before, after)
    errors: Transition

    @property
    def kind(self) -> Literal["repeat", "controlled", "exploratory"]:
        """Only when one component changed can the outcome be put down to it."""
        if not self.changed:
            return "repeat"
        return "controlled" if len(self.changed) == 1 else "exploratory"


def changed_components(before: Run, after: Run) -> dict[str, tuple[object, object]]:
    """The old and new value of each component that differs."""
    old, new = before.components, after.components
    return {name: (old[name], new[name]) for name in old if old[name] != new[name]}


def compare(before: Run, after: Run) -> Comparison:
    """What was changed, and what became of the final errors."""
    if {(r.id, r.label) for r in before.rows} != {(r.id, r.label) for r in after.rows}:
        raise ValueError("the runs were judged on different rows or labels")
    errors = transition(before.last.errors, after.last.errors)
    return Comparison(changed_components(before, after), errors)
    # --8<-- [end:compare]
