"""Reads the sheets of an XLSX, XLS or ODS workbook."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

import fastexcel

from corpusdb.errors import CorpusError
from corpusdb.metadata import field_name
from corpusdb.readers.grid import Grid, Row, from_rows
from corpusdb.readers.packages import member, open_zip

MAX_CELLS = 50_000_000

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""")
_EARLY_DATE = re.compile(r"(?:0\d|1[0-8]|19(?=00))\d\d-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?")


def read_workbook(data: bytes, is_known: Callable[[str], bool]) -> list[Grid]:
    """A table for each sheet that is not empty."""
    if data.startswith(b"PK"):
        _check_extent(data)
    late_before = _dates_late_before(data)
    has_times = _has_times_of_ods(data)
    book = fastexcel.read_excel(data)
    tables = []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        cells = sheet.to_polars().fill_null("").iter_rows() if sheet.width else ()
        rows = [(n, [_dated(c, late_before) for c in row]) for n, row in enumerate(cells, 1)]
        if has_times and rows:
            _add_times(book, name, rows)
        filled = [row for _, row in rows if any(map(str.strip, row))]
        if not filled:
            continue
        try:
            table = from_rows(rows, is_known)
        except CorpusError as error:
            # Its columns still tell whether the sheet is needed.
            columns = {field_name(title): [title] for row in filled[:5] for title in row if title}
            text = "\n".join(map(" ".join, filled))
            table = Grid(columns, [1], problem=str(error), left_out=[("other tables", text)])
        table.name, table.is_hidden = name, sheet.visible != "visible"
        tables.append(table)
    return tables


def _has_times_of_ods(data: bytes) -> bool:
    if not data.startswith(b"PK") or "content.xml" not in (archive := open_zip(data)).namelist():
        return False
    return b":time-value=" in member(archive, "content.xml")


def _add_times(book: fastexcel.ExcelReader, name: str, rows: list[Row]) -> None:
    """Fill in the times of an ODS sheet, which the library leaves empty when asked for text."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="duration")
    for (_, cells), times in zip(rows, sheet.to_polars().iter_rows(), strict=True):
        for index, time in enumerate(times):
            if time is not None and not cells[index]:
                cells[index] = str(time)


def _dates_late_before(data: bytes) -> str:
    """The date before which the library reads this workbook's dates a day late.

    It allows for Excel's 29 February 1900, a day that other programs do not count.
    """
    if data.startswith(b"PK"):
        archive = open_zip(data)
        if "xl/workbook.xml" not in archive.namelist():
            return ""  # ODS spells its dates out.
        workbook = member(archive, "xl/workbook.xml")
        if b'appName="xl"' in workbook:
            return ""
        if b'appName="Calc"' in workbook:
            return "1900-03-01"
    return "1899-12-31"


def _dated(cell: str, late_before: str) -> str:
    # A time without a date is read as on 31 December 1899.
    if cell < late_before and _EARLY_DATE.fullmatch(cell) and not cell.startswith("1899-12-31"):
        return str(datetime.fromisoformat(cell) - timedelta(days=1))
    return cell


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
