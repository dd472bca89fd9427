import json
import re
from pathlib import Path

import pytest

from runrecord import InputError
from runrecord.saved import from_json
from snippets import compare_runs
from snippets.routing import DATA
from snippets.run_record import from_bytes

FORMAT_1 = (Path(__file__).parent / "fixtures/record-format-1.json").read_text(encoding="utf-8")
A = "sample_id,label,predicted\n007,x,x\n7,x,y\nc,y,x\nd,y,y\n"
B = "Predicted;Sample ID;Label\r\ny;d;y\r\nx;c;y\r\nx;7;x\r\ny;007;x\r\n"


def saved(*options):
    return from_bytes(Path(DATA).read_bytes(), "data.csv", options).json


@pytest.fixture
def compare(tmp_path, capsys, monkeypatch):
    def run(a, b, *options, encoding="utf-8"):
        (tmp_path / "a").write_bytes(a.encode(encoding))
        (tmp_path / "b").write_bytes(b.encode(encoding))
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            compare_runs.main(["a", "b", *options])
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in options else printed

    return run


def test_format_1_still_opens():
    run = from_json(FORMAT_1, "old.json")
    assert (run.last.errors, run.baseline.correct, run.row("eval-05").predicted) == (
        ["eval-05"],
        5,
        "1",
    )
    assert run.last.loss == pytest.approx(0.363, abs=5e-4)


@pytest.mark.parametrize("options", [[], ["--redact"]])
def test_a_record_survives_saving(options):
    content = Path(DATA).read_bytes() + b"test,x,unheard,2\ncandidate,y,z,\n"
    output = from_bytes(content, "data.csv", options)
    assert from_json(output.json, "run.json") == output.run


def test_one_change_is_controlled(compare):
    # PowerShell's > writes UTF-16.
    result = compare(FORMAT_1, saved("--epochs", "4", "--redact"), "--json", encoding="utf-16")
    assert (result["kind"], result["changed"]) == ("controlled", {"epochs": [12, 4]})
    assert (result["recovered"], result["newly_wrong"]) == (["eval-05"], [])
    assert (result["a"]["correct"], result["b"]["correct"], result["rows"]) == (6, 7, 7)


def test_two_changes_are_exploratory(compare):
    printed = compare(saved(), saved("--epochs", "4", "--learning-rate", "0.1"))
    for fact in ["exploratory", "epochs: 12 -> 4", "learning_rate: 0.35 -> 0.1", "p = 1.000"]:
        assert fact in printed


def test_prediction_files_are_joined_by_id(compare):
    result = compare(A, B, "--json")
    sets = [result[name] for name in ("newly_wrong", "recovered", "still_wrong")]
    assert sets == [["007"], ["7"], ["c"]]
    assert (result["kind"], result["changed"]) == (None, None)


@pytest.mark.parametrize(("gained", "lost", "p"), [(0, 0, 1), (2, 1, 1), (9, 1, 22 / 1024)])
def test_the_paired_test_is_exact(gained, lost, p, compare):
    def file(predictions):
        rows = "".join(f"{n},1,{said}\n" for n, said in enumerate(predictions))
        return "sample_id,label,predicted\n" + rows

    a, b = file("0" * gained + "1" * lost + "10"), file("1" * gained + "0" * lost + "10")
    assert compare(a, b, "--json")["p_value"] == pytest.approx(p)


def test_a_record_against_another_models_predictions(compare):
    rows = "".join(f"eval-0{n},{label},0\n" for n, label in enumerate("0101000", start=1))
    result = compare(FORMAT_1, "sample_id,label,predicted\n" + rows, "--json")
    assert (result["newly_wrong"], result["recovered"]) == (["eval-02", "eval-04"], ["eval-05"])


def test_rows_that_differ_are_named(compare):
    other = A.replace("d,y,y", "e,y,y").replace("c,y,x", "c,x,x")
    named = "1 row only in a (d); 1 row only in b (e); 1 row with different labels (c)"
    with pytest.raises(InputError, match=re.escape(named)):
        compare(A, other)
    printed = compare(A, other, "--shared-rows")
    assert named in printed
    assert "0.500 (1 of 2)" in printed


def test_warns_of_predictions_that_are_no_label(compare):
    assert "b predicts labels that no row has: X" in compare(A, A.replace("x,x", "x,X"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (A + "c,x,x\n", "row 6: duplicate ID 'c'"),
        (A + "e,x,\n", "row 6: the predicted cell is empty"),
        ("sample_id,label\na,b\n", "no column 'predicted'"),
        ("sample_id,label,predicted\nz,x,x\n", "no row is left"),
        ("{}", "no format_version"),
        (FORMAT_1[:500], "not a record"),
        (FORMAT_1.replace('"format_version": 1', '"format_version": 2'), "has format 2"),
        (FORMAT_1.replace('"id": "eval-02"', '"id": 2'), "record.rows.id is missing or has"),
        (FORMAT_1.replace('"id": "eval-02"', '"id": "eval-01"'), "duplicate ID"),
    ],
    ids=range(9),
)
def test_faults(content, message, compare):
    with pytest.raises(InputError, match=message):
        compare(A, content, "--shared-rows")
