"""Tables, figures, flowcharts and files for a page. Whatever they are given stays text.

Outside a page, each prints a plain version.
"""

import base64
import json
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from asrun.display import frames
from asrun.display.outputs import Download, Flowchart, Output, Table, Widget

if TYPE_CHECKING:
    import matplotlib.figure

__all__ = ["download", "figure", "flowchart", "table", "widget"]


def _print_plainly(output: Output) -> None:
    print(output.plain())


sink: Callable[[Output], None] = _print_plainly


def table(
    rows: Iterable[Iterable[object]], header: Sequence[object] | None = None, caption: str = ""
) -> None:
    """Shows rows of cells under a header, dicts under their keys, or a pandas or polars table."""
    if frames.is_frame(rows):
        header, rows = frames.read(rows, header)
    records = list(rows)
    if any(isinstance(row, str) for row in records):
        raise TypeError("each row of a table must be a list of cells, not a string")
    if header is None:
        if not records or not isinstance(records[0], Mapping):
            raise TypeError("show.table needs a header, or at least one row that is a dict")
        header = list(records[0])
    cells = [
        [str(row[name]) for name in header] if isinstance(row, Mapping) else list(map(str, row))
        for row in records
    ]
    for number, row in enumerate(cells, 1):
        if len(row) != len(header):
            raise ValueError(f"row {number} has {len(row)} cells; the header has {len(header)}")
    sink(Table(list(map(str, header)), cells, str(caption)))


def figure(fig: "matplotlib.figure.Figure", alt: str, caption: str = "") -> None:
    """Shows a matplotlib figure as SVG. `alt` says what it shows, for those who cannot see it."""
    from asrun import figures

    sink(figures.output(fig, str(alt), str(caption)))
    figures.close(fig)


def flowchart(
    nodes: Mapping[Any, object],
    edges: Iterable[Sequence[Hashable]],
    direction: str = "TD",
    alt: str = "",
) -> None:
    """Shows labelled nodes joined by edges, each `(from, to)` or `(from, to, label)`."""
    if direction not in ("TD", "TB", "BT", "LR", "RL"):
        raise ValueError(f"direction must be TD, BT, LR or RL, not {direction!r}")
    ids = {key: f"n{number}" for number, key in enumerate(nodes)}
    lines = [f"flowchart {direction}"]
    lines += [f"  {ids[key]}[{_mermaid_text(label)}]" for key, label in nodes.items()]
    for start, end, *label in edges:
        if unknown := [key for key in (start, end) if key not in ids]:
            raise ValueError(f"an edge names {unknown[0]!r}, which is not a node")
        arrow = f"-->|{_mermaid_text(label[0])}|" if label else "-->"
        lines.append(f"  {ids[start]} {arrow} {ids[end]}")
    sink(Flowchart("\n".join(lines), str(alt)))


def download(name: str, content: str | bytes, label: str = "") -> None:
    """Publishes a file beside the page, and shows a link to it."""
    if not re.fullmatch(r"\w[\w .+-]*", name):
        raise ValueError(f"{name!r} is not a plain file name")
    data = content.encode() if isinstance(content, str) else content
    sink(Download(name, base64.b64encode(data).decode(), str(label or name)))


def widget(markup: str, data: object = None) -> None:
    """Shows your own HTML, unescaped, with `data` after it as JSON for a script to read."""
    plain = json.loads(json.dumps(data, allow_nan=False, default=_from_numpy))
    sink(Widget(str(markup), plain))


def _from_numpy(value: Any) -> object:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a widget's data cannot hold a {type(value).__name__}")
    return value.tolist()


def _mermaid_text(label: object) -> str:
    """A quoted label in which whatever means something to Mermaid, Markdown or HTML is a code."""

    def coded(line: str) -> str:
        return re.sub(r"[!-'*+:-<>@\[-`{-~\x00-\x1f]|^\s*-|(?<=\d)[.)](?= )", _codes, line)

    return '"' + ("<br>".join(map(coded, str(label).splitlines())) or " ") + '"'


def _codes(match: re.Match[str]) -> str:
    return "".join(f"#{ord(character)};" for character in match[0])
