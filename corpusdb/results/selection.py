"""Resolves --doc, --where, --by and --order-by to an ordered list of texts.

A text is a whole document, unless a field of spans is named. Then it is an excerpt: all the selected
words that one document has in one part.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from corpusdb.errors import CorpusError
from corpusdb.feedback import Progress
from corpusdb.options import Selection, as_list
from corpusdb.parallel import Workers
from corpusdb.results.conditions import Fields, Sides
from corpusdb.store.database import Database
from corpusdb.store.selection import match_names

if TYPE_CHECKING:
    from corpusdb.results.excerpts import Excerpts

JOINER = " / "  # Between several fields of --by, and between their values.


def select(
    database: Database,
    selection: Selection,
    progress: Progress,
    workers: Workers,
    sides: Sides | None = None,
    apart: Sequence[str] = (),
) -> tuple[pl.DataFrame, list[int], Excerpts | None]:
    """Return a row of the `documents` view for each selected text, their ids, and any excerpts.

    With --by, the first column is `part`. With `sides`, that is the first whose condition holds, and
    other words are left out. Words that differ in a field of `apart` do not share an excerpt.
    """
    rows = database.cached("documents", lambda session: session.frame("store/documents"))
    fields, sides = Fields(database, rows.columns[:-1]), sides or {}
    by = list(dict.fromkeys(fields.resolve(name, "--by") for name in grouping(selection)))
    if patterns := as_list(selection.get("doc")):
        rows = rows.filter(pl.col("name").is_in(match_names(patterns, rows["name"])))
    if order_by := selection.get("order_by"):
        if (order := fields.resolve(order_by, "--order-by")) not in rows:
            raise CorpusError(f"--order-by {order_by}: it takes a field of whole documents.")
        rows = rows.sort(order, nulls_last=True, maintain_order=True)
    conditions = []
    for where in filter(None, as_list(selection.get("where"))):
        if fields.from_spans_in(where, rows):
            conditions.append(where)
        else:
            rows = rows.filter(fields.holds(rows, where, "--where"))
    grouped = fields.from_spans([*by, *apart], rows)
    excerpts = None
    if conditions or grouped or any(fields.from_spans_in(each, rows) for each in sides.values()):
        from corpusdb.index.index import Index  # A list of documents does without NumPy.
        from corpusdb.results.excerpts import find_excerpts

        index = Index.of(database, progress, workers)
        required = fields.from_spans(by, rows)
        rows, excerpts = find_excerpts(fields, index, rows, conditions, grouped, required, sides)
    elif sides:
        rows = rows.with_columns(fields.side(rows, sides)).drop_nulls("_side")
    part = []
    if sides:
        part = [pl.lit(pl.Series(list(sides)).gather(rows["_side"]))]
    elif by:
        joined = pl.concat_str(pl.col(by).cast(pl.String).fill_null("(none)"), separator=JOINER)
        part = [joined if by[1:] else pl.col(by)]
    documents = rows.select(*(each.alias("part") for each in part), *fields.own)
    return documents, rows["_id"].to_list(), excerpts


def grouping(selection: Selection) -> list[str]:
    """The fields of --by."""
    return [name for each in as_list(selection.get("by")) for name in each.split(JOINER) if name]
