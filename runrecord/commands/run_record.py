"""Train a simple classifier on a CSV of labelled texts, and print the run record."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

if __name__ == "__main__":
    # A batch is too small to share: more threads only wait for each other. NumPy reads this once.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from snippets import softmax
from snippets.own_data import InputError, command, limits
from snippets.own_data.command import between
from snippets.own_data.dataset import make_dataset
from snippets.own_data.doubts import find_doubts
from snippets.own_data.report import report
from snippets.own_data.saved import redact, to_json
from snippets.own_data.summary import summary
from snippets.own_data.table import decode, read_table
from snippets.own_data.tokens import SPLITTERS, choose_splitter
from snippets.record import DEFAULTS, Run, Settings, Snapshot
from snippets.samples import Dataset
from snippets.words import Preprocessing

COLUMNS = {"text": "text", "label": "label", "ID": "sample_id", "split": "split"}
LONG_RUN = 100_000  # rows × epochs


def parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m snippets.run_record", description=__doc__)
    parser.add_argument("file", type=Path, help="columns: text, label; optional: sample_id, split")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the whole record instead of the summary")
    add("--report", type=Path, metavar="FILE.html", help="also write a self-contained page")
    add("--redact", action="store_true", help="keep IDs and labels, drop texts and words")

    add, shown = parser.add_argument_group("training").add_argument, "(default: %(default)s)"
    seed, rate = between(0, 2**32 - 1), between(1e-9, limits.LEARNING_RATE, float)
    add("--model", choices=["numpy", "sklearn"], default="numpy", help=shown)
    add("--epochs", type=between(1, limits.EPOCHS), default=DEFAULTS.epochs, help=shown)
    add("--learning-rate", type=rate, default=DEFAULTS.learning_rate, help=shown)
    add("--batch-size", type=between(1, limits.ROWS), default=DEFAULTS.batch_size, help=shown)
    add("--seed", type=seed, default=DEFAULTS.seed, help=f"for shuffling and splitting {shown}")
    add("--tokens", choices=SPLITTERS, help="how Chinese is cut up (default: detected)")

    add = parser.add_argument_group("split").add_argument
    add("--train-split", metavar="NAME", help="the split to train on (default: train)")
    add("--eval-split", metavar="NAME", help="the split to judge by (default: test)")
    add("--split-seed", type=seed, metavar="SEED", help="with no split column (default: --seed)")
    command.add_file_options(parser, COLUMNS)
    return parser


def read_data(content: bytes, name: str, options: Namespace) -> tuple[Dataset, list[str]]:
    """The file's samples, and notes on how it was read."""
    limits.require(name, "the size in bytes", len(content), limits.CSV_BYTES, "use a sample")
    text, encoding = decode(content, name, options.encoding)
    asked_for = {
        "ID": options.id_column,
        "split": options.split_column or options.train_split or options.eval_split,
    }
    optional = [role for role, asked in asked_for.items() if not asked]
    table = read_table(text, name, command.chosen_columns(options, COLUMNS), optional)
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


class Output(NamedTuple):
    run: Run
    summary: str
    json: str
    report: str


def from_bytes(content: bytes, name: str, options: Sequence[str] = ()) -> Output:
    """All that the command can give for this content, without touching a file."""
    run = make_record(content, name, parser().parse_args([*options, "--", name]))
    return Output(run, summary(run), to_json(run), report(run))


def require_writable(page: Path, data: Path) -> None:
    """Find out before training, and never let a slip of the hand overwrite the data."""
    if page.suffix.lower() not in (".html", ".htm") or (page.exists() and page.samefile(data)):
        raise InputError(f"{page}: --report needs a name of its own that ends in .html")
    if not page.parent.is_dir():
        raise InputError(f"{page}: there is no folder {page.parent}")


def main(arguments: Sequence[str] | None = None, read: command.Reader = command.read_bytes) -> None:
    options = parser().parse_args(arguments)
    if options.report:
        require_writable(options.report, options.file)
    content = read(options.file, limits.CSV_BYTES)
    run = make_record(content, options.file.name, options)
    try:
        if options.report:
            options.report.write_text(report(run), encoding="utf-8", errors="backslashreplace")
    finally:  # a report that cannot be written does not cost the run
        print(to_json(run) if options.json else summary(run))


if __name__ == "__main__":
    command.run_command(main)
