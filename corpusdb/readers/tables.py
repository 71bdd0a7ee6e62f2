"""Reads the tables of a file of any kind, and tells data from a codebook."""

import re
from collections.abc import Callable

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.metadata import field_name
from corpusdb.readers.decoding import failing_as
from corpusdb.readers.delimited import read_delimited
from corpusdb.readers.grid import Grid

_CODEBOOK = re.compile(r"read_?me|code_?book|(data_)?dictionary|legend|variables|instructions")


def read_tables(data: bytes, kind: str | None, is_known: Callable[[str], bool]) -> list[Grid]:
    """Read all tables of a file. `is_known` says whether a field name marks the header row."""
    with failing_as(kind or "csv"):
        if kind == "xlsx":
            from corpusdb.readers.sheets import read_workbook

            return read_workbook(data, is_known)
        if kind in ("json", "parquet"):
            from corpusdb.readers import records

            return (
                records.read_json(data, is_known)
                if kind == "json"
                else [records.read_parquet(data)]
            )
        return [read_delimited(data, is_known)]


def read_grid(data: bytes, kind: str | None, is_known: Callable[[str], bool]) -> Grid:
    """Read the main table, joined with any others that have the same columns.

    That is the first with a well-known column, or else the longest.
    """
    tables = read_tables(data, kind, is_known)
    candidates = data_tables(tables)
    known = (each for each in candidates if any(map(is_known, each.columns)))
    first = next(known, max(candidates, key=lambda each: len(each.row_numbers)))
    chosen = [each for each in candidates if each.columns.keys() == first.columns.keys()]
    passed_over(tables, chosen)
    return joined(chosen)


def data_tables(tables: list[Grid]) -> list[Grid]:
    """The visible tables with rows, without those that only explain another."""
    visible = [each for each in tables if not each.is_hidden]
    if not visible:
        raise CorpusError("the table is empty")
    filled = [each for each in visible if each.row_numbers] or visible
    if len(filled) == 1:
        return filled
    return [each for each in filled if not _is_codebook(each, filled)] or filled


def _is_codebook(table: Grid, tables: list[Grid]) -> bool:
    """Whether it is named as one, or its first column lists the columns of another table."""
    cells = next(iter(table.columns.values()), [])
    listed = {field_name(cell[:100]) for cell in cells[:2000]}
    return bool(_CODEBOOK.fullmatch(field_name(table.name))) or any(
        2 * len(listed & other.columns.keys()) >= len(listed)
        for other in tables
        if other.columns.keys() != table.columns.keys()
    )


def passed_over(tables: list[Grid], chosen: list[Grid]) -> list[Grid]:
    """The tables that are not chosen, which are named in a notice."""
    others = [each for each in tables if each not in chosen]
    if others:
        used, unused = (listing([each.name for each in group]) for group in (chosen, others))
        notice(f"Of a file's tables, read {used} and passed over {unused}.")
    return others


def joined(tables: list[Grid]) -> Grid:
    """The rows of the tables, one after another."""
    for table in tables:
        if table.problem:
            raise CorpusError(f"in the sheet {table.name}, {table.problem}")
    if len(tables) == 1:
        return tables[0]
    names = dict.fromkeys(name for each in tables for name in each.columns)
    return Grid(
        {
            name: [c for t in tables for c in t.columns.get(name, [""] * len(t.row_numbers))]
            for name in names
        },
        [number for each in tables for number in each.row_numbers],
        row_tables=[each.name for each in tables for _ in each.row_numbers],
        left_out=[passage for each in tables for passage in each.left_out],
    )
