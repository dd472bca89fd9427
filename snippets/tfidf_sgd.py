"""The same record from scikit-learn: TF-IDF features and a linear model trained by SGD."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from snippets.record import DEFAULTS, Method, Run, Settings, Snapshot, always, record
from snippets.samples import Dataset, class_numbers, classes
from snippets.words import WHITE_SPACE, Preprocessing


def fit(
    data: Dataset,
    settings: Settings = DEFAULTS,
    preprocessing: Preprocessing = WHITE_SPACE,
    watch: Callable[[Iterator[Snapshot]], Iterator[Snapshot]] = iter,
    ngrams: int = 1,
) -> Run:
    """The record of training on runs of up to `ngrams` words."""
    # --8<-- [start:features]
    vectorizer = TfidfVectorizer(
        tokenizer=preprocessing.words, token_pattern=None, lowercase=False, ngram_range=(1, ngrams)
    )
    training = vectorizer.fit_transform(sample.text for sample in data.training)
    evaluation = vectorizer.transform(sample.text for sample in data.evaluation)
    labels = classes(data)
    targets = class_numbers(data.training, labels)
    dummy = DummyClassifier(strategy="most_frequent").fit(training, targets)
    baseline = always(labels[dummy.predict(evaluation)[0]], data)
    # --8<-- [end:features]

    # --8<-- [start:epochs]
    model = SGDClassifier(
        loss="log_loss",
        learning_rate="constant",
        eta0=settings.learning_rate,
        shuffle=settings.shuffle,
        random_state=settings.seed,
    )

    def epochs() -> Iterator[Snapshot]:
        for epoch in range(1, settings.epochs + 1):
            model.partial_fit(training, targets, classes=range(len(labels)))
            steps = epoch * len(targets)  # SGDClassifier updates after every row
            yield Snapshot(steps, model.predict_proba(training), model.predict_proba(evaluation))

    # --8<-- [end:epochs]

    # --8<-- [start:record]
    known = vectorizer.vocabulary_
    method = Method(
        preprocessing=str(preprocessing),
        representation=f"TF-IDF, ngram_range=(1, {ngrams})",
        model="scikit-learn SGDClassifier",
        features=len(known),
        settings=replace(settings, batch_size=1),
    )
    eval_words = [preprocessing.words(sample.text) for sample in data.evaluation]
    return record(data, method, baseline, watch(epochs()), eval_words, known)
    # --8<-- [end:record]
