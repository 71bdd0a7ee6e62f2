"""Runs the statements under sql/ on an open connection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import duckdb

from corpusdb import resources

if TYPE_CHECKING:  # A small query from the command line does without Polars.
    from polars import DataFrame


class _Stream:
    """Offers a frame through the Arrow C interface alone, or DuckDB would ask for pyarrow."""

    def __init__(self, frame: DataFrame) -> None:
        self.frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__()


def quoted(identifier: str) -> str:
    """Quote the name of a table or column for SQL."""
    return '"' + identifier.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Quote a string for SQL, for the few places where DuckDB takes no parameter."""
    return "'" + text.replace("'", "''") + "'"


def statement(name: str) -> str:
    """The text of an SQL file, such as `store/files`."""
    return resources.text(f"sql/{name}.sql")


class Session:
    """Runs SQL on a connection: `frame` and `rows` take a file's name, `query` and `execute` text.

    Each keyword argument is a named parameter or, if it is a frame, a table of that name.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.rows_read = 0

    def frame(self, name: str, columns: Sequence[str] = (), /, **inputs: Any) -> DataFrame:
        """Return an SQL file's rows as a frame. With `columns`, the others are not read."""
        return self.query(statement(name), columns, **inputs)

    def query(self, text: str, columns: Sequence[str] = (), /, **inputs: Any) -> DataFrame:
        import polars as pl

        with self.bound(inputs) as parameters:
            relation = self.connection.sql(text, params=parameters)
            frame = pl.DataFrame(relation.select(*columns) if columns else relation)
        self.rows_read += frame.height
        return frame

    def rows(self, name: str, /, **inputs: Any) -> list[tuple[Any, ...]]:
        return self.execute(statement(name), **inputs)

    def execute(self, text: str, /, **inputs: Any) -> list[tuple[Any, ...]]:
        with self.bound(inputs) as parameters:
            return self.connection.execute(text, parameters).fetchall()

    def append(self, table: str, frame: DataFrame, schema: str = "_store") -> None:
        """Add rows to a private table, matching columns by name."""
        if frame.height:
            self.execute(f"INSERT INTO {schema}.{quoted(table)} BY NAME FROM staged", staged=frame)

    def new_ids(self, count: int) -> range:
        """Reserve ids. None is ever reused, so a late result cannot attach to another document."""
        [(last,)] = self.rows("store/new_ids", count=count)
        return range(last - count + 1, last + 1)

    @contextmanager
    def bound(self, inputs: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Register the frames among the inputs as tables, and give the rest as parameters."""
        streams = {n: _Stream(v) for n, v in inputs.items() if hasattr(v, "__arrow_c_stream__")}
        for name, stream in streams.items():
            self.connection.register(name, stream)
        yield {name: value for name, value in inputs.items() if name not in streams}
        # A transaction keeps all that was ever registered in it, so the rows are freed here.
        for stream in streams.values():
            stream.frame = stream.frame.clear()
