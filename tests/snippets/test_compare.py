from dataclasses import replace

import pytest

from snippets import softmax, tfidf_sgd
from snippets.compare import Transition, changed_components, compare, transition
from snippets.record import Settings
from snippets.routing import DATA, train
from snippets.samples import load
from snippets.words import Preprocessing


def test_transition():
    assert transition(["a", "b"], ["c", "b"]) == Transition(["c"], ["a"], ["b"])


@pytest.mark.parametrize(
    ("change", "components", "kind"),
    [
        ({}, [], "repeat"),
        ({"settings": Settings(epochs=4)}, ["epochs"], "controlled"),
        ({"settings": Settings(threshold=0.6)}, ["threshold"], "controlled"),
        ({"preprocessing": Preprocessing(read_as={"a": "b"})}, ["preprocessing"], "controlled"),
        ({"settings": Settings(4, 0.1)}, ["epochs", "learning_rate"], "exploratory"),
    ],
)
def test_finds_the_changed_components(change, components, kind):
    before, after = train(), train(**change)
    comparison = compare(before, after)
    assert (list(comparison.changed), comparison.kind) == (components, kind)
    assert (before.id == after.id) == (kind == "repeat")


def test_an_edited_training_text_changes_the_data_alone():
    data = load(DATA)
    edited = replace(data, training=[data.training[0]._replace(text="x"), *data.training[1:]])
    assert list(compare(train(), softmax.fit(edited)).changed) == ["data"]


def test_other_evaluation_rows_change_the_split_and_are_not_joined():
    data = load(DATA)
    swapped = softmax.fit(replace(data, training=data.evaluation, evaluation=data.training))
    assert list(changed_components(train(), swapped)) == ["split"]
    with pytest.raises(ValueError, match="different rows"):
        compare(train(), swapped)


def test_bigrams_change_the_representation_alone():
    settings = Settings(learning_rate=0.15, shuffle=False)
    unigrams, bigrams = (tfidf_sgd.fit(load(DATA), settings, ngrams=n) for n in (1, 2))
    comparison = compare(unigrams, bigrams)
    assert (unigrams.method.features, bigrams.method.features) == (33, 68)
    assert list(comparison.changed) == ["representation"]
    assert comparison.errors == Transition([], [], ["eval-05"])
    assert unigrams.baseline == train().baseline
