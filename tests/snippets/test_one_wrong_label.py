from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from snippets.one_wrong_label import (
    QUERIES,
    ROWS,
    Point,
    Version,
    changed_label,
    findings,
    flip,
    main,
    neighbour,
    regions,
)


def test_the_table_of_queries():
    columns = ("query", "x", "truth", "neighbour", "tied_with", "distance", "before", "after")
    queries = findings()["queries"]
    assert [tuple(query[name] for name in columns) for query in queries] == [
        ("Q1", -2, 0, "R1", "R2", 1, 0, 0),
        ("Q2", -0.5, 0, "R2", "", 0.5, 0, 0),
        ("Q3", 0.5, 1, "R3", "", 0.5, 1, 0),
        ("Q4", 2, 1, "R3", "R4", 1, 1, 0),
        ("Q5", 2.5, 1, "R4", "", 0.5, 1, 1),
    ]
    assert not any(query["wrong_before"] for query in queries)
    assert [query["query"] for query in queries if query["wrong_after"]] == ["Q3", "Q4"]


def test_training_error_hides_the_wrong_label():
    assert findings()["training_errors"] == {"before": [], "after": []}


def test_the_tie_rule_changes_the_errors():
    assert findings()["wrong_by_flipped_row"] == {
        "R1": {"smaller": ["Q1"], "larger": []},
        "R2": {"smaller": ["Q2"], "larger": ["Q1", "Q2"]},
        "R3": {"smaller": ["Q3", "Q4"], "larger": ["Q3"]},
        "R4": {"smaller": ["Q5"], "larger": ["Q4", "Q5"]},
    }


def test_a_tie_goes_by_the_id_as_text_and_not_by_row_order():
    rows = [Point("R2", -1, 0), Point("R10", 1, 1)]
    assert neighbour(rows, 0).id == neighbour(rows[::-1], 0).id == "R10"


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn_away_from_ties(seed):
    random = np.random.default_rng(seed)
    xs, labels = random.uniform(-4, 4, 12), random.integers(2, size=12)
    rows = [Point(f"R{n}", xs[n], labels[n]) for n in range(12)]
    queries = random.uniform(-5, 5, 200)
    expected = KNeighborsClassifier(1).fit(xs[:, None], labels).predict(queries[:, None])
    assert [neighbour(rows, x).label for x in queries] == list(expected)


def test_regions_match_the_classifier_for_every_set_of_flips():
    ids = [row.id for row in ROWS]
    for flipped in (chosen for size in range(5) for chosen in combinations(ids, size)):
        rows = flip(ROWS, flipped)
        for x in np.arange(-3.9, 4, 0.2):
            drawn = [label for start, end, label in regions(rows) if start < x < end]
            assert drawn == [neighbour(rows, x).label]


NOISY = flip(ROWS, ["R3"])


@pytest.mark.parametrize(
    ("after", "cause"),
    [
        (Version(ROWS, QUERIES), "0 labels differ"),
        (Version(flip(ROWS, ["R1", "R3"]), QUERIES), "2 labels differ"),
        (Version([replace(NOISY[0], x=-4), *NOISY[1:]], QUERIES), "ID or feature"),
        (Version([replace(NOISY[0], id="R0"), *NOISY[1:]], QUERIES), "ID or feature"),
        (Version(NOISY[1:], QUERIES), "ID or feature"),
        (Version(NOISY, QUERIES[1:]), "queries differ"),
    ],
)
def test_anything_but_one_changed_label_is_refused(after, cause):
    with pytest.raises(ValueError, match=cause):
        changed_label(Version(ROWS, QUERIES), after)


def test_flipping_an_unknown_row_is_refused():
    with pytest.raises(ValueError, match="R9"):
        flip(ROWS, ["R9"])


def test_prints_the_published_figures(capsys):
    main()
    assert "R3: Q3, Q4 / Q3\n" in capsys.readouterr().out
