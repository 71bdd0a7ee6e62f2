"""Runs the user's own SQL."""

from collections import Counter

import duckdb
import polars as pl
from duckdb.sqltypes import DuckDBPyType

from corpusdb.errors import CorpusError, UsageError
from corpusdb.options import FilePath
from corpusdb.store import schema
from corpusdb.store.database import Database
from corpusdb.store.session import Session, quoted

# Types that Polars cannot hold, or cannot write in every format.
_AS_TEXT = ("INTERVAL", "UNION", "VARIANT", "BIT", "BLOB", "BIGNUM", "TIME WITH", "GEOMETRY")


def run_query(
    database: Database, query: str | None, file: FilePath | None, write: bool
) -> pl.DataFrame:
    if file is not None and query is None:
        from corpusdb.readers.decoding import read_text

        query = read_text(file)
    elif file is not None or query is None:
        raise UsageError("Give either a query or --file, as in: sql 'SELECT * FROM documents'")
    with database.write() if write else database.read() as session:
        if write:
            schema.new_epoch(session)
        return rows_of(session, query)


def rows_of(session: Session, query: str, page: tuple[int, int] | None = None) -> pl.DataFrame:
    """`page` is a limit and an offset."""
    try:
        relation = session.connection.sql(query)
        if relation is None:
            raise UsageError("The query is empty. Try: SELECT * FROM documents")
        relation = _portable(relation)
        return pl.DataFrame(relation.limit(*page) if page else relation)
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise CorpusError(f"{error}\n{_remedy(error)}") from None


def _remedy(error: Exception) -> str:
    if isinstance(error, duckdb.OutOfMemoryException):
        return "Raise --memory."
    if "read-only" in str(error):
        return "Add --write to change the database."
    return "Nothing was changed. `SHOW TABLES` lists the views, and `DESCRIBE name` their columns."


def _portable(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Give columns distinct names, and types that survive every output format."""
    names = _distinct(relation.columns)
    columns = [_cast(f"#{index}", type_) for index, type_ in enumerate(relation.types, 1)]
    if names == relation.columns and all(column.startswith("#") for column in columns):
        return relation
    return relation.project(
        ", ".join(
            f"{column} AS {quoted(name)}" for column, name in zip(columns, names, strict=True)
        )
    )


def _cast(column: str, type_: DuckDBPyType) -> str:
    name = str(type_)
    if type_.id == "map" or (type_.id != "enum" and any(each in name for each in _AS_TEXT)):
        return f"CAST({column} AS VARCHAR)"
    if name == "HUGEINT":  # What every sum() of integers is.
        return f"CAST({column} AS BIGINT)"
    return column


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        unique = name
        while unique in result or (unique != name and unique in names):
            seen[name] += 1
            unique = f"{name}_{seen[name]}"
        result.append(unique)
    return result
