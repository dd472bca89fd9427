"""How much a count of right answers can say."""

from scipy.stats import binomtest

from snippets.compare import Transition


# --8<-- [start:interval]
def wilson_interval(correct: int, rows: int) -> tuple[float, float]:
    """The 95% Wilson interval of an accuracy."""
    low, high = binomtest(correct, rows).proportion_ci(method="wilson")
    return float(low), float(high)
    # --8<-- [end:interval]


# --8<-- [start:paired]
def paired_p_value(errors: Transition) -> float:
    """The exact two-sided test (McNemar's) on the rows that only one of two runs got right."""
    disagreements = len(errors.recovered) + len(errors.newly_wrong)
    return float(binomtest(len(errors.recovered), disagreements).pvalue) if disagreements else 1.0
    # --8<-- [end:paired]
