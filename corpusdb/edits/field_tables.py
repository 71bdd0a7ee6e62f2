"""Reads a table of fields, and matches its rows to documents by a column that both have."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

from corpusdb.edits.tables import column, reading, tidy
from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import collecting, notice
from corpusdb.ingest.tables import FILE_KEYS
from corpusdb.metadata import field_name
from corpusdb.options import FilePath
from corpusdb.readers.grid import Grid
from corpusdb.results.scope import Scope

EDITS = pl.Schema({"document_id": pl.Int32, "field": pl.String, "value": pl.String})
# The columns that corpusdb fills itself, with what to do instead.
BUILT_IN = dict.fromkeys(
    ["name", "source", "words", "sentences", "part"], "corpusdb fills it; choose another name."
) | {"language": "It decides the lemmas, so use `ingest --language`."}
_NAMES = (
    "name",
    "document",
    *FILE_KEYS,
)  # Headers under which a document's name or file may stand.


@dataclass(frozen=True)
class _Key:
    """A column, tried as the key."""

    name: str
    cells: list[str]
    documents: list[list[int]]  # The ids that each row fits.

    @property
    def merit(self) -> tuple[bool, int, bool]:
        fitting = [ids for ids in self.documents if ids]
        is_unique = len({id_ for ids in fitting for id_ in ids}) == sum(map(len, fitting))
        is_name = self.name in (*_NAMES, "source")
        return is_name and bool(fitting), len(fitting), is_unique


def read_fields(scope: Scope, file: FilePath, key: str | None) -> pl.DataFrame:
    """The edits that a table asks for in the selected documents, as in EDITS."""
    documents = scope.database.cached("documents", lambda s: s.frame("store/documents"))
    known = [*documents.columns[:-1], *_NAMES]
    with reading(file, known.__contains__) as grid:
        chosen = _choose_key(grid, documents, field_name(key or ""))
        names = [name for name in grid.columns if name != chosen.name and name != "document"]
        values = {name: grid.cleaned(name) for name in names if name not in BUILT_IN}
        if not values:
            raise CorpusError(
                f"there is no column to set beside the key {chosen.name}"
                + "".join(f", and {name} is built in" for name in names)
            )
        rows = _rows_by_document(grid, chosen, values)
    if built_in := [name for name in names if name in BUILT_IN]:
        notice(f"Built-in columns cannot be set, and were passed over: {listing(built_in)}.")
    strays = zip(grid.row_numbers, chosen.cells, chosen.documents, strict=True)
    if unmatched := [f"{cell or 'nothing'} (row {n})" for n, cell, ids in strays if not ids]:
        notice(f"No document has the {chosen.name} {listing(unmatched)}.")
    pairs = zip(chosen.cells, chosen.documents, strict=True)
    if shared := [cell for cell, ids in pairs if len(ids) > 1]:
        notice(f"Several documents have the {chosen.name} {listing(shared, 3)}: all get its row.")
    edits = [
        (id_, name, cells[rows[id_]])
        for id_ in scope.ids
        if id_ in rows
        for name, cells in values.items()
    ]
    if not edits:
        raise CorpusError(f"Nothing was changed: no row of {file} is about a selected document.")
    return pl.DataFrame(edits, EDITS, orient="row")


def _choose_key(grid: Grid, documents: pl.DataFrame, asked: str) -> _Key:
    """A column of names if there is one, else the leftmost of those whose rows fit most often."""
    fields = documents.columns[:-1]
    names = [name for name in grid.columns if name in (*fields, *_NAMES)]
    if asked and asked not in names:
        raise CorpusError(
            f"--key {asked} must be a column of both the table ({listing(grid.columns)}) "
            f"and the documents ({listing(fields, 20)})"
        )
    if not names:
        raise CorpusError(
            f"no column ({listing(grid.columns)}) is one that the documents have. "
            f"Add one of {listing(fields, 20)} as the key"
        )
    keys = [_tried(grid, documents, name) for name in ([asked] if asked else names)]
    best = max(keys, key=lambda key: key.merit)
    if not any(best.cells):
        raise CorpusError(f"the column {best.name}, which would be the key, is empty")
    if not any(best.documents):
        raise CorpusError(
            f"no document has the {best.name} {listing(best.cells, 3)}. "
            "`corpusdb documents` lists them"
        )
    if not best.merit[0] and sum(any(key.documents) for key in keys) > 1:
        notice(f"Rows are matched to documents by their {best.name}. --key names another column.")
    return best


def _tried(grid: Grid, documents: pl.DataFrame, name: str) -> _Key:
    """Match a column's cells to the documents: as they stand, or else more loosely."""
    cells = spelled = column(grid, name)
    own = documents[name if name in documents else "name"]
    if own.dtype != pl.String:
        with collecting():  # Its notices are for a column that is stored.
            spelled = grid.cleaned(name)
    values = [tidy(value or "") for value in own.cast(pl.String)]
    exact, loose = defaultdict(list), defaultdict(list)
    for id_, value, source in zip(documents["_id"], values, documents["source"], strict=True):
        exact[value].append(id_)
        spellings = {value}
        if name in (*_NAMES, "source"):
            path = PurePath(tidy(source))
            spellings |= {path.stem, *("/".join(path.parts[-n:]) for n in (1, 2, 3)), str(path)}
        for spelling in set(map(_loose, spellings)):
            loose[spelling].append(id_)
    found = [(exact.get(cell) or loose.get(_loose(cell), [])) if cell else [] for cell in spelled]
    return _Key(name, cells, found)


def _loose(text: str) -> str:
    """The text without what spreadsheets and systems change: case, zeros, and the kind of slash."""
    if number := re.fullmatch(r"(\d+)(\.0+)?", text):
        return number[1].lstrip("0")
    return text.casefold().replace("\\", "/").removeprefix("./")


def _rows_by_document(grid: Grid, key: _Key, values: dict[str, list[str]]) -> dict[int, int]:
    """The index of each document's row. Two rows on one document must say the same."""
    rows: dict[int, int] = {}
    for row, ids in enumerate(key.documents):
        for first in {rows.setdefault(id_, row) for id_ in ids}:
            if any(cells[first] != cells[row] for cells in values.values()):
                raise CorpusError(
                    f"rows {grid.row_numbers[first]} and {grid.row_numbers[row]} both have the "
                    f"{key.name} {key.cells[row]}. The key's values must be unique: keep one row, "
                    "or name another column with --key"
                )
    return rows
