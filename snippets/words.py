"""From a text to its words, and from words to counts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import NDArray


# --8<-- [start:preprocessing]
@dataclass(frozen=True)
class Preprocessing:
    """How a text becomes words: split it, then read some words as others."""

    split: Callable[[str], list[str]] = str.split
    read_as: Mapping[str, str] = field(default_factory=dict)

    def words(self, text: str) -> list[str]:
        words = self.split(text)
        return [self.read_as.get(word, word) for word in words] if self.read_as else words

    def __str__(self) -> str:
        swaps = [f"{old} → {new}" for old, new in sorted(self.read_as.items())]
        return ", ".join([self.split.__qualname__, *swaps])
        # --8<-- [end:preprocessing]


WHITE_SPACE = Preprocessing()


# --8<-- [start:counts]
def vocabulary(texts: Iterable[list[str]]) -> dict[str, int]:
    """The number of each word, in sorted order."""
    return {word: number for number, word in enumerate(sorted(set(chain(*texts))))}


def count_words(
    texts: list[list[str]], known: dict[str, int]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The numbers of the known words that occur, and their counts: a row for each text."""
    numbers = [[known[word] for word in text if word in known] for text in texts]
    rows = np.repeat(np.arange(len(texts)), [len(row) for row in numbers])
    words, columns = np.unique(np.fromiter(chain(*numbers), np.intp), return_inverse=True)
    counts = np.zeros((len(texts), len(words)), np.float32)
    np.add.at(counts, (rows, columns), 1)
    return words, counts
    # --8<-- [end:counts]
