"""The yardstick for run_record: the same 12-epoch log, as one would write it with scikit-learn."""

import csv
import json
import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss


def main(path: str) -> None:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    training = [row for row in rows if row["split"] == "train"]
    evaluation = [row for row in rows if row["split"] == "test"]
    vectorizer = TfidfVectorizer()
    train_x = vectorizer.fit_transform(row["text"] for row in training)
    eval_x = vectorizer.transform(row["text"] for row in evaluation)
    # Numbered labels, and one predict_proba for each side and epoch, spare it needless work.
    classes, y = np.unique([row["label"] for row in training + evaluation], return_inverse=True)
    train_y, eval_y, labels = y[: len(training)], y[len(training) :], np.arange(len(classes))

    model = SGDClassifier(loss="log_loss", learning_rate="constant", eta0=0.35, random_state=0)
    history = []
    for epoch in range(1, 13):
        model.partial_fit(train_x, train_y, classes=labels)
        train_p, eval_p = model.predict_proba(train_x), model.predict_proba(eval_x)
        wrong = eval_p.argmax(axis=1) != eval_y
        history.append(
            {
                "epoch": epoch,
                "train_loss": log_loss(train_y, train_p, labels=labels),
                "eval_loss": log_loss(eval_y, eval_p, labels=labels),
                "train_accuracy": np.mean(train_p.argmax(axis=1) == train_y),
                "eval_accuracy": 1 - wrong.mean(),
                "errors": [evaluation[row]["sample_id"] for row in np.flatnonzero(wrong)],
            }
        )
    print(json.dumps({"history": history}))


if __name__ == "__main__":
    main(sys.argv[1])
