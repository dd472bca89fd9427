"""How much the commands take on. Anything larger is refused before training starts."""

from itertools import chain

from runrecord import InputError
from snippets.record import Settings
from snippets.samples import Dataset, classes
from snippets.words import Preprocessing

CSV_BYTES = 100_000_000
RECORD_BYTES = 1_000_000_000
ROWS = 1_000_000
LINES = 3_000_000  # rows, counting the empty ones
CLASSES = 2_000
EPOCHS = 1_000
LEARNING_RATE = 1_000
CELLS = 200_000_000  # in any one of the trainer's tables
LOGGED_PROBABILITIES = 20_000_000


def require(place: str, what: str, amount: int, limit: int, fix: str) -> None:
    if amount > limit:
        raise InputError(f"{place}: {what} is over the limit of {limit:,}; {fix}")


def require_trainable(data: Dataset, settings: Settings, preprocessing: Preprocessing) -> None:
    """Refuse data that has no words, or whose tables would exhaust the memory."""

    def at_most(limit: int, what: str, amount: int, fix: str) -> None:
        require(data.name, f"{what} ({amount:,})", amount, limit, fix)

    labels, rows = len(classes(data)), len(data.training) + len(data.evaluation)
    logged = settings.epochs * len(data.evaluation)
    at_most(CLASSES, "the number of classes", labels, "check --label-column")
    at_most(CELLS, "rows × classes", rows * labels, "use a sample of the rows")
    at_most(LOGGED_PROBABILITIES, "epochs × evaluation rows", logged, "lower --epochs")

    texts = [preprocessing.words(sample.text) for sample in data.training]
    words = len(set(chain(*texts)))
    if not words:
        raise InputError(f"{data.name}: no training row has a word; check --text-column")
    at_most(CELLS, "distinct words × classes", words * labels, "use a sample of the rows")
    typical_batch = texts[:: max(1, len(texts) // settings.batch_size)]
    cells = rows * len(set(chain(*typical_batch)))
    at_most(CELLS, "rows × distinct words in a batch", cells, "lower --batch-size")
