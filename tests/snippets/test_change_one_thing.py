import json

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from snippets.change_one_thing import findings, held_out_errors, main, wording
from snippets.record import Settings
from snippets.samples import Dataset, Sample, load

FILES = {
    "assets/data/support-routing.en.csv": "eval-05",
    "assets/data/support-routing.zh.csv": "평가-05",
}
both_files = pytest.mark.parametrize("path", FILES)


def delivery_probability(training, text, epochs=12, rate=0.35):
    """Logistic regression: with two classes it is softmax at twice the learning rate."""
    counter = CountVectorizer(analyzer=str.split).fit(s.text for s in training)
    x = counter.transform([*(s.text for s in training), text]).toarray()
    x = np.column_stack([x, np.ones(len(x))])
    y, weights = np.array([int(s.label) for s in training]), np.zeros(x.shape[1])
    for _ in range(epochs):
        weights -= 2 * rate * x[:-1].T @ (1 / (1 + np.exp(-x[:-1] @ weights)) - y) / len(y)
    return 1 / (1 + np.exp(-x[-1] @ weights))


@both_files
def test_each_experiment_changes_one_thing_with_the_published_result(path):
    case = [FILES[path]]
    found = json.loads(json.dumps(findings(path)))["experiments"]
    assert [
        (run["changed"], round(run["train_loss"], 3), round(run["eval_loss"], 3), run["errors"])
        for run in found
    ] == [
        ([], 0.207, 0.363, case),
        (["epochs"], 0.402, 0.493, []),
        (["learning_rate"], 0.435, 0.518, []),
        (["learning_rate"], 0.130, 0.308, case),
        (["preprocessing"], 0.207, 0.324, []),
    ]
    assert [run["kind"] for run in found] == ["repeat"] + ["controlled"] * 4
    assert [run["first_error_epoch"] for run in found] == [5, None, None, 3, None]
    assert [run["recovered"] for run in found] == [[], case, case, [], case]
    assert not any(run["newly_wrong"] for run in found)


@both_files
def test_the_new_inquiry_is_reported_with_its_coverage(path):
    row = findings(path)["new_inquiry"]
    assert (row["known_words"], row["words"], len(row["unknown_words"])) == (4, 6, 2)
    expected = 1 - delivery_probability(load(path).training, row["text"])
    assert row["probability"] == pytest.approx(expected)


@both_files
@pytest.mark.parametrize("rate", [0.35, 0.6])
def test_held_out_errors_match_a_separate_trainer(path, rate):
    data = load(path)
    expected = []
    for position, row in enumerate(data.training):
        others = data.training[:position] + data.training[position + 1 :]
        if (delivery_probability(others, row.text, rate=rate) > 0.5) != (row.label == "1"):
            expected.append(row.id)
    assert held_out_errors(data, Settings(learning_rate=rate)) == expected


def test_a_file_without_the_word_to_merge_is_named():
    with pytest.raises(ValueError, match=r"other\.csv: no training row has the word 'cancel'"):
        wording(Dataset("other.csv", [Sample("1", "hello", "0")], []))


@both_files
def test_prints_the_published_figures(path, capsys):
    main(path)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["merged", "preprocessing", "0.207", "0.324", FILES[path], "-", "-"] in lines
