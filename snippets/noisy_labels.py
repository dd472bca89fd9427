"""P7-3.2: wrong training labels in real data, at several rates and over several seeds.

The data are the Breast Cancer Wisconsin (Diagnostic) set of W. H. Wolberg, W. N. Street and
O. L. Mangasarian (UCI Machine Learning Repository), as scikit-learn ships it.
"""

# --8<-- [start:data]
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

RATES = (0.0, 0.1, 0.2, 0.3, 0.4)
SEEDS = range(20)


@dataclass(frozen=True)
class Split:
    seed: int
    x_train: NDArray[np.float64]
    y_train: NDArray[np.int64]
    x_eval: NDArray[np.float64]
    y_eval: NDArray[np.int64]

    def noisy_labels(self, rate: float) -> NDArray[np.int64]:
        """The training labels with that share flipped. A higher rate adds to the same flips."""
        rank = np.random.default_rng(self.seed).permutation(len(self.y_train))
        return np.where(rank < round(rate * len(rank)), 1 - self.y_train, self.y_train)


def make_splits() -> list[Split]:
    """One stratified split a seed, with features scaled by its training rows alone."""
    x, y = load_breast_cancer(return_X_y=True)
    splits = []
    for seed in SEEDS:
        x_train, x_eval, y_train, y_eval = train_test_split(
            x, y, train_size=400, stratify=y, random_state=seed
        )
        scale = StandardScaler().fit(x_train).transform
        splits.append(Split(seed, scale(x_train), y_train, scale(x_eval), y_eval))
    return splits
    # --8<-- [end:data]


# --8<-- [start:measure]
def make_models() -> dict[str, Any]:
    """The classifiers to compare, by name."""
    voters = {f"k={k}": KNeighborsClassifier(n_neighbors=k) for k in (1, 5, 15)}
    return {**voters, "linear": LogisticRegression(solver="liblinear")}


def error_rates(model: Any, splits: list[Split], rate: float) -> NDArray[np.float64]:
    """Each split's error on its untouched evaluation labels, after training on noisy ones."""
    errors = []
    for split in splits:
        model.fit(split.x_train, split.noisy_labels(rate))
        errors.append(np.mean(model.predict(split.x_eval) != split.y_eval))
    return np.array(errors)


def measure(splits: list[Split]) -> dict[str, dict[float, NDArray[np.float64]]]:
    """The errors of all splits, by model and flip rate."""
    return {
        name: {rate: error_rates(model, splits, rate) for rate in RATES}
        for name, model in make_models().items()
    }
    # --8<-- [end:measure]


# --8<-- [start:theory]
def expected_error(clean_error: float, rate: float) -> float:
    """The error of one nearest neighbour, with two classes, when labels flip at that rate."""
    return clean_error * (1 - rate) + rate * (1 - clean_error)
    # --8<-- [end:theory]


# --8<-- [start:suspects]
def suspects(split: Split, labels: NDArray[np.int64], k: int = 15) -> NDArray[np.bool_]:
    """For each training row, whether its k nearest other rows outvote its label."""
    model = KNeighborsClassifier(n_neighbors=k).fit(split.x_train, labels)
    # Given None, scikit-learn predicts each training row and leaves that row out of its vote.
    return np.asarray(model.predict(None) != labels)


def audit(splits: list[Split], rate: float, k: int = 15) -> dict[str, float]:
    """How well the suspects match the known flips. Counts are means over the splits."""
    noisy = [(split, split.noisy_labels(rate)) for split in splits]
    flipped = np.concatenate([labels != split.y_train for split, labels in noisy])
    flagged = np.concatenate([suspects(split, labels, k) for split, labels in noisy])
    return {
        "flipped": float(flipped.sum() / len(splits)),
        "flagged": float(flagged.sum() / len(splits)),
        "found": float((flipped & flagged).sum() / len(splits)),
        "precision": float(precision_score(flipped, flagged)),
        "recall": float(recall_score(flipped, flagged)),
    }
    # --8<-- [end:suspects]


def findings() -> dict[str, Any]:
    """The section's published figures."""
    splits = make_splits()
    errors = measure(splits)
    clean_error = float(errors["k=1"][0].mean())
    return {
        "errors": [
            {
                "model": name,
                "rate": rate,
                "mean": float(by_seed.mean()),
                "sd": float(by_seed.std(ddof=1)),
            }
            for name, by_rate in errors.items()
            for rate, by_seed in by_rate.items()
        ],
        "theory": [{"rate": rate, "error": expected_error(clean_error, rate)} for rate in RATES],
        "suspects": [{"rate": rate, **audit(splits, rate)} for rate in RATES[1:]],
    }


def main() -> None:
    found = findings()
    print("model   flip rate  mean error     sd")
    for row in found["errors"]:
        print("{model:7} {rate:9.0%} {mean:11.3f} {sd:6.3f}".format(**row))
    for row in found["theory"]:
        print("theory  {rate:9.0%} {error:11.3f}".format(**row))
    print("\nflip rate  flipped  flagged  precision  recall")
    line = "{rate:9.0%} {flipped:8.0f} {flagged:8.1f} {precision:10.3f} {recall:7.3f}"
    for row in found["suspects"]:
        print(line.format(**row))


if __name__ == "__main__":
    main()
