import json
import runpy

import pytest

from snippets import routing

FILES = {
    "assets/data/support-routing.en.csv": "eval-05",
    "assets/data/support-routing.zh.csv": "평가-05",
}
# epoch: training loss, evaluation loss, evaluation accuracy
LOG = {
    1: (0.589, 0.620, 1.000),
    2: (0.511, 0.567, 1.000),
    3: (0.451, 0.526, 1.000),
    4: (0.402, 0.493, 1.000),
    5: (0.362, 0.467, 0.857),
    10: (0.237, 0.384, 0.857),
    11: (0.221, 0.373, 0.857),
    12: (0.207, 0.363, 0.857),
}


@pytest.mark.parametrize("path", FILES)
def test_epoch_log(path):
    run = routing.train(path)
    for number, expected in LOG.items():
        epoch = run.history[number - 1]
        assert (epoch.train_loss, epoch.loss, epoch.accuracy) == pytest.approx(expected, abs=5e-4)
    assert [(e.epoch, e.steps, e.train_accuracy) for e in run.history] == [
        (number, number, 1) for number in range(1, 13)
    ]
    assert run.method.features == 33
    assert (run.baseline.label, run.baseline.correct, run.baseline.accuracy) == ("0", 5, 5 / 7)


@pytest.mark.parametrize(("path", "wrong"), FILES.items())
def test_the_one_error(path, wrong):
    run = routing.train(path)
    assert [epoch.errors for epoch in run.history] == [[]] * 4 + [[wrong]] * 8
    assert routing.first_error_epoch(run) == 5
    assert run.first.probabilities[4] == pytest.approx(0.507, abs=5e-4)
    row = run.row(wrong)
    assert (row.label, row.predicted, row.known_words) == ("0", "1", 1)
    assert (row.probability, row.confidence) == pytest.approx((0.456, 0.544), abs=5e-4)


def test_loss_shares_sum_to_the_change_and_only_the_error_pushes_up():
    run = routing.train()
    shares = routing.loss_shares(run)
    assert sum(shares.values()) == pytest.approx(0.363 - 0.620, abs=1e-3)
    assert [row for row, share in shares.items() if share > 0] == ["eval-05"]


def test_results_are_json():
    findings = json.loads(json.dumps(routing.findings()))
    assert findings["transition"] == {
        "newly_wrong": ["eval-05"],
        "recovered": [],
        "still_wrong": [],
    }


def test_script_prints_the_published_figures(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["routing"])
    runpy.run_path(routing.__file__, run_name="__main__")
    printed = capsys.readouterr().out
    for figure in ["0.714 (5/7)", "0.620", "0.363", "0.857 (6/7)  eval-05", "0.507 -> 0.456"]:
        assert figure in printed
