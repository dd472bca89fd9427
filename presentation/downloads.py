"""What a section offers to take away: its data, its findings, a notebook and an archive."""

import csv
import io
import json
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from asrun import show
from presentation import bundles
from presentation.phrases import phrases
from presentation.programs import Program, program

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 4
# Later digits differ from one processor to the next.
DECIMALS = 6


@dataclass(frozen=True)
class Data:
    name: str
    csv: str
    credit: str  # a key of [credits]


def offer(section: str, lang: str) -> None:
    """Show a preview of the section's data and a link to each of its files."""
    say, code = phrases(lang, "downloads"), program(section, lang)
    data, findings = _data(code), _findings(code)
    credit = phrases(lang, "credits")[data.credit]
    as_json = json.dumps(findings, ensure_ascii=False, indent=1) + "\n"

    def link(kind: str, name: str, content: str | bytes) -> None:
        show.download(name, content, say["link"].format(label=say[kind], name=name))

    _preview(data, credit, say)
    link("data", data.name, data.csv)
    link("results", f"{section}-results.json", as_json)
    if section == "P7-3.1":
        link("queries", f"{section}-results.csv", _as_csv(findings["queries"]))
    link("notebook", f"{section}.ipynb", bundles.notebook(code, credit, phrases(lang, "notebook")))
    link("archive", f"{section}.zip", bundles.archive(code, as_json, credit))


def _data(code: Program) -> Data:
    if code.args:
        return Data(Path(code.args[0]).name, code.files[code.args[0]], "inquiries")
    if code.section == "P7-3.1":
        from snippets.one_wrong_label import QUERIES, ROWS

        parts = {"train": ROWS, "query": QUERIES}
        points = [{"split": split, **vars(point)} for split in parts for point in parts[split]]
        return Data("points.csv", _as_csv(points), "points")
    # Only this section pays for importing scikit-learn.
    from sklearn.datasets import load_breast_cancer

    cancer = load_breast_cancer()
    rows = [
        {
            "diagnosis": cancer.target_names[target],
            **dict(zip(cancer.feature_names, x, strict=True)),
        }
        for x, target in zip(cancer.data.tolist(), cancer.target, strict=True)
    ]
    return Data("breast-cancer-wisconsin.csv", _as_csv(rows), "breast_cancer")


def _findings(code: Program) -> Any:
    module = import_module(code.module)
    if code.section == "P7-4.5":
        path = Path(code.args[0])
        text = module.from_bytes(path.read_bytes(), path.name).json
    else:
        text = json.dumps(module.findings(*code.args))
    return json.loads(text, parse_float=lambda digits: round(float(digits), DECIMALS))


def _preview(data: Data, credit: str, say: dict[str, str]) -> None:
    header, *rows = csv.reader(io.StringIO(data.csv))
    extent = say["narrow_preview" if len(header) > PREVIEW_COLUMNS else "preview"].format(
        shown=PREVIEW_ROWS, total=len(rows), columns=PREVIEW_COLUMNS, all_columns=len(header)
    )
    shown = [row[:PREVIEW_COLUMNS] for row in rows[:PREVIEW_ROWS]]
    show.table(shown, header[:PREVIEW_COLUMNS], caption=f"{extent} {credit}")


def _as_csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
