"""The run record as a filled-in form."""

from collections.abc import Mapping
from dataclasses import asdict

from asrun import show
from presentation.phrases import change, listed, phrases, recorded, score, team
from presentation.tables import show_table
from snippets.compare import transition
from snippets.record import Run


def computed_fields(run: Run, lang: str) -> dict[str, str]:
    """The fields that the run fills in itself."""
    form, names = phrases(lang, "record"), phrases(lang, "components")
    first, last, method, rows = run.first, run.last, run.method, len(run.rows)
    errors = transition(first.errors, last.errors)
    settings = (
        form["setting"].format(name=names[name], value=recorded(value, lang))
        for name, value in asdict(method.settings).items()
        if name != "epochs" and value is not None
    )
    return {
        "id": run.id,
        "versions": form["versions"].format(
            file=run.source, data=run.data_version, split=run.split_version
        ),
        "preprocessing": recorded(method.preprocessing, lang),
        "representation": form["representation"].format(
            representation=recorded(method.representation, lang), features=method.features
        ),
        "baseline": form["baseline"].format(
            team=team(run.baseline.label, lang), score=score(run.baseline.correct, rows, lang)
        ),
        "model": form["model"].format(
            model=recorded(method.model, lang), settings=listed(settings, lang)
        ),
        "steps": form["steps"].format(epochs=last.epoch, steps=last.steps),
        "train_loss": change(f"{first.train_loss:.3f}", f"{last.train_loss:.3f}", lang),
        "eval_loss": change(f"{first.eval_loss:.3f}", f"{last.eval_loss:.3f}", lang),
        "metric": change(score(first.correct, rows, lang), score(last.correct, rows, lang), lang),
        "errors_before": listed(first.errors, lang),
        "errors_after": listed(last.errors, lang),
        "newly_wrong": listed(errors.newly_wrong, lang),
        "recovered": listed(errors.recovered, lang),
    }


def filled_in(run: Run, lang: str) -> None:
    """The record of P7-4.1, with the two fields that its author writes."""
    written = {name: phrases(lang, "record")[name] for name in ("interpretation", "next_change")}
    names = phrases(lang, "record_fields")
    fields = computed_fields(run, lang) | written
    show_table("record", [{"field": names[k], "value": v} for k, v in fields.items()], lang)


def side_by_side(runs: Mapping[str, Run], lang: str) -> None:
    """The computed fields of several runs, with a column for each."""
    columns = [computed_fields(run, lang) for run in runs.values()]
    names = phrases(lang, "record_fields")
    show.table(
        [[names[field], *(column[field] for column in columns)] for field in columns[0]],
        [phrases(lang, "columns")["field"], *(phrases(lang, "runs")[name] for name in runs)],
        caption=phrases(lang, "captions")["records"],
    )
