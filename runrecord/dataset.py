"""From a table to training and evaluation rows, with notes on how they were chosen."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from runrecord import InputError
from runrecord.formatting import counted, some
from runrecord.table import Row, Table
from runrecord.tokens import plain_words
from snippets.samples import Dataset, Sample

TRAINING_NAMES = ["train", "training"]
EVALUATION_NAMES = ["test", "testing", "eval", "evaluation", "validation", "valid", "val", "dev"]
EVALUATION_SHARE = 0.2


@cache
def split_name(cell: str) -> str:
    """The same for every spelling that differs only in case or punctuation."""
    return " ".join(plain_words(cell))


def given_split(
    table: Table, train_split: str | None, eval_split: str | None
) -> tuple[list[Row], list[Row], list[str]]:
    """The training and evaluation rows by the split column, and notes on what is left out."""
    table.require_filled(table.rows, "split")
    splits = defaultdict(list)
    for row in table.rows:
        splits[split_name(row.cells["split"])].append(row)
    found = some([repr(name) for name in splits])

    def take(chosen: str | None, usual: list[str], option: str) -> list[Row]:
        names = [split_name(chosen)] if chosen else usual
        for name in names:
            if name in splits:
                return splits.pop(name)
        place = f"{table.name}, rows {table.rows[0].number} to {table.rows[-1].number}"
        cause = f"the {names[0]!r} split is empty (found {found})"
        raise InputError(f"{place}: {cause}; add rows to it, or choose another with {option}")

    training = take(train_split, TRAINING_NAMES, "--train-split")
    evaluation = take(eval_split, EVALUATION_NAMES, "--eval-split")
    notes = []
    if (name := split_name(evaluation[0].cells["split"])) != "test":
        notes.append(f"The evaluation rows are those of the {name!r} split.")
    if splits:
        total = counted(sum(map(len, splits.values())), "row")
        each = some([f"{name}: {len(rows):,}" for name, rows in splits.items()])
        notes.append(f"Left out {total} in other splits ({each}).")
    return training, evaluation, notes


def stratified_split(table: Table, seed: int) -> tuple[list[Row], list[Row], list[str]]:
    """A random fifth of each class for evaluation. A class of one row stays in training."""
    table.require_filled(table.rows, "label")
    sizes = Counter(row.cells["label"] for row in table.rows)
    places = {label: max(1, round(n * EVALUATION_SHARE)) for label, n in sizes.items() if n > 1}
    if not places:
        cause = "no label occurs twice, so the evaluation split would be empty"
        raise InputError(f"{table.name}: {cause}; add rows, or check --label-column")
    held_out = set()
    for at in np.random.default_rng(seed).permutation(len(table.rows)):
        row = table.rows[at]
        if places.get(row.cells["label"]):
            places[row.cells["label"]] -= 1
            held_out.add(row.number)
    note = f"No split column: made a stratified split with seed {seed}, a fifth for evaluation."
    training = [row for row in table.rows if row.number not in held_out]
    return training, [row for row in table.rows if row.number in held_out], [note]


def make_dataset(
    table: Table, seed: int, train_split: str | None, eval_split: str | None
) -> tuple[Dataset, list[str]]:
    """The checked data, and notes on every choice that the file did not make itself."""
    if "split" in table.roles:
        training, evaluation, notes = given_split(table, train_split, eval_split)
    else:
        training, evaluation, notes = stratified_split(table, seed)
    if "ID" not in table.roles:
        for position, row in enumerate(table.rows, start=1):
            row.cells["ID"] = f"row-{position}"
        notes.append("No sample_id column: row-1 is the first row with data, and so on.")

    used = sorted(training + evaluation)
    table.require_filled(used, "label")
    table.require_ids(used)
    if len(labels := {row.cells["label"] for row in training}) < 2:
        place = f"{table.name}, rows {training[0].number} to {training[-1].number}"
        cause = f"only one class ({labels.pop()!r}) in the training rows"
        raise InputError(f"{place}: {cause}; a classifier needs at least two")

    def samples(rows: list[Row]) -> list[Sample]:
        return [Sample(row.cells["ID"], row.cells["text"], row.cells["label"]) for row in rows]

    return Dataset(table.name, samples(training), samples(evaluation)), notes
