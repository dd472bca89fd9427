import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from snippets import noisy_labels
from snippets.noisy_labels import RATES, expected_error, make_splits


@pytest.fixture(scope="module")
def splits():
    return make_splits()


@pytest.fixture(scope="module")
def found():
    return json.loads(json.dumps(noisy_labels.findings()))


def vote(distances, labels, k):
    return labels[np.argsort(distances, axis=1)[:, :k]].mean(axis=1) > 0.5


def test_flips_are_exact_nested_and_leave_the_split_alone(splits):
    split = splits[0]
    clean = split.y_train.copy()
    flips = [set(np.flatnonzero(split.noisy_labels(rate) != clean)) for rate in RATES]
    assert [len(rows) for rows in flips] == [0, 40, 80, 120, 160]
    assert flips[1] < flips[2] < flips[3] < flips[4]
    assert np.array_equal(split.y_train, clean)


def test_scaling_sees_only_training_rows(splits):
    assert np.allclose(splits[0].x_train.mean(axis=0), 0)
    assert not np.allclose(splits[0].x_eval.mean(axis=0), 0)


@pytest.mark.parametrize("k", [1, 5, 15])
def test_errors_match_a_plain_vote(splits, found, k):
    errors = [
        np.mean(vote(cdist(s.x_eval, s.x_train), s.noisy_labels(0.2), k) != s.y_eval)
        for s in splits
    ]
    (row,) = (row for row in found["errors"] if (row["model"], row["rate"]) == (f"k={k}", 0.2))
    assert (row["mean"], row["sd"]) == pytest.approx((np.mean(errors), np.std(errors, ddof=1)))


def test_the_formula_predicts_one_neighbour(found):
    assert expected_error(0.1, 0.2) == pytest.approx(0.08 + 0.18)
    measured = [row["mean"] for row in found["errors"] if row["model"] == "k=1"]
    # About two standard errors of a mean over the seeds.
    assert measured == pytest.approx([row["error"] for row in found["theory"]], abs=0.02)


def test_precision_and_recall_match_a_vote_that_leaves_the_row_out(splits, found):
    hits = flagged = 0
    for split in splits:
        labels, distances = split.noisy_labels(0.1), cdist(split.x_train, split.x_train)
        np.fill_diagonal(distances, np.inf)
        suspect = vote(distances, labels, 15) != labels
        flagged += suspect.sum()
        hits += (suspect & (labels != split.y_train)).sum()
    row = found["suspects"][0]
    assert (row["precision"], row["recall"]) == pytest.approx((hits / flagged, hits / (40 * 20)))


def test_prints_the_published_figures(found, monkeypatch, capsys):
    monkeypatch.setattr(noisy_labels, "findings", lambda: found)
    noisy_labels.main()
    printed = capsys.readouterr().out
    assert all(f"{row['mean']:.3f}" in printed for row in found["errors"])
    assert all(f"{row['precision']:.3f}" in printed for row in found["suspects"])
