"""From the content of a CSV to the record of a run on it."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

from runrecord import InputError, limits
from runrecord.commands import chosen_columns
from runrecord.dataset import make_dataset
from runrecord.doubts import find_doubts
from runrecord.saved import redact
from runrecord.table import decode, read_table
from runrecord.tokens import SPLITTERS, choose_splitter
from snippets import softmax
from snippets.record import DEFAULTS, Run, Settings, Snapshot
from snippets.samples import Dataset
from snippets.words import Preprocessing

COLUMNS = {"text": "text", "label": "label", "ID": "sample_id", "split": "split"}
LONG_RUN = 100_000  # rows × epochs


def read_data(content: bytes, name: str, options: Namespace) -> tuple[Dataset, list[str]]:
    """The file's samples, and notes on how it was read."""
    limits.require(name, "the size in bytes", len(content), limits.CSV_BYTES, "use a sample")
    text, encoding = decode(content, name, options.encoding)
    asked_for = {
        "ID": options.id_column,
        "split": options.split_column or options.train_split or options.eval_split,
    }
    optional = [role for role, asked in asked_for.items() if not asked]
    table = read_table(text, name, chosen_columns(options, COLUMNS), optional)
    seed = options.seed if options.split_seed is None else options.split_seed
    data, notes = make_dataset(table, seed, options.train_split, options.eval_split)
    if not options.encoding and not encoding.startswith("utf"):  # only these can be mistaken
        print(f"{name!r}: read as {encoding}; if that is wrong, give --encoding", file=sys.stderr)
    return data, notes


def progress(rows: int, epochs: int) -> Callable[[Iterator[Snapshot]], Iterator[Snapshot]]:
    """A watcher that tells standard error how far a long run has come."""
    if rows * epochs < LONG_RUN:
        return iter
    print(f"training on {rows:,} rows", file=sys.stderr)

    def watch(snapshots: Iterator[Snapshot]) -> Iterator[Snapshot]:
        for epoch, snapshot in enumerate(snapshots, start=1):
            end = "\r" if sys.stderr.isatty() and epoch < epochs else "\n"
            print(f"epoch {epoch} of {epochs}", end=end, file=sys.stderr, flush=True)
            yield snapshot

    return watch


def trainer(model: str) -> Callable[..., Run]:
    if model == "numpy":
        return softmax.fit
    if not find_spec("sklearn"):
        raise InputError("--model sklearn needs scikit-learn, which is not installed")
    from snippets import tfidf_sgd  # not at the top: it takes longer to load than most runs take

    return tfidf_sgd.fit


def make_record(content: bytes, name: str, options: Namespace) -> Run:
    """The record of one run on the content of a CSV."""
    data, notes = read_data(content, name, options)
    texts = (sample.text for sample in data.training + data.evaluation)
    split = SPLITTERS[options.tokens] if options.tokens else choose_splitter(texts)
    preprocessing = Preprocessing(cache(split))  # the limits, the model and the doubts all split
    settings = Settings(
        options.epochs, options.learning_rate, options.batch_size, seed=options.seed
    )
    limits.require_trainable(data, settings, preprocessing)
    if options.model == "sklearn" and options.batch_size not in (1, DEFAULTS.batch_size):
        notes.append("--batch-size has no effect: SGDClassifier updates after every row.")

    watch = progress(len(data.training), settings.epochs)
    run = trainer(options.model)(data, settings, preprocessing, watch)
    run = replace(run, notes=tuple(notes), warnings=find_doubts(data, preprocessing, run))
    return redact(run) if options.redact else run
