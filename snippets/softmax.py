"""The book's trainer: softmax regression on word counts, by gradient descent."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from snippets.record import (
    DEFAULTS,
    Floats,
    Integers,
    Method,
    Run,
    Settings,
    Snapshot,
    always,
    most_frequent_label,
    record,
)
from snippets.samples import Dataset, class_numbers, classes
from snippets.words import WHITE_SPACE, Preprocessing, count_words, vocabulary


# --8<-- [start:model]
def softmax(scores: Floats) -> Floats:
    """Each row of scores as probabilities that sum to one."""
    powers: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def gradient(
    weights: Floats, bias: Floats, counts: Floats, targets: Integers
) -> tuple[Floats, Floats]:
    """The slope of the mean cross-entropy along each weight and each bias."""
    excess = softmax(counts @ weights + bias)
    excess[np.arange(len(targets)), targets] -= 1
    excess /= len(targets)
    return counts.T @ excess, excess.sum(axis=0)
    # --8<-- [end:model]


# --8<-- [start:batches]
class Batch(NamedTuple):
    """Some rows, with a column only for the words in them: no other weight takes part."""

    rows: Integers
    words: Integers
    counts: Floats


def batches(
    texts: list[list[str]], known: dict[str, int], order: Integers, size: int
) -> list[Batch]:
    """The texts in this order, counted `size` at a time."""
    groups = (order[start : start + size] for start in range(0, len(order), size))
    return [Batch(rows, *count_words([texts[row] for row in rows], known)) for rows in groups]
    # --8<-- [end:batches]


def zeros(words: int, labels: int) -> tuple[Floats, Floats]:
    """The first weights and bias. A large model gets single precision, which is faster."""
    precision = np.float32 if words * labels > 50_000 else np.float64
    return np.zeros((words, labels), precision), np.zeros(labels, precision)


def predict(weights: Floats, bias: Floats, part: list[Batch]) -> Floats:
    """Each row's probability for each class, in the order of the file."""
    probabilities = np.empty((sum(len(batch.rows) for batch in part), len(bias)), bias.dtype)
    for rows, words, counts in part:
        probabilities[rows] = softmax(counts @ weights.take(words, axis=0) + bias)
    return probabilities


# --8<-- [start:descend]
def descend(
    training: list[Batch],
    evaluation: list[Batch],
    targets: Integers,
    shape: tuple[int, int],
    settings: Settings,
) -> Iterator[Snapshot]:
    """Start from zero, take one step downhill for each batch, and report after each epoch."""
    weights, bias = zeros(*shape)
    for epoch in range(1, settings.epochs + 1):
        for rows, words, counts in training:
            weight_slope, bias_slope = gradient(weights[words], bias, counts, targets[rows])
            weights[words] -= settings.learning_rate * weight_slope
            bias -= settings.learning_rate * bias_slope
        steps = epoch * len(training)
        yield Snapshot(steps, predict(weights, bias, training), predict(weights, bias, evaluation))
        # --8<-- [end:descend]


# --8<-- [start:fit]
def fit(
    data: Dataset,
    settings: Settings = DEFAULTS,
    preprocessing: Preprocessing = WHITE_SPACE,
    watch: Callable[[Iterator[Snapshot]], Iterator[Snapshot]] = iter,
) -> Run:
    """The record of training on the data. `watch` may wrap the epochs, to show progress."""
    train_words = [preprocessing.words(sample.text) for sample in data.training]
    eval_words = [preprocessing.words(sample.text) for sample in data.evaluation]
    known, labels = vocabulary(train_words), classes(data)

    order = np.arange(len(train_words))
    if settings.shuffle:  # in a file sorted by label, each batch would hold one class
        np.random.default_rng(settings.seed).shuffle(order)
    snapshots = descend(
        training=batches(train_words, known, order, settings.batch_size),
        evaluation=batches(eval_words, known, np.arange(len(eval_words)), settings.batch_size),
        targets=np.array(class_numbers(data.training, labels)),
        shape=(len(known), len(labels)),
        settings=settings,
    )
    method = Method(str(preprocessing), "word counts", "NumPy softmax", len(known), settings)
    baseline = always(most_frequent_label(data), data)
    return record(data, method, baseline, watch(snapshots), eval_words, known)
    # --8<-- [end:fit]
