"""Named columns out of a CSV, as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from runrecord import InputError, limits

ENCODINGS = ["utf_8", "utf_16", "gb2312", "gb18030", "cp1252"]  # GB2312 < GBK < GB18030
DELIMITERS = ",;\t|"
HEADER_WITHIN = 50  # rows


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by role


@dataclass(frozen=True)
class Table:
    name: str
    roles: list[str]  # those that have a column
    rows: list[Row]

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.name}, row {row.number}: {cause}")

    def require_filled(self, rows: Iterable[Row], role: str) -> None:
        for row in rows:
            if not row.cells[role]:
                raise self.error(row, f"the {role} cell is empty")

    def require_ids(self, rows: list[Row]) -> None:
        self.require_filled(rows, "ID")
        first_use: dict[str, int] = {}
        for row in rows:
            earlier = first_use.setdefault(row.cells["ID"], row.number)
            if earlier != row.number:
                raise self.error(row, f"duplicate ID {row.cells['ID']!r}, also in row {earlier}")


def decode(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The file's text, and the encoding that it was read in."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), encoding
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{name}: {error}; check --encoding") from None

    from charset_normalizer import from_bytes  # not at the top: --encoding works without it

    # The default threshold would turn away untidy text, and real inquiries are untidy.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=100)
    match = matches.best()
    # A few Chinese words among English ones score as Western text, which is never valid GB2312.
    if (
        match
        and match.encoding == "cp1252"
        and any("gb2312" in m.could_be_from_charset for m in matches)
    ):
        return content.decode("gb18030"), "gb18030"
    if match is None:
        raise InputError(f"{name}: not text in a known encoding; save as CSV, or give --encoding")
    return str(match), match.encoding


def heading(cell: str) -> str:
    """A column's name without regard to case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", cell).casefold()


def split_cells(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    csv.field_size_limit(limits.CSV_BYTES)
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def find_header(text: str, wanted: Collection[str]) -> tuple[str, int, list[str]]:
    """The delimiter, row number and cells of the early row that has most of the wanted names."""
    names, start = set(map(heading, wanted)), text[:1_000_000]
    candidates = [
        (delimiter, number, cells)
        for delimiter in DELIMITERS
        for number, cells in enumerate(
            islice(split_cells(start, delimiter, strict=False), HEADER_WITHIN), start=1
        )
    ]

    def merit(candidate: tuple[str, int, list[str]]) -> tuple[int, bool, int]:
        _, number, cells = candidate
        return len(names & set(map(heading, cells))), sum(map(bool, cells)) > 1, -number

    return max(candidates, key=merit)


def find_columns(
    header: list[str], place: str, columns: Mapping[str, str], optional: Collection[str]
) -> dict[str, int]:
    """The position of each role's column."""
    positions: dict[str, int] = {}
    for role, column in columns.items():
        found = [at for at, cell in enumerate(header) if heading(cell) == heading(column)]
        if len(found) > 1:
            raise InputError(f"{place}: {len(found)} columns are named {column!r}")
        if found and found[0] in positions.values():
            raise InputError(f"{place}: the column {column!r} cannot be the {role} as well")
        if found:
            positions[role] = found[0]
        elif role not in optional:
            fix = f"name the right one with --{role.lower()}-column"
            raise InputError(f"{place}: the header has no column {column!r}; {fix}")
    return positions


def read_table(
    text: str, name: str, columns: Mapping[str, str], optional: Collection[str] = ()
) -> Table:
    """The rows below the header. `columns` maps each role to its column's name."""
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file; save it as CSV, or give --encoding")
    text = unicodedata.normalize("NFC", text)
    delimiter, number, header = find_header(text, columns.values())
    positions = find_columns(header, f"{name}, row {number}", columns, optional)
    header = [cell.strip() for cell in header]
    width = max(at for at, cell in enumerate(header, start=1) if cell)

    table, header_number, number = Table(name, list(positions), []), number, 0
    try:
        for number, raw in enumerate(split_cells(text, delimiter, strict=True), start=1):
            limits.require(name, "the number of lines", number, limits.LINES, "drop empty ones")
            cells = list(map(str.strip, raw))
            if number <= header_number or not any(cells) or cells == header:
                continue
            cells += [""] * (width - len(cells))
            row = Row(number, {role: cells[at] for role, at in positions.items()})
            if any(cells[width:]):
                fix = f"put quotes around a text that holds {delimiter!r}"
                raise table.error(row, f"more cells than the header has columns; {fix}")
            table.rows.append(row)
            limits.require(name, "the number of rows", len(table.rows), limits.ROWS, "use a sample")
    except csv.Error:
        cause = 'a quoted cell does not end properly; write a quote inside it as ""'
        raise InputError(f"{name}, row {number + 1}: {cause}") from None
    if not table.rows:
        raise InputError(f"{name}, row {header_number}: there are no rows below the header")
    return table
