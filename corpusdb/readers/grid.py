"""Reads a table as people save it: any common separator, a title above the header, empty rows."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from corpusdb.errors import CorpusError
from corpusdb.metadata import BadValue, clean_column, field_name
from corpusdb.readers.decoding import decode

Row = tuple[int, list[str]]  # Its number as a spreadsheet shows it, and its cells.

csv.field_size_limit(2**31 - 1)  # A cell may be a whole book.


@dataclass
class Grid:
    columns: dict[str, list[str]]  # Raw cells, by field name.
    row_numbers: list[int]
    decimal_comma: bool = False

    def cleaned(self, field: str) -> list[str]:
        try:
            return clean_column(field, self.columns[field], self.decimal_comma)
        except BadValue as error:
            raise CorpusError(f"row {self.row_numbers[error.index]:,}: {error}") from None


def read_delimited(data: bytes, is_known: Callable[[str], bool]) -> Grid:
    """`is_known` says whether a field name is one that marks the header row."""
    text = decode(data)
    if text[:4].lower() == "sep=" and text[5:6] == "\n":
        separator, text = text[4], text[5:]
    else:
        separator = max(",;\t|", key=lambda each: _regularity(text, each))
    rows: list[Row] = []
    try:
        rows.extend(enumerate(_reader(text, separator, strict=True), 1))
    except csv.Error as error:
        if separator == "\t":  # Many programs write tab-separated text without any quoting.
            rows = list(enumerate((line.split("\t") for line in text.split("\n")), 1))
        elif "end of data" in str(error):
            raise CorpusError(
                f"row {len(rows) + 1:,} opens a quotation mark that is never closed. "
                "Close it, or save the table again from a spreadsheet"
            ) from None
        else:
            rows = list(enumerate(_reader(text, separator, strict=False), 1))
    return from_rows(rows, is_known, decimal_comma=separator == ";")


def from_rows(
    rows: list[Row], is_known: Callable[[str], bool], decimal_comma: bool = False
) -> Grid:
    rows = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    if not rows:
        raise CorpusError("the table is empty")
    at = _header_index(rows[:30], is_known)
    header, body = rows[at][1], rows[at + 1 :]
    body = [row for row in body if row[1] != header]  # Joined files repeat their header.
    for number, cells in body:
        if _extent(cells) > len(header):
            raise CorpusError(
                f"row {number:,} has {_extent(cells)} cells, but the header has {len(header)}. "
                "Put quotation marks around cells that hold the separator"
            )
    columns: dict[str, list[str]] = {}
    for index, title in enumerate(header):
        values = [cells[index] if index < len(cells) else "" for _, cells in body]
        name = field_name(title)
        if name in columns and values != columns[name]:
            raise CorpusError(f"two columns are named {name}. Rename one")
        if name or any(map(str.strip, values)):
            columns[name or f"column_{index + 1}"] = values
    return Grid(columns, [number for number, _ in body], decimal_comma)


def _reader(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _regularity(text: str, separator: str) -> tuple[bool, float, int]:
    """The right separator gives the header and most other rows one width above 1."""
    rows = islice(_reader(text[:2_000_000], separator, strict=False), 100)
    widths = [len(cells) for cells in rows if any(cells)] or [1]
    width, count = Counter(widths).most_common(1)[0]
    return width > 1, count / len(widths), width


def _extent(cells: list[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def _header_index(rows: list[Row], is_known: Callable[[str], bool]) -> int:
    """The first row that is as wide as the data, or nearly so and has a well-known name."""
    extents = [_extent(cells) for _, cells in rows]
    usual = sorted(extents)[len(extents) // 2]
    for index, (_, cells) in enumerate(rows):
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) > 1 or usual == 1 or max(sum(map(bool, row)) for _, row in rows) == 1:
            named = any(is_known(field_name(cell)) for cell in filled)
            if extents[index] >= usual or (named and not filled[0].rstrip().endswith(":")):
                return index
    return 0
