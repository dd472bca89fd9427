"""One class for each kind of output, which knows its HTML, its plain text and its record."""

import base64
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

from asrun.display import html

# Starts every ID in a figure's SVG, until the page gives each figure a prefix of its own.
FIGURE_ID_PREFIX = "asrun-figure-"
# A chart is scaled to the page's width, so less space between its boxes means larger letters.
_TIGHT = "---\nconfig: {flowchart: {rankSpacing: 24, nodeSpacing: 24, padding: 8}}\n---\n"


class Canvas(NamedTuple):
    """What an output needs to know of the page that it is drawn on."""

    number: int  # No other output of the page has it.
    files_folder: str  # Where the page's files go, from its own address.
    draw_mermaid: Callable[[str], str]
    typeset: Callable[[str], str]


@dataclass(frozen=True)
class Output:
    kinds: ClassVar[dict[str, type["Output"]]] = {}
    kind: str = field(init=False, repr=False)

    def __init_subclass__(cls) -> None:
        cls.kinds[cls.__name__.lower()] = cls

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", type(self).__name__.lower())

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Output":
        return cls.kinds[fields["kind"]](**{k: v for k, v in fields.items() if k != "kind"})

    def html(self, canvas: Canvas) -> str:
        raise NotImplementedError

    def plain(self) -> str:
        """What it prints outside a page."""
        return "\n".join(self.record())

    def record(self) -> list[str]:
        """Lines that change whenever what readers get does, and read well in a diff."""
        raise NotImplementedError

    def files(self) -> dict[str, bytes]:
        """What has to be published beside the page."""
        return {}


@dataclass(frozen=True)
class Text(Output):
    """What a fence printed, which is Markdown, or a live value."""

    text: str

    def html(self, canvas: Canvas) -> str:
        return html.text(self.text)

    def plain(self) -> str:
        return self.text

    def record(self) -> list[str]:
        from asrun.display.file_record import numbered_ids, undated

        steady = numbered_ids(
            undated(without_addresses(self.text)).encode(errors="backslashreplace")
        ).decode()
        return steady.removesuffix("\n").split("\n")


@dataclass(frozen=True)
class Printed(Text):
    """What a cell printed, or the `repr` of its value."""

    def html(self, canvas: Canvas) -> str:
        text = html.text(self.text.strip("\n"))
        return f'<pre class="asrun-printed" dir="ltr" tabindex="0"><samp>{text}</samp></pre>'


@dataclass(frozen=True)
class Echo(Text):
    """A prompt or value that readers do not get, but that a typed session is compared with."""

    def record(self) -> list[str]:
        return []


@dataclass(frozen=True)
class Table(Output):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""

    def html(self, canvas: Canvas) -> str:
        header, *rows = [list(map(html.lines, row)) for row in (self.header, *self.rows)]
        return html.table(header, rows, html.lines(self.caption))

    def plain(self) -> str:
        return "\n".join("\t".join(row) for row in (self.header, *self.rows))

    def record(self) -> list[str]:
        rows = [[cell.replace("|", "\\|") for cell in row] for row in (self.header, *self.rows)]
        return _given(self.caption) + [" | ".join(row) for row in rows]


@dataclass(frozen=True)
class Figure(Output):
    svg: str
    alt: str
    caption: str = ""
    on_paper: bool = False  # It keeps its own background in any theme.
    # Made only for `asrun check` and `asrun accept`: every artist, and what format 1 saw of them.
    artists: Sequence[str] = field(default=(), compare=False)
    plotted: Sequence[str] = field(default=(), compare=False)

    def html(self, canvas: Canvas) -> str:
        label = f'role="img" aria-label="{html.text(self.alt)}" data-search-exclude="true"'
        svg = self.svg.replace(FIGURE_ID_PREFIX, f"figure{canvas.number}-")
        svg = svg.replace("<svg", f"<svg {label}" + ' class="asrun-paper"' * self.on_paper, 1)
        caption = self.caption and f"<figcaption>{html.lines(self.caption)}</figcaption>"
        return f'<figure class="asrun-figure">{svg}{caption}</figure>'

    def plain(self) -> str:
        return self.alt

    def record(self) -> list[str]:
        return [*_given(self.caption, self.alt), *self.artists]


@dataclass(frozen=True)
class Flowchart(Output):
    mermaid: str
    alt: str = ""

    def html(self, canvas: Canvas) -> str:
        label = self.alt and f' role="img" aria-label="{html.text(self.alt)}"'
        # mermaid2's fences escape nothing, and the theme reads a diagram as text.
        chart = canvas.draw_mermaid(_TIGHT + self.mermaid).replace("<br>", "&lt;br&gt;")
        attributes = f'data-direction="{self.mermaid.split()[1]}" data-search-exclude="true"'
        return f'<figure class="asrun-flowchart" {attributes}><div{label}>{chart}</div></figure>'

    def plain(self) -> str:
        return self.mermaid

    def record(self) -> list[str]:
        return _given(self.alt) + self.mermaid.split("\n")


@dataclass(frozen=True)
class Download(Output):
    name: str
    base64: str
    label: str

    def html(self, canvas: Canvas) -> str:
        link = f'href="{quote(canvas.files_folder)}/{quote(self.name)}" download'
        return f'<p class="asrun-download"><a {link}>{html.text(self.label)}</a></p>'

    def plain(self) -> str:
        return self.name

    def record(self) -> list[str]:
        from asrun.display import file_record

        label = [f"label = {self.label}"] * (self.label != self.name)
        return [self.name, *label, *file_record.record(self.files()[self.name])]

    def files(self) -> dict[str, bytes]:
        return {self.name: base64.b64decode(self.base64)}


@dataclass(frozen=True)
class Widget(Output):
    markup: str
    data: Any = None

    def html(self, canvas: Canvas) -> str:
        data = json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))
        script = '<script type="application/json">{}</script>'.format(data.replace("<", "\\u003c"))
        return f'<div class="asrun-widget">{self.markup}{script}</div>'

    def plain(self) -> str:
        return str(self.data)

    def record(self) -> list[str]:
        from asrun.display.file_record import of_data, steady_text

        markup = steady_text(self.markup.encode(errors="backslashreplace")).decode()
        return of_data(markup, "markup") + ([] if self.data is None else of_data(self.data, "data"))


@dataclass(frozen=True)
class File(Output):
    """A file that code wrote and that the page's readers get. Only its record is of use."""

    name: str
    content: Sequence[str]

    def record(self) -> list[str]:
        return [self.name, *self.content]


def without_addresses(text: str) -> str:
    """Where an object lay in memory differs from run to run, and tells a reader nothing."""
    return re.sub(r" at 0x[0-9a-fA-F]{6,}(?=[>,)])", "", text)


def as_typed(outputs: Sequence[Output]) -> str:
    """A step's outputs as an author would type them. Pictures are left out."""
    texts = [output.plain() for output in outputs if not hasattr(output, "alt")]
    return "".join(text if text.endswith("\n") else text + "\n" for text in texts)


def _given(*texts: str) -> list[str]:
    return list(filter(None, texts))
