"""Python in the page. The forms hold the code; assets/theme/js/playground.js runs it."""

from asrun import show
from presentation.interface import markup
from presentation.phrases import phrases
from presentation.programs import Program, gather, program
from snippets.record import DEFAULTS


def editor(section: str, lang: str) -> None:
    """Show the section's code and data for the reader to edit and run."""
    _show("editor", program(section, lang), lang)


def own_data(lang: str) -> None:
    """Show a form that makes the run record of a CSV that the reader picks."""
    _show("own_data", gather("P7-4.5", ["runrecord.commands.in_browser"], []), lang)


def _show(template: str, code: Program, lang: str) -> None:
    said = {"say": phrases(lang, "playground"), "statuses": phrases(lang, "status")}
    # No data: an edit to the code is no new result until it changes what the page shows.
    show.widget(markup(template, program=code, defaults=DEFAULTS, **said), None)
