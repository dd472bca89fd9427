import csv
import io
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from runrecord import InputError, limits, training
from runrecord.tokens import plain_words, words_and_characters
from snippets import routing, run_record
from snippets.run_record import from_bytes

EN = Path("assets/data/support-routing.en.csv")
ZH = Path("assets/data/support-routing.zh.csv")
CLEAN = EN.read_text(encoding="utf-8")


def output(text, *options):
    return from_bytes(text.encode(), "data.csv", options)


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def command(*arguments, prelude=""):
    script = f"{prelude}\nimport runpy; runpy.run_module('snippets.run_record', None, '__main__')"
    line = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(("path", "wrong"), [(EN, "eval-05"), (ZH, "평가-05")])
def test_the_lesson_files_give_the_lesson(path, wrong, capsys):
    run_record.main([str(path), "--json"])
    record = json.loads(capsys.readouterr().out)
    assert record["format_version"] == 1
    assert record["transition"]["newly_wrong"] == [wrong]
    for saved, epoch in zip(record["history"], routing.train(path).history, strict=True):
        assert saved == vars(epoch)
    assert record["history"][-1]["eval_loss"] == pytest.approx(0.363, abs=5e-4)


def test_summary():
    summary = output(CLEAN).summary
    for fact in ["0.857 (6 of 7)", "0.714 (5 of 7)", "0.620", "0.363", "eval-05: 0 -> 1"]:
        assert fact in summary


def test_settings_reach_the_trainer():
    run = output(CLEAN, "--learning-rate", "0.6").run
    assert (run.last.train_loss, run.last.loss) == pytest.approx((0.130, 0.308), abs=5e-4)
    assert output(CLEAN, "--epochs", "4", "--batch-size", "5").run.last.steps == 12


def test_sklearn_fills_the_same_fields():
    ours, theirs = (json.loads(output(CLEAN, "--model", m).json) for m in ("numpy", "sklearn"))
    assert theirs["method"]["model"] == "scikit-learn SGDClassifier"
    assert (theirs.keys(), theirs["history"][0].keys()) == (ours.keys(), ours["history"][0].keys())


@pytest.mark.parametrize("model", ["numpy", "sklearn"])
def test_the_largest_learning_rate_keeps_the_losses_finite(model):
    three_classes = CLEAN.replace("today,0", "today,2").replace("fee,0", "fee,2")
    run = output(three_classes, "--model", model, "--learning-rate", "1000").run
    assert all(0 <= epoch.loss < 35 for epoch in run.history)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Refund, REFUND! (refund)…ｒｅｆｕｎｄ", ["refund"] * 4),
        ("don't don’t dont", ["dont"] * 3),
        ("£5 fee👎", ["£", "5", "fee", "👎"]),
        ("पैसे वापस", ["पैसे", "वापस"]),
        ("مي\u200cخواهم میخواهم؟", ["میخواهم"] * 2),
    ],
)
def test_plain_words(text, words):
    assert plain_words(text) == words


def test_chinese_without_spaces():
    assert words_and_characters("App要退款，快") == ["app", "要", "退", "款", "要退", "退款", "快"]
    unspaced = ZH.read_text(encoding="utf-8").replace(" ", "")
    run = output(unspaced).run
    assert run.last.correct >= 6
    assert all(row.known_words for row in run.rows)
    assert not any(row.known_words for row in output(unspaced, "--tokens", "words").run.rows)


def test_makes_a_seeded_stratified_split_and_says_so():
    labels = ["a"] * 50 + ["b"] * 20 + ["c"] * 2 + ["d"]
    text = as_csv([("Body", "Team"), *((f"{x} {n}", x) for n, x in enumerate(labels))])

    def run(*options):
        return output(text, "--text-column", "body", "--label-column", "team", *options).run

    assert Counter(row.label for row in run().rows) == {"a": 10, "b": 4, "c": 1}
    assert "stratified split with seed 0" in run().notes[0]
    assert all(row.id == f"row-{int(row.text.split()[1]) + 1}" for row in run().rows)
    assert run() == run()
    assert run("--seed", "1").split_version != run().split_version
    assert run("--seed", "1", "--split-seed", "0").split_version == run().split_version


def test_other_splits_are_left_out_and_counted():
    result = output(CLEAN + "candidate,c1,refund,\ncandidate,c2,parcel,7\ndev,d1,parcel,1\n")
    assert result.run.history == output(CLEAN).run.history
    for shown in result[1:]:
        assert "Left out 3 rows in other splits (candidate: 2, dev: 1)" in shown


def test_evaluates_on_a_chosen_split():
    run = output(CLEAN + "dev,d1,parcel,1\n", "--eval-split", "Dev").run
    assert [row.id for row in run.rows] == ["d1"]


@pytest.mark.parametrize(
    ("rows", "kind", "ids"),
    [
        ("test,x,Please cancel and REFUND!,0", "text_in_both_splits", ["train-02", "x"]),
        ("train,x,please cancel and refund,1", "conflicting_labels", ["train-02", "x"]),
        ("test,x,parcel stolen,2", "class_missing_from_training", ["x"]),
        ("test,x,bonjour,0", "no_known_word", ["x"]),
        ("train,x,parcel stolen,#N/A", "class_of_one_row", ["x"]),
        ("train,x,fee,A\ntrain,y,link,a\ntest,z,a fee,A\ntest,w,my,a", "similar_labels", [*"xyzw"]),
    ],
)
def test_warns(rows, kind, ids):
    result = output(CLEAN + rows)
    [warning] = result.run.warnings
    assert (warning.kind, warning.ids) == (kind, ids)
    assert all(warning.message in shown for shown in result[1:])


def test_warns_when_long_texts_make_the_steps_too_large():
    rows = [("the " * 40 + word, word) for word in ["refund", "refund", "parcel"] * 5]
    text = as_csv([("text", "label"), *rows])
    assert "lower --learning-rate" in output(text).summary
    assert "lower --learning-rate" not in output(text, "--learning-rate", "0.001").summary


def test_redaction_leaves_no_word_anywhere():
    rows = list(csv.reader(io.StringIO(CLEAN)))
    rows += [["test", "leak", rows[1][2], "1"], ["test", "blind", "unheard", "2"]]
    for row in rows[1:]:
        row[2] = re.sub(r"\w+", r"secret\g<0>", row[2])
    plain, redacted = output(as_csv(rows)), output(as_csv(rows), "--redact")
    assert len(redacted.run.warnings) == 4
    assert redacted.run.history == plain.run.history
    for before, after in zip(plain[1:], redacted[1:], strict=True):
        assert "secret" in before
        assert "secret" not in after
        assert "eval-05" in after


def test_report_holds_the_counts():
    page = BeautifulSoup(output(CLEAN).report, "html.parser")
    rows = [[cell.text for cell in row("td")] for row in page("tr")]
    assert ["Epoch 12", "0.857 (6 of 7)", "0.487 to 0.974"] in rows
    assert ["0", "0.800 (4 of 5)", "1.000 (4 of 4)"] in rows
    assert ["0", "1", "1"] in rows
    assert ["eval-05", "cancelled order but courier keeps texting"] in [row[:2] for row in rows]
    assert "Newly wrong: 1" in page.text
    assert [len(line["points"].split()) for line in page("polyline")] == [12] * 5
    assert [box.text for box in page("textarea")] == ["", ""]
    assert not page.select("script, link, [src], [href]")


def test_data_stays_text():
    markup = '<img src=x onerror="alert(1)">\x1b[2J'
    rows = [["test", markup, markup, markup], [markup, "other", "", ""]]
    result = from_bytes((CLEAN + as_csv(rows)).encode(), "<img>.csv")
    page = BeautifulSoup(result.report, "html.parser")
    assert not page("img")
    assert markup in [cell.text for cell in page("td")]
    assert "\x1b" not in result.summary


def test_only_long_runs_show_progress(capsys, monkeypatch):
    output(CLEAN)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(training, "LONG_RUN", 100)
    output(CLEAN)
    assert capsys.readouterr().err.endswith("epoch 11 of 12\nepoch 12 of 12\n")


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("CSV_BYTES", 900, "size in bytes"),
        ("ROWS", 18, "number of rows"),
        ("LINES", 19, "number of lines"),
        ("CLASSES", 1, "number of classes"),
        ("CELLS", 37, "rows × classes"),
        ("CELLS", 65, "words × classes"),
        ("CELLS", 600, "lower --batch-size"),
        ("LOGGED_PROBABILITIES", 83, "lower --epochs"),
    ],
)
def test_limits(limit, value, cause, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=cause):
        run_record.main([str(EN)])


@pytest.mark.parametrize(
    "option", ["--epochs=0", "--learning-rate=nan", "--batch-size=0", "--seed=-1", "--epochs=x"]
)
def test_bad_options_are_usage_errors(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_record.main([str(EN), option])
    assert f"argument {option.split('=')[0]}" in capsys.readouterr().err


@pytest.mark.parametrize(("data", "page"), [("a.csv", "b.csv"), ("a.html",) * 2, ("a", "b/c.html")])
def test_the_report_goes_nowhere_unsafe(data, page, tmp_path):
    (tmp_path / data).write_text(CLEAN)
    with pytest.raises(InputError, match=page.split("/")[-1]):
        run_record.main([str(tmp_path / data), "--report", str(tmp_path / page)])
    assert [file.read_text() for file in tmp_path.iterdir()] == [CLEAN]


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), ("a,b\n", "no column")])
def test_a_fault_is_one_line(content, cause, tmp_path):
    if content:
        (tmp_path / "my data.csv").write_text(content)
    done = command(tmp_path / "my data.csv")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(f"error: .*my data.csv.*{cause}.*\n", done.stderr)


def test_runs_on_numpy_alone(tmp_path):
    absent = ["scipy", "sklearn", "matplotlib", "charset_normalizer"]
    prelude = f"import sys; sys.modules.update(dict.fromkeys({absent}))"
    done = command(ZH, "--encoding=utf-8", "--report", tmp_path / "run.html", prelude=prelude)
    assert "평가-05" in done.stdout, done.stderr
    assert "0.857 (6 of 7)" in (tmp_path / "run.html").read_text(encoding="utf-8")
