"""Finds the words that the lines of a saved concordance stand for."""

import re
from unicodedata import normalize

import polars as pl

from corpusdb.edits.tables import column, reading, tidy
from corpusdb.errors import CorpusError, listing, suggestion
from corpusdb.options import FilePath
from corpusdb.store.database import Database

SCHEMA = pl.Schema(
    {
        "document_id": pl.Int32,
        "first_position": pl.Int32,
        "last_position": pl.Int32,
        "label": pl.String,
    }
)
_KNOWN = ("document", "position", "match", "label")


def read_lines(database: Database, file: FilePath, label: str | None) -> pl.DataFrame:
    """The place of each line that has a label, as in SCHEMA. `label` stands in for the column."""
    with reading(file, _KNOWN.__contains__) as grid:
        size = len(grid.row_numbers)
        if label and "label" in grid.columns:
            raise CorpusError("there is a column of labels. Leave out either that or LABEL")
        labels = [label] * size if label else column(grid, "label")
        names, positions, matches = (column(grid, name) for name in _KNOWN[:3])
        before, after = (grid.columns.get(name, [""] * size) for name in ("before", "after"))
        if not (rows := [index for index in range(size) if labels[index]]):
            raise CorpusError("no line has a label")
        with database.read() as session:
            ids = {tidy(name): id_ for id_, name, *_ in session.rows("store/document_paths")}
            # A spreadsheet saves 007 as 7.
            ids = {name.lstrip("0"): id_ for name, id_ in ids.items() if name.isdecimal()} | ids
            starts = {
                row: _start(ids, names[row], positions[row], grid.row_numbers[row]) for row in rows
            }
            wanted = pl.DataFrame(
                [(row, *start) for row, start in starts.items()],
                dict.fromkeys(["index", "document_id", "position"], pl.Int32),
                orient="row",
            )
            lengths = {
                row: _length(text, offsets, before[row], matches[row], after[row])
                for row, text, offsets in session.rows("edits/line_sentences", lines=wanted)
            }
        if stale := [grid.row_numbers[row] for row in rows if not lengths.get(row)]:
            raise CorpusError(
                f"the corpus does not have the match of row {listing(stale)} at its position. "
                "If the text has changed, save the concordance again"
            )
    places = [(*starts[row], starts[row][1] + lengths[row] - 1, labels[row]) for row in rows]
    return pl.DataFrame(places, SCHEMA, orient="row")


def _start(ids: dict[str, int], name: str, position: str, row: int) -> tuple[int, int]:
    """A line's document id and position."""
    if name not in ids:
        raise CorpusError(
            f"row {row} names the unknown document {name!r}.{suggestion(name, ids)} "
            "`corpusdb documents` lists them"
        )
    # A spreadsheet may have added decimals, or grouped the digits.
    if not (number := re.fullmatch(r"(\d{1,9}|\d{1,3}(?:[,. ']\d{3}){1,2})([.,]00?)?", position)):
        raise CorpusError(f"row {row} has the position {position!r}, which is no whole number")
    return ids[name], int(re.sub(r"\D", "", number[1]))


def _length(sentence: str, starts: list[int], before: str, match: str, after: str) -> int:
    """How many of the words at `starts` the match covers; 0 if the line does not fit them."""
    if not (letters := _letters(match)):  # A hit of punctuation stands for the word beside it.
        return int(bool(match))
    for count, end in enumerate([*starts[1:], len(sentence)], 1):
        found = _letters(sentence[starts[0] : end])
        if found == letters:
            left, right = _letters(sentence[: starts[0]])[::-1], _letters(sentence[end:])
            # The same word may stand there by chance. One side will do, should the other be edited.
            sides = [(left, _letters(before)[::-1]), (right, _letters(after))]
            agree = [a.startswith(b) or b.startswith(a) for a, b in sides if a and b]
            return count if any(agree) or not agree else 0
        if not letters.startswith(found):
            break
    return 0


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", normalize("NFC", text)).casefold()
