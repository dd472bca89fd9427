import json
from functools import cache
from math import comb

import pytest
from scipy.stats import binomtest, norm

from snippets import seven_rows
from snippets.samples import load
from snippets.seven_rows import other_splits, power, rows_needed

EN, ZH = "assets/data/support-routing.en.csv", "assets/data/support-routing.zh.csv"
both_files = pytest.mark.parametrize("path", [EN, ZH])
findings = cache(seven_rows.findings)


@both_files
def test_the_interval_holds_the_baseline_and_the_paired_test_finds_nothing(path):
    found = json.loads(json.dumps(findings(path)))
    assert (found["correct"], found["rows"]) == (6, 7)
    assert found["interval"] == pytest.approx([0.487, 0.974], abs=5e-4)
    assert found["baseline_accuracy"] == pytest.approx(5 / 7)
    change = found["against_baseline"]
    assert (len(change["recovered"]), len(change["newly_wrong"])) == (2, 1)
    assert found["p_value"] == 1


@both_files
def test_each_split_deals_every_row_once_and_has_its_own_baseline(path):
    data = load(path)
    splits = other_splits(data)
    assert len({frozenset(split.evaluation) for split in splits}) > 190
    for split, reported in zip(splits, findings(path)["splits"], strict=True):
        assert sorted(split.training + split.evaluation) == sorted(data.training + data.evaluation)
        assert len(split.evaluation) == 7
        majority = "1" if sum(s.label == "1" for s in split.training) > 6 else "0"
        assert reported["baseline"] == sum(s.label == majority for s in split.evaluation)


@pytest.mark.parametrize(
    ("rows", "win", "lose"), [(0, 0.2, 0.1), (7, 2 / 7, 1 / 7), (20, 0.3, 0.1), (20, 0.2, 0.0)]
)
def test_power_is_the_sum_over_every_outcome_of_the_real_test(rows, win, lose):
    expected = sum(
        comb(rows, w) * comb(rows - w, x) * win**w * lose**x * (1 - win - lose) ** (rows - w - x)
        for w in range(rows + 1)
        for x in range(rows + 1 - w)
        if w + x and binomtest(w, w + x).pvalue <= 0.05
    )
    assert power(rows, win - lose, win + lose) == pytest.approx(expected)


def test_rows_needed_is_the_first_size_with_enough_power():
    assert rows_needed(0.2, 0.4) == next(n for n in range(200) if power(n, 0.2, 0.4) >= 0.8)


def test_rows_needed_is_a_little_above_the_normal_approximation():
    for plan in findings(EN)["rows_needed"]:
        gap, share = plan["difference"], plan["disagreement"]
        spread = norm.ppf(0.975) * share**0.5 + norm.ppf(0.8) * (share - gap**2) ** 0.5
        assert 1 < plan["rows"] / (spread / gap) ** 2 < 1.15


def test_impossible_and_endless_plans_are_refused():
    with pytest.raises(ValueError, match="must disagree"):
        rows_needed(0.3, 0.2)
    with pytest.raises(ValueError, match="more than 500 rows"):
        rows_needed(0, 0.2, limit=500)


def test_prints_the_published_figures(monkeypatch, capsys):
    monkeypatch.setattr(seven_rows, "findings", findings)
    seven_rows.main(EN)
    assert "6/7, 95% interval 0.487 to 0.974" in capsys.readouterr().out
