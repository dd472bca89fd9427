"""What objects offer to Jupyter: HTML, images, formulas and plotly's figures."""

import base64
import json
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from asrun.display import html
from asrun.display.outputs import Canvas, Output, Printed, Text, without_addresses

_PLOTLY = "application/vnd.plotly.v1+json"
_IMAGES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_UNSEEN = re.compile(r"(?s)<(script|style)\b.*?</\1>|<!--.*?-->")
_REMOTE = re.compile(
    r"""(?:<(?:script|link|iframe|img)\b[^>]*|\bimport\b[^;<]*)["'](https?://[^/"']+)"""
)
_STYLER_ID = re.compile(r"\bT_[0-9a-f]{5}(?![0-9a-f])")
_MOST_LINES = 60


def best(data: Mapping[str, Any], metadata: Mapping[str, Any]) -> Output | None:
    """The richest form that a static page can show. The log is told of any that it cannot."""
    if _PLOTLY in data:
        return Plotly(json.dumps(data[_PLOTLY]))
    if markup := data.get("text/html"):
        if remote := _REMOTE.search(markup):
            print(f"an output needs the network, for {remote[1]}", file=sys.stderr)
        return Html(_STYLER_ID.sub("T_asrun", markup))
    for kind in (kind for kind in _IMAGES if data.get(kind)):
        content = data[kind].encode() if kind == _IMAGES[0] else data[kind]
        encoded = content if isinstance(content, str) else base64.b64encode(content).decode()
        about = metadata.get(kind, metadata)
        return Image(kind, "".join(encoded.split()), about.get("alt", ""), about.get("width", 0))
    if "text/latex" in data:
        return Formula(data["text/latex"])
    if "text/markdown" in data:
        return Text(f"\n\n{data['text/markdown']}\n\n")
    if "application/json" in data:
        return Printed(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
    for kind in data.keys() - {"text/plain"}:
        print(f"a page cannot show {kind}, so it has the output's plain text", file=sys.stderr)
    return Printed(without_addresses(data["text/plain"])) if "text/plain" in data else None


@dataclass(frozen=True)
class Html(Output):
    """An object's own HTML, such as a frame's table or an estimator's diagram."""

    markup: str

    def html(self, canvas: Canvas) -> str:
        markup = self.markup.replace("T_asrun", f"T_output{canvas.number}")
        # The theme styles only a table that has no class.
        markup = re.sub(
            r'<table (?:border="1" )?class="(?:dataframe|simpletable)"', "<table", markup
        )
        has_colours = re.search(r"(?<![-\w])(?:background(?:-color)?|color)\s*:", markup)
        return (
            f'<div class="asrun-html{" asrun-paper" * bool(has_colours)}" dir="ltr">{markup}</div>'
        )

    def plain(self) -> str:
        text = re.sub(r"\s+", " ", _UNSEEN.sub("", self.markup))
        text = re.sub(r"</(?:tr|p|div|li|caption|h\d)>|<br/?>", "\n", text)
        lines = unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[dh]>", " | ", text))).split("\n")
        return "\n".join(filter(None, (" ".join(line.split()).strip("| ") for line in lines)))

    def record(self) -> list[str]:
        from asrun.display.file_record import short_hash, steady_text, undated

        lines = undated(self.plain()).split("\n")[:_MOST_LINES]
        return [*lines, f"hash {short_hash([steady_text(undated(self.markup).encode())])}"]


@dataclass(frozen=True)
class Image(Output):
    media_type: str
    base64: str
    alt: str = ""
    width: int = 0

    def html(self, canvas: Canvas) -> str:
        source = html.text(f"data:{self.media_type};base64,{self.base64}")
        width = f' width="{html.text(str(self.width))}"' if self.width else ""
        picture = f'<img class="asrun-paper" src="{source}" alt="{html.text(self.alt)}"{width}>'
        return f'<figure class="asrun-figure">{picture}</figure>'

    def plain(self) -> str:
        return self.alt

    def record(self) -> list[str]:
        from asrun.display import file_record

        return file_record.record(base64.b64decode(self.base64))


@dataclass(frozen=True)
class Formula(Output):
    latex: str

    def html(self, canvas: Canvas) -> str:
        return f'<div class="asrun-formula">{canvas.typeset(self.latex.strip().strip("$"))}</div>'

    def record(self) -> list[str]:
        return self.latex.split("\n")


@dataclass(frozen=True)
class Plotly(Output):
    figure: str  # As JSON.
    alt: str = ""

    def html(self, canvas: Canvas) -> str:
        figure, name = self.figure.replace("<", "\\u003c"), f"plotly{canvas.number}"
        # Each page loads the library once, from beside itself.
        library = json.dumps(f"{quote(canvas.files_folder)}/plotly.min.js")
        script = (
            "(window.asrunPlotly ??= new Promise((onload) => document.head.append(Object.assign("
            f"document.createElement('script'), {{onload, src: {library}}})))).then(() => "
            f"Plotly.newPlot('{name}', {{...{figure}, config: {{responsive: true}}}}))"
        )
        label = self.alt and f' role="figure" aria-label="{html.text(self.alt)}"'
        holder = f'<div id="{name}" class="asrun-plotly" dir="ltr"{label}></div>'
        return f"{holder}<script>{script}</script>"

    def plain(self) -> str:
        return self.alt

    def record(self) -> list[str]:
        from asrun.display.file_record import of_data

        return of_data(json.loads(self.figure, object_hook=_unpacked), "figure")

    def files(self) -> dict[str, bytes]:
        return {"plotly.min.js": _plotly_script()}


def _unpacked(value: dict[str, Any]) -> Any:
    """plotly packs arrays as bytes, whose last bits would count."""
    if value.keys() >= {"dtype", "bdata"}:
        import numpy as np

        return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).tolist()
    return value


@cache
def _plotly_script() -> bytes:
    spec = find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).with_name("package_data").joinpath("plotly.min.js").read_bytes()
