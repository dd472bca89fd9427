"""P7-4.4: how much a score on seven rows can say."""

import sys
from bisect import bisect_left
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binom
from sklearn.model_selection import train_test_split

from snippets.compare import transition
from snippets.routing import DATA
from snippets.samples import Dataset, load
from snippets.softmax import fit
from snippets.uncertainty import paired_p_value, wilson_interval


# --8<-- [start:splits]
def other_splits(data: Dataset, count: int = 200) -> list[Dataset]:
    """The same rows dealt at random into parts of the same sizes, once for each seed."""
    rows, size = data.training + data.evaluation, len(data.evaluation)
    return [
        Dataset(data.name, *train_test_split(rows, test_size=size, random_state=seed))
        for seed in range(count)
    ]
    # --8<-- [end:splits]


# --8<-- [start:power]
def power(rows: int, difference: float, disagreement: float) -> float:
    """The chance that the paired test, on this many rows, gives p <= 0.05.

    The better model's accuracy is higher by `difference`, and on a share `disagreement` of
    all rows exactly one of the two is right.
    """
    if not 0 <= difference <= disagreement <= 1 or disagreement == 0:
        raise ValueError("the models must disagree on at least as many rows as separate them")
    disputed = np.arange(rows + 1)
    few = binom.ppf(0.025, disputed, 0.5) - 1  # so few wins, for either side, are significant
    win = (1 + difference / disagreement) / 2
    significant = binom.cdf(few, disputed, win) + binom.cdf(few, disputed, 1 - win)
    return float(binom.pmf(disputed, rows, disagreement) @ significant)


def rows_needed(difference: float, disagreement: float, limit: int = 20_000) -> int:
    """The number of rows at which that chance reaches 80%."""
    enough = 1
    while power(enough, difference, disagreement) < 0.8:
        if enough == limit:
            raise ValueError(f"a difference of {difference} needs more than {limit} rows")
        enough = min(2 * enough, limit)
    return bisect_left(range(enough), 0.8, key=lambda n: power(n, difference, disagreement))
    # --8<-- [end:power]


PLANS = [(gap, share) for gap in (0.20, 0.10, 0.05) for share in (0.2, 0.4)]


def findings(path: str | Path = DATA) -> dict[str, Any]:
    """The section's published figures."""
    data = load(path)
    run = fit(data)
    change = transition(run.baseline.errors, run.last.errors)
    reruns = [fit(split) for split in other_splits(data)]
    return {
        "correct": run.last.correct,
        "rows": len(run.rows),
        "interval": list(wilson_interval(run.last.correct, len(run.rows))),
        "baseline_accuracy": run.baseline.accuracy,
        "against_baseline": asdict(change),
        "p_value": paired_p_value(change),
        "splits": [
            {"seed": seed, "model": rerun.last.correct, "baseline": rerun.baseline.correct}
            for seed, rerun in enumerate(reruns)
        ],
        "rows_needed": [
            {"difference": gap, "disagreement": share, "rows": rows_needed(gap, share)}
            for gap, share in PLANS
        ],
    }


def main(path: str | Path = DATA) -> None:
    found = findings(path)
    print("{correct}/{rows}, 95% interval {interval[0]:.3f} to {interval[1]:.3f}".format(**found))
    print("baseline {baseline_accuracy:.3f}, paired test p = {p_value:.3g}".format(**found))
    print("\nrows right  splits (model)  splits (baseline)")
    model, baseline = (Counter(s[who] for s in found["splits"]) for who in ("model", "baseline"))
    for correct in range(found["rows"] + 1):
        print(f"{correct:10} {model[correct]:15} {baseline[correct]:18}")
    print("\ndifference  disagreement  rows needed")
    for plan in found["rows_needed"]:
        print("{difference:10.0%} {disagreement:13.0%} {rows:12}".format(**plan))


if __name__ == "__main__":
    main(*sys.argv[1:2])
