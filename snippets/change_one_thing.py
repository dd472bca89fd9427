"""P7-4.2: change one thing about the P7-4.1 run, and see which errors move."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from snippets.compare import compare
from snippets.record import Review, Run, Settings
from snippets.routing import DATA, first_error_epoch
from snippets.samples import Dataset, Sample, load
from snippets.softmax import fit
from snippets.words import Preprocessing


class Wording(NamedTuple):
    """The words that these experiments need, in the language of the data."""

    variant: str  # never seen in training
    known: str  # seen in training, with the same meaning
    mixed: str  # a new inquiry about both cancelling and delivery


WORDINGS = [
    Wording("cancelled", "cancel", "please cancel parcel before dispatch tomorrow"),
    Wording("撤销", "取消", "麻烦 明天 发货 前 取消 包裹"),
]


def wording(data: Dataset) -> Wording:
    """The wording whose known word is in the training rows."""
    for candidate in WORDINGS:
        if any(candidate.known in sample.text.split() for sample in data.training):
            return candidate
    wanted = " or ".join(repr(candidate.known) for candidate in WORDINGS)
    raise ValueError(f"{data.name}: no training row has the word {wanted}")


# --8<-- [start:experiments]
def experiments(data: Dataset) -> dict[str, Run]:
    """Four runs, each one change away from `fit(data)`."""
    words = wording(data)
    return {
        "shorter": fit(data, Settings(epochs=4)),
        "slower": fit(data, Settings(learning_rate=0.10)),
        "faster": fit(data, Settings(learning_rate=0.60)),
        "merged": fit(data, preprocessing=Preprocessing(read_as={words.variant: words.known})),
    }
    # --8<-- [end:experiments]


# --8<-- [start:probe]
def probe(data: Dataset, text: str, label: str) -> Review:
    """How the reference model treats one new inquiry, kept apart from the evaluation rows."""
    return fit(replace(data, evaluation=[Sample("new-01", text, label)])).rows[0]
    # --8<-- [end:probe]


# --8<-- [start:held_out]
def held_out_errors(data: Dataset, settings: Settings) -> list[str]:
    """The training rows that come out wrong when each in turn is left out and predicted."""
    errors = []
    for sample in data.training:
        others = [other for other in data.training if other != sample]
        errors += fit(Dataset(data.name, others, [sample]), settings).last.errors
    return errors
    # --8<-- [end:held_out]


def findings(path: str | Path = DATA) -> dict[str, Any]:
    """The section's published figures."""
    data = load(path)
    reference = fit(data)

    def summary(name: str, run: Run) -> dict[str, Any]:
        comparison = compare(reference, run)
        return {
            "name": name,
            "changed": list(comparison.changed),
            "kind": comparison.kind,
            "train_loss": run.last.train_loss,
            "eval_loss": run.last.eval_loss,
            "errors": run.last.errors,
            "first_error_epoch": first_error_epoch(run),
            **asdict(comparison.errors),
        }

    runs = {"reference": reference, **experiments(data)}
    return {
        "experiments": [summary(name, run) for name, run in runs.items()],
        "new_inquiry": asdict(probe(data, wording(data).mixed, "0")),
    }


def main(path: str | Path = DATA) -> None:
    found = findings(path)
    print("run        changed        train loss  eval loss  recovered  newly wrong  still wrong")
    for run in found["experiments"]:
        changed, recovered, newly, still = (
            " ".join(run[key]) or "-"
            for key in ("changed", "recovered", "newly_wrong", "still_wrong")
        )
        losses = f"{run['train_loss']:10.3f} {run['eval_loss']:10.3f}"
        print(f"{run['name']:10} {changed:14} {losses}  {recovered:10} {newly:12} {still}")
    line = "\n{text}: class {predicted} at {confidence:.3f}, {known_words} of {words} words known"
    print(line.format(**found["new_inquiry"]))


if __name__ == "__main__":
    main(*sys.argv[1:2])
