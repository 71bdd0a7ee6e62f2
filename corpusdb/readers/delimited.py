"""Reads CSV and TSV, with any common separator and way of quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice

from corpusdb.errors import CorpusError
from corpusdb.metadata import field_name
from corpusdb.readers.decoding import decode
from corpusdb.readers.grid import Grid, from_rows

csv.field_size_limit(2**31 - 1)  # A cell may be a whole book.

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def read_delimited(data: bytes, is_known: Callable[[str], bool]) -> Grid:
    """Read a table. `is_known` says whether a field name is one that marks the header row."""
    text = decode(data)
    if text[:4].lower() == "sep=" and text[5:6] == "\n":
        separator, text = text[4], text[5:]
    elif _has_one_column(text, is_known):
        separator = _NO_SEPARATOR
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text, each))
    rows = list(enumerate(_rows(text, separator), 1))
    grid = from_rows(rows, is_known, {";": True, ",": False}.get(separator))
    if separator == "," and not any(map(is_known, grid.columns)):
        lines = [line for line in text[:100_000].split("\n") if "," in line]
        grid.is_cut_prose = 2 * sum(map(_has_prose_commas, lines)) > len(lines)
    return grid


def _has_prose_commas(line: str) -> bool:
    """Whether all commas are unquoted and before a space, as in a sentence."""
    return '"' not in line and not re.search(r",\S", line) and bool(re.search(", [a-z]", line))


def _has_one_column(text: str, is_known: Callable[[str], bool]) -> bool:
    """Whether the first line is a single column's name, rather than a title above a header."""
    first, *others = text[:10_000].strip().split("\n")[:5]
    separators = f"[{_SEPARATORS}]"
    if re.search(separators, first) or not is_known(field_name(first)):
        return False
    below = (re.split(separators, line) for line in others if re.search(separators, line))
    return not any(is_known(field_name(cell)) for cell in next(below, []))


def _rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, separator, strict=True))
    except csv.Error as error:
        if '\\"' in text:  # R's write.table puts a backslash before a quotation mark.
            with suppress(csv.Error):
                return list(_reader(text.replace('\\"', '""'), separator, strict=True))
        if separator in ("\t", _NO_SEPARATOR):  # Many programs write these without any quoting.
            return _by_line(text, separator)
        if "end of data" in str(error):
            raise CorpusError(
                f"row {len(rows) + 1:,} opens a quotation mark that is never closed. "
                "Close it, or save the table again from a spreadsheet"
            ) from None
        return list(_reader(text, separator, strict=False))
    # Two stray quotation marks look like one cell, which then holds whole rows.
    if separator == "\t" and any("\t" in c and "\n" in c for cells in rows for c in cells):
        lines = dropwhile(lambda line: "\t" not in line, text.split("\n"))
        if all("\t" in line for line in lines if line.strip()):
            return _by_line(text, separator)
    return rows


def _by_line(text: str, separator: str) -> list[list[str]]:
    def unquoted(cell: str) -> str:
        return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell

    return [list(map(unquoted, line.split(separator))) for line in text.split("\n")]


def _reader(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _regularity(text: str, separator: str) -> tuple[bool, float, int]:
    """Score a separator: the right one gives most rows the same number of cells, above 1."""
    rows = islice(_reader(text[:2_000_000], separator, strict=False), 100)
    widths = [len(cells) for cells in rows if any(cells)] or [1]
    width, count = Counter(widths).most_common(1)[0]
    return width > 1, count / len(widths), width
