"""Compare the errors of two runs: saved records, or CSVs of predictions from any model."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from runrecord.commands import Reader, add_file_options, read_bytes
from runrecord.pairing import compare_predictions
from runrecord.predictions import COLUMNS, read_predictions
from runrecord.verdict import summary, to_json


def parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m snippets.compare_runs", description=__doc__)
    add = parser.add_argument
    add("a", type=Path, metavar="A", help="from run_record --json, or sample_id,label,predicted")
    add("b", type=Path, metavar="B", help="the run after the change, in either form")
    add("--json", action="store_true", help="print the comparison as JSON, with every ID")
    add("--shared-rows", action="store_true", help="leave out and name rows that do not match")
    add_file_options(parser, COLUMNS)
    return parser


def main(arguments: Sequence[str] | None = None, read: Reader = read_bytes) -> None:
    options = parser().parse_args(arguments)
    a, b = (read_predictions(path, options, read) for path in (options.a, options.b))
    outcome = compare_predictions(a, b, options.shared_rows)
    print(to_json(outcome) if options.json else summary(outcome))
