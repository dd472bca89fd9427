import json

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline

from snippets.compare import compare
from snippets.library_record import findings, library_runs, main
from snippets.routing import train
from snippets.samples import load

EN, ZH = "assets/data/support-routing.en.csv", "assets/data/support-routing.zh.csv"
both_files = pytest.mark.parametrize("path", [EN, ZH])


@pytest.mark.parametrize(("path", "case"), [(EN, "eval-05"), (ZH, "평가-05")])
def test_bigrams_add_features_and_keep_the_error(path, case):
    found = json.loads(json.dumps(findings(path)))
    for name, features in (("unigrams", 33), ("bigrams", 68)):
        assert found[name]["method"]["features"] == features
        assert found[name]["history"][-1]["errors"] == [case]
        assert found[name]["baseline"]["correct"] == 5


@both_files
def test_the_record_is_numpys_type_on_the_same_split(path):
    ours, runs = train(path), library_runs(load(path))
    assert type(runs["unigrams"]) is type(ours)
    assert not {"data", "split"} & set(compare(ours, runs["unigrams"]).changed)
    assert runs["unigrams"].last.loss != pytest.approx(ours.last.loss, abs=0.01)
    assert list(compare(*runs.values()).changed) == ["representation"]


@both_files
@pytest.mark.parametrize(("name", "longest"), [("unigrams", 1), ("bigrams", 2)])
def test_epoch_by_epoch_ends_where_one_plain_fit_does(path, name, longest):
    data = load(path)
    pipeline = make_pipeline(
        TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, longest)),
        SGDClassifier(
            "log_loss", learning_rate="constant", eta0=0.15, shuffle=False, max_iter=12, tol=None
        ),
    ).fit([s.text for s in data.training], [s.label for s in data.training])
    probabilities = pipeline.predict_proba([s.text for s in data.evaluation])
    expected = log_loss([s.label for s in data.evaluation], probabilities)
    assert library_runs(data)[name].last.loss == pytest.approx(expected)


def test_the_default_pattern_drops_one_character_words():
    assert findings(ZH)["default_pattern"] == {"features": 28, "dropped": sorted("并请说又了")}
    assert findings(EN)["default_pattern"] == {"features": 33, "dropped": []}


def test_prints_the_published_figures(capsys):
    main(ZH)
    printed = capsys.readouterr().out
    assert "bigrams: 68 features" in printed
    assert "finds 28 words, white space 33" in printed
