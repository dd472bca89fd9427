"""The book's tables. Each function here shows one table on the page that calls it."""

from collections.abc import Mapping, Sequence

from asrun import show
from presentation.phrases import phrases


def show_table(
    name: str, rows: Sequence[Mapping[str, object]], lang: str, **fields: object
) -> None:
    """Show rows under the caption `name`. Their keys name columns; `fields` fill both labels."""
    columns = phrases(lang, "columns")
    show.table(
        [list(row.values()) for row in rows],
        [columns[key].format(**fields) for key in rows[0]],
        caption=phrases(lang, "captions")[name].format(**fields),
    )
