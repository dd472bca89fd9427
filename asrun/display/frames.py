"""Reads the header and rows of a pandas or polars table, without importing either."""

from collections.abc import Iterable, Sequence
from typing import Any


def is_frame(thing: object) -> bool:
    return any(hasattr(thing, name) for name in ("itertuples", "iter_rows", "to_frame"))


def read(frame: Any, header: Sequence[object] | None) -> tuple[list[object], Iterable[Any]]:
    """Row labels come first, unless they only count the rows. `header` may leave them out."""
    if not hasattr(frame, "columns"):  # A series.
        frame = frame.to_frame(frame.name if frame.name is not None else "")
    columns = list(map(_name, frame.columns))
    if hasattr(frame, "iter_rows"):
        return columns if header is None else list(header), frame.iter_rows()
    names = ["" if name is None else name for name in frame.index.names]
    if names == [""] and all(type(label) is int for label in frame.index):
        return columns if header is None else list(header), frame.itertuples(index=False)
    rows = [
        (*(label if len(names) > 1 else [label]), *cells)
        for label, *cells in frame.itertuples(name=None)
    ]
    header = columns if header is None else list(header)
    return names + header if len(header) == len(columns) else header, rows


def _name(column: object) -> object:
    """That of a column under several levels."""
    return " ".join(filter(None, map(str, column))) if isinstance(column, tuple) else column
