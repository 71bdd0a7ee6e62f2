"""Reads a column of numbers, from a list or a table."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from corpusdb.arrays import Floats
from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.metadata import clean_numbers, field_name
from corpusdb.options import FilePath
from corpusdb.readers.decoding import read_text
from corpusdb.readers.delimited import read_delimited
from corpusdb.readers.formats import kind_of
from corpusdb.readers.grid import Grid
from corpusdb.readers.tables import read_grid

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_TOTAL = re.compile(
    r"\W*(?:(?:grand )?totals?|sum(?:me)?|somme|gesamt|average|mean|moyenne)\W*", re.I
)


def read_series(file: FilePath, column: str | None) -> Floats:
    try:
        grid = _grid(file, column)
        _drop_totals(grid)
        name = _choose(grid, column)
        cells = _spelled(grid, name)
        for number, raw, cell in zip(grid.row_numbers, grid.columns[name], cells, strict=True):
            if not _NUMBER.fullmatch(cell):
                what = (
                    f"holds {raw.strip()[:40]!r}, which is not a number"
                    if raw.strip()
                    else "is empty"
                )
                raise CorpusError(f"row {number:,} {what}. Fill it in, or delete the row")
        if not cells:
            raise CorpusError("it holds no numbers")
    except CorpusError as error:
        raise CorpusError(f"--series {file}: {str(error).rstrip('.')}.") from None
    return np.array(cells, dtype=float)


def _grid(file: FilePath, column: str | None) -> Grid:
    kind = kind_of(Path(file).name)
    if kind in ("xlsx", "json", "parquet") and Path(file).is_file():
        grid = read_grid(Path(file).read_bytes(), kind, field_name(column or "").__eq__)
        if grid.row_tables:
            raise CorpusError(
                f"{listing(dict.fromkeys(grid.row_tables))} each hold a series. Keep one"
            )
        return grid
    text = read_text(file)
    rows = list(enumerate((line.strip().strip('"') for line in text.rstrip().split("\n")), 1))
    first = next((index for index, (_, line) in enumerate(rows) if _NUMBER.match(line)), len(rows))
    heading = "".join(line for _, line in rows[:first][-1:])
    # In a plain list a comma is a decimal one, and an empty line is a gap.
    body = [line for _, line in rows[first:]]
    is_list = (
        body
        and not re.search("[,;\t|]", heading)
        and not re.search(r"[;\t|]|,.*[,.]|\..*,|, ", "\n".join(body))
    )
    if is_list:
        return Grid({field_name(heading) or "value": body}, [n for n, _ in rows[first:]], True)
    if not first:  # No header: the columns are known by their numbers.
        separator = next(each for each in ";\t|," if each in text)
        text = (
            separator.join(f"column_{n + 1}" for n in range(body[0].count(separator) + 1))
            + "\n"
            + text
        )
    grid = read_delimited(text.encode("utf-8-sig"), lambda name: False)
    grid.row_numbers = [number - (not first) for number in grid.row_numbers]
    return grid


def _drop_totals(grid: Grid) -> None:
    while grid.row_numbers and any(_TOTAL.fullmatch(each[-1]) for each in grid.columns.values()):
        notice(f"Row {grid.row_numbers[-1]:,} sums up the others, and is left out.")
        grid.row_numbers = grid.row_numbers[:-1]
        grid.columns = {name: cells[:-1] for name, cells in grid.columns.items()}


def _spelled(grid: Grid, name: str) -> list[str]:
    """Normalise the numbers of a column. Cells that hold other text stay as they are."""
    cells = [" ".join(cell.split()) for cell in grid.columns[name]]
    plain = [cell if re.fullmatch(r"[-+−]?[\d., ']+", cell) else "" for cell in cells]
    cleaned = clean_numbers(plain, grid.decimal_comma or None)
    return [new or old for new, old in zip(cleaned, cells, strict=True)]


def _choose(grid: Grid, column: str | None) -> str:
    if column is not None:
        if field_name(column) not in grid.columns:
            raise CorpusError(f"it has no column {column}. It has {listing(grid.columns)}")
        return field_name(column)
    numeric = {}
    for name in grid.columns:
        values = [float(cell) for cell in _spelled(grid, name) if _NUMBER.fullmatch(cell)]
        if 2 * len(values) > len(grid.row_numbers):
            numeric[name] = values
    # Years and row numbers only label the rows.
    varying = [
        name
        for name, v in numeric.items()
        if len(v) < 3 or len({b - a for a, b in pairwise(v)}) > 1
    ]
    for candidates in (list(grid.columns), varying):
        if len(candidates) == 1:
            return candidates[0]
    raise CorpusError(f"choose one of {listing(numeric or grid.columns)} with --column")
