"""The tables of P7-3.1 and P7-3.2."""

from collections.abc import Mapping
from typing import Any

from asrun import show
from presentation.phrases import listed, phrases
from presentation.tables import show_table
from snippets.one_wrong_label import outcomes


def queries(flipped: str, lang: str) -> None:
    """Each query's neighbour and its prediction before and after one row is flipped."""
    common = phrases(lang, "common")

    def marked(query: Mapping[str, Any], when: str) -> str:
        wrong = query[f"wrong_{when}"]
        return common["marked_wrong"].format(value=query[when]) if wrong else str(query[when])

    rows = [
        {
            "query": query["query"],
            "x": f"{query['x']:g}",
            "truth": query["truth"],
            "neighbour": common["tie"].format(**query)
            if query["tied_with"]
            else query["neighbour"],
            "distance": f"{query['distance']:g}",
            "clean": marked(query, "before"),
            "row_flipped": marked(query, "after"),
        }
        for query in outcomes([flipped])
    ]
    show_table("queries", rows, lang, row=flipped)


def tie_rules(wrong: Mapping[tuple[str, str], list[str]], lang: str) -> None:
    """The wrong queries for each flipped row and tie rule."""
    rows = [
        {
            "flipped_row": row,
            "smaller_wins": listed(wrong[row, "smaller"], lang),
            "larger_wins": listed(wrong[row, "larger"], lang),
        }
        for row in dict.fromkeys(row for row, _ in wrong)
    ]
    show_table("tie_rules", rows, lang)


def error_by_rate(error: Mapping[str, Mapping[float, Any]], lang: str) -> None:
    """Each model's mean error and its standard deviation over the seeds."""
    models = phrases(lang, "noise_models")
    rows = [
        [f"{rate:.0%}"]
        + [
            f"{error[name][rate].mean():.3f} ± {error[name][rate].std(ddof=1):.3f}"
            for name in error
        ]
        for rate in error["k=1"]
    ]
    header = [phrases(lang, "columns")["flip_rate"], *(models[name] for name in error)]
    show.table(rows, header, caption=phrases(lang, "captions")["error_by_rate"])


def theory(measured: Mapping[float, Any], expected: Mapping[float, float], lang: str) -> None:
    """The formula for one neighbour beside the measurement."""
    rows = [
        {
            "flip_rate": f"{rate:.0%}",
            "formula": f"{expected[rate]:.3f}",
            "measured": f"{by_seed.mean():.3f}",
            "difference": f"{by_seed.mean() - expected[rate]:+.3f}",
        }
        for rate, by_seed in measured.items()
    ]
    show_table("theory", rows, lang)


def suspects(audits: Mapping[float, Mapping[str, float]], lang: str) -> None:
    """Precision and recall of the search for wrong labels, by flip rate."""
    rows = [
        {
            "flip_rate": f"{rate:.0%}",
            "flipped": f"{audit['flipped']:.0f}",
            "flagged": f"{audit['flagged']:.1f}",
            "found": f"{audit['found']:.1f}",
            "precision": f"{audit['precision']:.3f}",
            "recall": f"{audit['recall']:.3f}",
        }
        for rate, audit in audits.items()
    ]
    show_table("suspects", rows, lang)
