"""Resolves --doc, --where, --by and --order-by to an ordered list of documents."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from unicodedata import normalize

import duckdb
import polars as pl

from corpusdb.errors import CorpusError, suggestion
from corpusdb.metadata import field_name
from corpusdb.options import Selection, as_list
from corpusdb.store.database import Database
from corpusdb.store.session import Session


def describe(database: Database, selection: Selection) -> pl.DataFrame:
    with database.read() as session:
        return select(session, selection)


def select(session: Session, selection: Selection) -> pl.DataFrame:
    """The chosen rows of the `documents` view in order, led by `part` if there is a --by."""
    view = session.connection.sql("FROM documents")
    fields = view.columns
    by, order_by = selection.get("by"), selection.get("order_by")
    order = [_field(order_by, fields, "--order-by")] if order_by else []
    part = _field(by, fields, "--by") if by else None
    where = selection.get("where")
    chosen = _filtered(view, where) if where else pl.DataFrame(view)
    if patterns := as_list(selection.get("doc")):
        names = pl.DataFrame(view.select("name"))["name"]
        chosen = chosen.filter(pl.col("name").is_in(match_names(patterns, names)))
    chosen = chosen.sort(list(dict.fromkeys([*order, "year", "name"])), nulls_last=True)
    if part:
        chosen = chosen.select(pl.col(part).alias("part"), pl.exclude("part"))
    return chosen


def match_names(patterns: list[str], names: Iterable[str]) -> list[str]:
    """The names that the patterns select. An exact name wins over its reading as a glob."""
    # macOS stores accents in file names decomposed, while people type them composed.
    known = {normalize("NFC", name): name for name in names}
    found: list[str] = []
    for pattern in (normalize("NFC", each) for each in patterns):
        hits = [pattern] if pattern in known else [n for n in known if fnmatchcase(n, pattern)]
        if not hits:
            raise CorpusError(
                f"No document is named {pattern!r}.{suggestion(pattern, known)} "
                "`corpusdb documents` lists them."
            )
        found += [known[hit] for hit in hits]
    return found


def _field(given: str, fields: list[str], flag: str) -> str:
    name = given if given in fields else field_name(given)
    if name not in fields:
        raise CorpusError(
            f"{flag} {given}: there is no such field.{suggestion(given.lower(), fields)} "
            f"The fields are {', '.join(fields)}."
        )
    return name


def _filtered(view: duckdb.DuckDBPyRelation, where: str) -> pl.DataFrame:
    try:
        return pl.DataFrame(view.filter(where))
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise CorpusError(
            f"--where {where}: {str(error).splitlines()[0]}\n"
            f"The fields are {', '.join(view.columns)}. Put text in single quotes."
        ) from None
