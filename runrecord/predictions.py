"""One side of a comparison: the final predictions in a saved record or a CSV."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from runrecord import limits
from runrecord.commands import Reader, chosen_columns
from runrecord.saved import from_json
from runrecord.table import decode, read_table
from snippets.record import Run

COLUMNS = {"ID": "sample_id", "label": "label", "predicted": "predicted"}


@dataclass(frozen=True)
class Predictions:
    name: str
    labels: dict[str, str]  # by ID
    predicted: dict[str, str]
    run: Run | None = None

    def errors(self, ids: list[str]) -> list[str]:
        return [row for row in ids if self.predicted[row] != self.labels[row]]


def read_predictions(path: Path, options: Namespace, read: Reader) -> Predictions:
    """The final predictions in a record or a CSV."""
    name = str(path)
    limit = limits.CSV_BYTES if path.suffix.lower() == ".csv" else limits.RECORD_BYTES
    text, _ = decode(read(path, limit), name, options.encoding)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        run = from_json(text, name)
        labels = {row.id: row.label for row in run.rows}
        return Predictions(name, labels, {row.id: row.predicted for row in run.rows}, run)

    table = read_table(text, name, chosen_columns(options, COLUMNS))
    table.require_ids(table.rows)
    table.require_filled(table.rows, "label")
    table.require_filled(table.rows, "predicted")
    labels = {row.cells["ID"]: row.cells["label"] for row in table.rows}
    return Predictions(name, labels, {r.cells["ID"]: r.cells["predicted"] for r in table.rows})
