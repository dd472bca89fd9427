"""Labelled texts, split into rows to train on and rows to judge by."""

import csv
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


# --8<-- [start:load]
class Sample(NamedTuple):
    id: str
    text: str
    label: str


@dataclass(frozen=True)
class Dataset:
    name: str
    training: list[Sample]
    evaluation: list[Sample]


def load(path: str | Path) -> Dataset:
    """The rows of a tidy CSV with the columns split, sample_id, text and label."""
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))

    def part(split: str) -> list[Sample]:
        return [Sample(r["sample_id"], r["text"], r["label"]) for r in rows if r["split"] == split]

    return Dataset(Path(path).name, part("train"), part("test"))
    # --8<-- [end:load]


def classes(data: Dataset) -> list[str]:
    """Every label, sorted. A model numbers its outputs in this order."""
    return sorted({sample.label for sample in data.training + data.evaluation})


def class_numbers(samples: list[Sample], labels: list[str]) -> list[int]:
    """The position of each sample's label among the labels."""
    number = {label: position for position, label in enumerate(labels)}
    return [number[sample.label] for sample in samples]


def fingerprint(content: object) -> str:
    """A short name that changes whenever the content does."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def data_version(data: Dataset) -> str:
    """The fingerprint of all IDs, texts and labels, however they are split."""
    return fingerprint(sorted(data.training + data.evaluation))


def split_version(data: Dataset) -> str:
    """The fingerprint of which IDs are on which side, and of the training order."""
    return fingerprint([[s.id for s in data.training], sorted(s.id for s in data.evaluation)])
