"""Finds the documents that a name or an SQL condition selects."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from unicodedata import normalize

import duckdb
import polars as pl

from corpusdb.errors import CorpusError, suggestion
from corpusdb.store.database import Database
from corpusdb.store.session import quoted


class BadCondition(CorpusError):
    """A user's SQL condition cannot be run."""


def satisfying(database: Database, condition: str, cases: pl.DataFrame | None = None) -> pl.Series:
    """The names of the documents for which the user's SQL condition holds.

    With `cases`, each a document's `name` with some fields of spans, it is their `_case` instead.
    """
    if database.guard:
        return database.guard.satisfying(condition, cases)
    with database.read() as session:
        tables, query = {}, "FROM documents"
        if cases is not None:
            own = session.connection.sql(query).columns
            kept = "".join(f", d.{quoted(name)}" for name in own if name not in cases)
            query = f"SELECT c.*{kept} FROM _cases AS c JOIN documents AS d USING (name)"
            tables = {"_cases": cases}
        try:
            with session.bound(tables):
                view = session.connection.sql(query).filter(condition)
                return pl.DataFrame(view.select("_case" if tables else "name")).to_series()
        except duckdb.OutOfMemoryException:
            raise  # The database explains this one.
        except (duckdb.Error, pl.exceptions.PolarsError) as error:
            raise BadCondition(str(error).splitlines()[0][:5000]) from None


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
