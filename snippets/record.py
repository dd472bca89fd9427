"""The run record: baseline, curve, counts and named errors, whichever model was trained."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snippets.samples import (
    Dataset,
    class_numbers,
    classes,
    data_version,
    fingerprint,
    split_version,
)

Floats = NDArray[np.floating]
Integers = NDArray[np.intp]


# --8<-- [start:settings]
@dataclass(frozen=True)
class Settings:
    epochs: int = 12
    learning_rate: float = 0.35
    batch_size: int = 32
    shuffle: bool = True
    seed: int = 0
    # With two classes, choose the second above this probability. None: the most probable.
    threshold: float | None = None
    # --8<-- [end:settings]


DEFAULTS = Settings()


@dataclass(frozen=True)
class Method:
    """What was done to the data, in words that two runs can be compared by."""

    preprocessing: str
    representation: str
    model: str
    features: int
    settings: Settings


@dataclass(frozen=True)
class Baseline:
    """The score of always answering with one label."""

    label: str
    correct: int
    accuracy: float
    errors: list[str]


# --8<-- [start:epoch]
@dataclass(frozen=True)
class Epoch:
    """One line of the log, measured after the epoch's last update."""

    epoch: int
    steps: int  # updates so far
    train_loss: float
    eval_loss: float
    train_accuracy: float
    eval_accuracy: float
    correct: int  # evaluation rows
    errors: list[str]  # their IDs
    probabilities: list[float]  # of each evaluation row's true label
    # --8<-- [end:epoch]

    @property
    def loss(self) -> float:
        return self.eval_loss

    @property
    def accuracy(self) -> float:
        return self.eval_accuracy


@dataclass(frozen=True)
class Review:
    """One evaluation row after the last epoch. Redaction sets text and words to None."""

    id: str
    text: str | None
    label: str
    predicted: str
    probability: float  # of the true label
    confidence: float  # the probability of the predicted label
    words: int
    known_words: int
    unknown_words: list[str] | None

    @property
    def wrong(self) -> bool:
        return self.predicted != self.label


@dataclass(frozen=True)
class Notice:
    """A reason to doubt the score, and the rows that it concerns."""

    kind: str
    message: str
    ids: list[str]


# --8<-- [start:run]
@dataclass(frozen=True)
class Run:
    source: str
    data_version: str
    split_version: str
    training_rows: int
    classes: list[str]
    method: Method
    baseline: Baseline
    history: list[Epoch]
    rows: list[Review]
    notes: tuple[str, ...] = ()  # how the file was read and split
    warnings: tuple[Notice, ...] = ()
    interpretation: str = ""  # these two are a person's to write
    next_change: str = ""
    # --8<-- [end:run]

    @property
    def first(self) -> Epoch:
        return self.history[0]

    @property
    def last(self) -> Epoch:
        return self.history[-1]

    # --8<-- [start:components]
    @property
    def components(self) -> dict[str, object]:
        """Everything that decides the result."""
        return {
            "data": self.data_version,
            "split": self.split_version,
            "preprocessing": self.method.preprocessing,
            "representation": self.method.representation,
            "model": self.method.model,
            **asdict(self.method.settings),
        }
        # --8<-- [end:components]

    @property
    def id(self) -> str:
        """The same for two runs exactly when all their components are."""
        return fingerprint(self.components)

    def row(self, sample_id: str) -> Review:
        return {row.id: row for row in self.rows}[sample_id]


class Snapshot(NamedTuple):
    """All that a model reports after an epoch: each row's probability for each class."""

    steps: int
    training: Floats
    evaluation: Floats


# --8<-- [start:measure]
def row_losses(true_probabilities: Floats | list[float]) -> Floats:
    """Each row's cross-entropy. The floor keeps a certain mistake finite."""
    return -np.log(np.maximum(true_probabilities, 1e-15))


def decide(probabilities: Floats, threshold: float | None) -> Integers:
    """The number of the class chosen for each row."""
    if threshold is None:
        return np.asarray(probabilities.argmax(axis=1))
    return (probabilities[:, 1] > threshold).astype(np.intp)


def measure(
    probabilities: Floats, targets: Integers, threshold: float | None
) -> tuple[Floats, NDArray[np.bool]]:
    """Each row's probability of its true class, and whether the decision was right."""
    true_probabilities = probabilities[np.arange(len(targets)), targets]
    return true_probabilities, decide(probabilities, threshold) == targets
    # --8<-- [end:measure]


# --8<-- [start:baseline]
def most_frequent_label(data: Dataset) -> str:
    """The commonest training label; of equals, the first in sorted order."""
    counts = Counter(sample.label for sample in data.training)
    return max(sorted(counts), key=counts.__getitem__)


def always(label: str, data: Dataset) -> Baseline:
    """The evaluation score of giving this label to every row."""
    errors = [sample.id for sample in data.evaluation if sample.label != label]
    correct = len(data.evaluation) - len(errors)
    return Baseline(label, correct, correct / len(data.evaluation), errors)
    # --8<-- [end:baseline]


def record(
    data: Dataset,
    method: Method,
    baseline: Baseline,
    snapshots: Iterable[Snapshot],
    evaluation_words: list[list[str]],
    known: Container[str],
) -> Run:
    """The record of a model that reports one snapshot an epoch."""
    labels, threshold = classes(data), method.settings.threshold
    if threshold is not None and len(labels) != 2:
        raise ValueError(f"a threshold needs two classes, not {len(labels)}")
    train_targets = np.array(class_numbers(data.training, labels))
    eval_targets = np.array(class_numbers(data.evaluation, labels))

    history = []
    for number, snapshot in enumerate(snapshots, start=1):
        train_true, train_right = measure(snapshot.training, train_targets, threshold)
        eval_true, eval_right = measure(snapshot.evaluation, eval_targets, threshold)
        epoch = Epoch(
            epoch=number,
            steps=snapshot.steps,
            train_loss=float(row_losses(train_true).mean()),
            eval_loss=float(row_losses(eval_true).mean()),
            train_accuracy=float(train_right.mean()),
            eval_accuracy=float(eval_right.mean()),
            correct=int(eval_right.sum()),
            errors=[data.evaluation[row].id for row in np.flatnonzero(~eval_right)],
            probabilities=eval_true.tolist(),
        )
        history.append(epoch)
    if not history:
        raise ValueError("a run needs at least one epoch")

    chosen = decide(snapshot.evaluation, threshold)
    rows = [
        Review(
            id=sample.id,
            text=sample.text,
            label=sample.label,
            predicted=labels[chosen[row]],
            probability=epoch.probabilities[row],
            confidence=float(snapshot.evaluation[row, chosen[row]]),
            words=len(words),
            known_words=sum(word in known for word in words),
            unknown_words=[word for word in dict.fromkeys(words) if word not in known],
        )
        for row, (sample, words) in enumerate(zip(data.evaluation, evaluation_words, strict=True))
    ]
    versions = data_version(data), split_version(data)
    return Run(data.name, *versions, len(data.training), labels, method, baseline, history, rows)
