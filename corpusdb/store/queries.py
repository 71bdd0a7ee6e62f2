"""Runs the user's own SQL."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from corpusdb.errors import CorpusError, OutOfMemory, UsageError
from corpusdb.options import FilePath
from corpusdb.store import schema
from corpusdb.store.database import Database
from corpusdb.store.paging import in_stable_order
from corpusdb.store.session import Session, quoted

if TYPE_CHECKING:
    from polars import DataFrame

# Types that Polars cannot hold, or cannot write in every format.
_AS_TEXT = ("INTERVAL", "UNION", "VARIANT", "BIT", "BLOB", "BIGNUM", "TIME WITH", "GEOMETRY")
_NUMERIC = ("int", "integer", "float", "double", "decimal")  # How the names of such types end.
# Statements that change only tables whose schema they spell out.
_NAME_THEIR_TABLES = {"SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP"}


def run_query(
    database: Database, query: str | None, file: FilePath | None, write: bool
) -> DataFrame:
    """Return the rows of a query. If it changes private tables, stored results are deleted."""
    query = _query_text(query, file)
    if not write:
        with database.read() as session:
            return rows_of(session, query)
    from corpusdb.store import index_files, results

    with database.write() as session:
        schema.new_epoch(session)
        # A stored result is found by the documents and parts that its conditions selected, so the
        # user's own tables and macros cannot make it stale.
        if not _may_reach_private_tables(session, query):
            return rows_of(session, query)
        [(name,)] = session.execute("SELECT current_database()")
        before = _checksums(session, name)
        rows = rows_of(session, query)
        if _checksums(session, name) != before:
            results.forget_all(session, name)
            session.execute("UPDATE _store.documents SET stamp = hash(uuid())")
            index_files.forget(session)
        return rows


def _may_reach_private_tables(session: Session, query: str) -> bool:
    """Whether the query might change a private table. If not, their checksums can be skipped."""
    with suppress(duckdb.Error):
        kinds = {each.type.name for each in session.connection.extract_statements(query)}
        return (
            "_store" in query.lower()
            or "_results" in query.lower()
            or not kinds <= _NAME_THEIR_TABLES
        )
    return True


def _checksums(session: Session, database: str) -> dict[object, object]:
    """For each private table, a value that changes with its rows."""
    query = "SELECT count(*), sum(hash(t)) FROM {}.{}.{} AS t"
    return {
        table: session.execute(query.format(*map(quoted, (database, *table))))
        for table in session.rows("store/private_tables", database=database)
    }


def rows_of(session: Session, query: str, page: tuple[int, int] | None = None) -> DataFrame:
    """Return a query's rows. `page` is a limit and an offset, and needs a one-thread session."""
    import polars as pl

    with _relation(session, query, pl.exceptions.PolarsError, paged=bool(page)) as relation:
        rows = pl.DataFrame(relation.limit(*page) if page else relation)
    for column in rows.select(pl.col(pl.Date, pl.Datetime, pl.Datetime(time_zone="*"))):
        if column.dt.year().null_count() > column.null_count():
            raise UsageError(
                f"The column {column.name!r} holds an infinite or far too distant date. "
                "Cast it to VARCHAR."
            )
    return rows


def preview(
    database: Database, query: str | None, file: FilePath | None, most: int
) -> tuple[dict[str, list[Any]], set[str], int]:
    """Return the first rows by column, the names of the numeric columns, and the row count.

    This is for a terminal, which needs neither Polars nor all the rows.
    """
    with database.read() as session, _relation(session, _query_text(query, file)) as relation:
        types = dict(zip(relation.columns, relation.types, strict=True))
        numeric = {name for name, type_ in types.items() if type_.id.endswith(_NUMERIC)}
        cells = (quoted(n) if n in numeric else f"CAST({quoted(n)} AS VARCHAR)" for n in types)
        rows = relation.project(", ".join(cells)).limit(most + 1).fetchall()
        [(total,)] = relation.count("*").fetchall() if len(rows) > most else [(len(rows),)]
    return {name: [row[i] for row in rows[:most]] for i, name in enumerate(types)}, numeric, total


def _query_text(query: str | None, file: FilePath | None) -> str:
    if file is not None and query is None:
        from corpusdb.readers.decoding import read_text

        return read_text(file)
    if file is not None or query is None:
        raise UsageError("Give either a query or --file, as in: sql 'SELECT * FROM documents'")
    return query


@contextmanager
def _relation(
    session: Session, query: str, *errors: type[Exception], paged: bool = False
) -> Iterator[duckdb.DuckDBPyRelation]:
    """Give the query's relation. DuckDB's errors, and `errors`, become messages with a remedy."""
    expected: tuple[type[Exception], ...] = (duckdb.Error, *errors)
    try:
        relation = in_stable_order(session, query) if paged else session.connection.sql(query)
        if relation is None:
            raise UsageError("The query is empty. Try: SELECT * FROM documents")
        yield _portable(relation)
    except duckdb.OutOfMemoryException as error:
        raise OutOfMemory(f"{error}\nRaise --memory.") from None
    except expected as error:
        raise CorpusError(f"{error}\n{_remedy(error)}") from None


def _remedy(error: Exception) -> str:
    if "read-only" in str(error):
        return "Add --write to change the database."
    return "Nothing was changed. `SHOW TABLES` lists the views, and `DESCRIBE name` their columns."


def _portable(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Give columns distinct names, and types that survive every output format."""
    names = _distinct(relation.columns)
    columns = [_cast(f"#{index}", type_) for index, type_ in enumerate(relation.types, 1)]
    if names == relation.columns and all(column.startswith("#") for column in columns):
        return relation
    named = (f"{column} AS {quoted(name)}" for column, name in zip(columns, names, strict=True))
    return relation.project(", ".join(named))


def _cast(column: str, type_: DuckDBPyType) -> str:
    name = str(type_)
    if type_.id == "map" or (type_.id != "enum" and any(each in name for each in _AS_TEXT)):
        return f"CAST({column} AS VARCHAR)"
    if name == "HUGEINT":  # What every sum() of integers is.
        return f"CAST({column} AS BIGINT)"
    return column


def _distinct(names: list[str]) -> list[str]:
    """Number repeated names: `a, a` becomes `a, a_1`."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        unique = name
        while unique in result or (unique != name and unique in names):
            seen[name] += 1
            unique = f"{name}_{seen[name]}"
        result.append(unique)
    return result
