"""Reads the table in an Excel workbook."""

import re
from collections.abc import Callable

import fastexcel

from corpusdb.errors import CorpusError
from corpusdb.metadata import field_name
from corpusdb.readers.grid import Grid, Row, from_rows
from corpusdb.readers.packages import member, open_zip

MAX_CELLS = 50_000_000

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""")


def read_workbook(data: bytes, is_known: Callable[[str], bool]) -> Grid:
    """The first sheet with a well-known column name, or else the longest."""
    _check_extent(data)
    book = fastexcel.read_excel(data)
    longest: list[Row] = []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible != "visible" or not sheet.width:
            continue
        rows = list(enumerate(map(list, sheet.to_polars().fill_null("").iter_rows()), 1))
        if any(is_known(field_name(cell[:100])) for _, cells in rows[:30] for cell in cells):
            return from_rows(rows, is_known)
        longest = max(longest, rows, key=len)
    return from_rows(longest, is_known)


def _check_extent(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell could take all memory."""
    archive = open_zip(data)
    for name in archive.namelist():
        columns, rows = set(), 0
        for cell in _FILLED_CELL.finditer(member(archive, name)):
            columns.add(cell[1])
            rows = max(rows, int(cell[2]))
        if rows * max(map(_column_number, columns), default=0) > MAX_CELLS:
            raise CorpusError(
                f"a sheet spans more than {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV"
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
