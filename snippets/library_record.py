"""P7-4.3: the same run record from scikit-learn, with single words and with word pairs."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer

from snippets import tfidf_sgd
from snippets.record import Run, Settings
from snippets.routing import DATA
from snippets.samples import Dataset, load

SETTINGS = Settings(learning_rate=0.15, shuffle=False)


def library_runs(data: Dataset) -> dict[str, Run]:
    """One record with single words as features, and one with pairs of words as well."""
    return {
        "unigrams": tfidf_sgd.fit(data, SETTINGS),
        "bigrams": tfidf_sgd.fit(data, SETTINGS, ngrams=2),
    }


# --8<-- [start:dropped]
def vocabularies(texts: list[str]) -> tuple[set[str], set[str]]:
    """The words found by splitting on white space, and by scikit-learn's default pattern."""
    by_space = {word for text in texts for word in text.split()}
    return by_space, set(TfidfVectorizer(lowercase=False).fit(texts).vocabulary_)
    # --8<-- [end:dropped]


def findings(path: str | Path = DATA) -> dict[str, Any]:
    """Both records, and what the default token pattern would do to this file."""
    data = load(path)
    by_space, by_default = vocabularies([sample.text for sample in data.training])
    return {
        **{name: asdict(run) for name, run in library_runs(data).items()},
        "default_pattern": {"features": len(by_default), "dropped": sorted(by_space - by_default)},
    }


def main(path: str | Path = DATA) -> None:
    data = load(path)
    for name, run in library_runs(data).items():
        last, errors = run.last, " ".join(run.last.errors) or "-"
        print(f"{name}: {run.method.features} features")
        print(f"  training loss {last.train_loss:.3f}, evaluation loss {last.eval_loss:.3f}")
        print(f"  accuracy {last.accuracy:.3f} ({last.correct}/{len(run.rows)}), wrong: {errors}")
    by_space, by_default = vocabularies([sample.text for sample in data.training])
    print(f"the default token pattern finds {len(by_default)} words, white space {len(by_space)}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
