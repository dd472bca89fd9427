"""Train a simple classifier on a CSV of labelled texts, and print the run record."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from runrecord import InputError, limits
from runrecord.commands import Reader, add_file_options, between, read_bytes
from runrecord.report import report
from runrecord.saved import to_json
from runrecord.summary import summary
from runrecord.tokens import SPLITTERS
from runrecord.training import COLUMNS, make_record
from snippets.record import DEFAULTS, Run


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
    add_file_options(parser, COLUMNS)
    return parser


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


def main(arguments: Sequence[str] | None = None, read: Reader = read_bytes) -> None:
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
