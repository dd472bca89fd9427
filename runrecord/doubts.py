"""What would make a score misleading. No message quotes a text, so all are safe to share."""

import math
import re
import unicodedata
from collections import Counter, defaultdict

from runrecord.formatting import counted, some
from snippets.record import Notice, Run
from snippets.samples import Dataset, Sample
from snippets.words import Preprocessing


def label_key(label: str) -> str:
    """The same for labels that are probably one: Refund and refund, 1 and 1.0."""
    plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain)


def look_alikes(labels: list[str]) -> list[str]:
    spellings = defaultdict(list)
    for label in labels:
        spellings[label_key(label)].append(label)
    return [label for group in spellings.values() if len(group) > 1 for label in group]


def copies(data: Dataset, preprocessing: Preprocessing) -> list[list[Sample]]:
    """The groups of rows that have the same words in the same order."""
    groups = defaultdict(list)
    for sample in data.training + data.evaluation:
        groups[tuple(preprocessing.words(sample.text))].append(sample)
    return [group for words, group in groups.items() if words and len(group) > 1]


def overshoots(run: Run) -> bool:
    """Whether the training loss ends well above its lowest, counting the untrained model's."""
    lowest = min(math.log(len(run.classes)), *(epoch.train_loss for epoch in run.history))
    return run.last.train_loss > lowest + 0.1


def find_doubts(data: Dataset, preprocessing: Preprocessing, run: Run) -> tuple[Notice, ...]:
    """A notice for each kind of trouble that the data has."""
    groups = copies(data, preprocessing)
    held_out = {sample.id for sample in data.evaluation}
    leaked = [group for group in groups if len({s.id in held_out for s in group}) > 1]
    disputed = [group for group in groups if len({s.label for s in group}) > 1]
    untrained = set(run.classes) - {sample.label for sample in data.training}
    blind = [row.id for row in run.rows if not row.known_words]
    similar = look_alikes(run.classes)
    sizes = Counter(sample.label for sample in data.training + data.evaluation)
    lone = [sample for sample in data.training if sizes[sample.label] == 1]
    notices = [
        Notice(
            "text_in_both_splits",
            f"{counted(len(leaked), 'text')} in both splits: the score partly rewards memory.",
            [sample.id for group in leaked for sample in group],
        ),
        Notice(
            "conflicting_labels",
            f"{counted(len(disputed), 'text')} with two or more labels: no model can match both.",
            [sample.id for group in disputed for sample in group],
        ),
        Notice(
            "class_missing_from_training",
            f"{counted(len(untrained), 'class', 'es')} missing from training"
            f" ({some(sorted(untrained))}): the model had no example to learn from.",
            [sample.id for sample in data.evaluation if sample.label in untrained],
        ),
        Notice(
            "no_known_word",
            f"{counted(len(blind), 'evaluation row')} with no known word: the bias alone decides.",
            blind,
        ),
        Notice(
            "similar_labels",
            f"Labels that differ only in spelling count as separate classes: {some(similar)}.",
            [sample.id for sample in data.training + data.evaluation if sample.label in similar],
        ),
        Notice(
            "class_of_one_row",
            f"{counted(len(lone), 'class', 'es')} with one row and none to judge by"
            f" ({some([sample.label for sample in lone])}): check for a mistyped label.",
            [sample.id for sample in lone],
        ),
    ]
    notices = [notice for notice in notices if notice.ids]
    if overshoots(run):
        message = "The training loss rose: the steps are too large, so lower --learning-rate."
        notices.append(Notice("unstable_training", message, []))
    return tuple(notices)
