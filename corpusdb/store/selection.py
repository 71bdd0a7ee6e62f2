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

JOINER = " / "  # Between several fields of --by, and between their values.


def select(database: Database, selection: Selection) -> tuple[pl.DataFrame, list[int]]:
    """Return the selected rows of the `documents` view in order, and their ids.

    With --by, the first column is `part`.
    """
    everything = database.cached("documents", lambda session: session.frame("store/documents"))
    fields = everything.columns[:-1]
    order_by = selection.get("order_by")
    order = _field(order_by, fields, "--order-by") if order_by else None
    by = list(dict.fromkeys(_field(name, fields, "--by") for name in grouping(selection)))
    chosen = everything
    for where in filter(None, as_list(selection.get("where"))):
        chosen = chosen.filter(pl.col("name").is_in(satisfying(database, where).implode()))
    if patterns := as_list(selection.get("doc")):
        chosen = chosen.filter(pl.col("name").is_in(match_names(patterns, everything["name"])))
    if order:
        chosen = chosen.sort(order, nulls_last=True, maintain_order=True)
    if by:
        joined = pl.concat_str(pl.col(by).cast(pl.String).fill_null("(none)"), separator=JOINER)
        chosen = chosen.select((joined if by[1:] else pl.col(by)).alias("part"), pl.all())
    return chosen.drop("_id"), chosen["_id"].to_list()


def grouping(selection: Selection) -> list[str]:
    """The fields of --by."""
    return [name for each in as_list(selection.get("by")) for name in each.split(JOINER) if name]


def satisfying(database: Database, condition: str, flag: str = "--where") -> pl.Series:
    """The names of the documents for which the user's SQL condition holds."""
    if database.guard:
        return database.guard.satisfying(condition, flag)
    with database.read() as session:
        view = session.connection.sql("FROM documents")
        try:
            return pl.DataFrame(view.filter(condition).select("name"))["name"]
        except duckdb.OutOfMemoryException:
            raise  # The database explains this one.
        except (duckdb.Error, pl.exceptions.PolarsError) as error:
            raise CorpusError(
                f"{flag} {condition}: {str(error).splitlines()[0]}\n"
                f"The fields are {', '.join(view.columns)}. Put text in single quotes."
            ) from None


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
