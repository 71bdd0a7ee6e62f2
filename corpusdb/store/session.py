"""Runs the statements under sql/ on an open connection."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import duckdb

from corpusdb import resources

if TYPE_CHECKING:  # A small query from the command line does without Polars.
    from polars import DataFrame


class _Stream:
    """Offers a frame through the Arrow C interface alone, or DuckDB would ask for pyarrow."""

    def __init__(self, frame: "DataFrame") -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__()


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def literal(text: str) -> str:
    """For the few places where DuckDB takes no parameter."""
    return "'" + text.replace("'", "''") + "'"


def statement(name: str) -> str:
    return resources.text(f"sql/{name}.sql")


class Session:
    """Each keyword argument is a named parameter or, if it is a frame, a table of that name."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def frame(self, name: str, columns: Sequence[str] = (), /, **inputs: Any) -> "DataFrame":
        """All the statement's columns, or only some, which spares reading the others."""
        import polars as pl

        relation = self.connection.sql(statement(name), params=self._bind(inputs))
        return pl.DataFrame(relation.select(*columns) if columns else relation)

    def rows(self, name: str, /, **inputs: Any) -> list[tuple[Any, ...]]:
        return self.execute(statement(name), **inputs)

    def execute(self, text: str, /, **inputs: Any) -> list[tuple[Any, ...]]:
        return self.connection.execute(text, self._bind(inputs)).fetchall()

    def append(self, table: str, frame: "DataFrame") -> None:
        """Add rows to a private table, matching columns by name."""
        if frame.height:
            self.execute(f"INSERT INTO _store.{quoted(table)} BY NAME FROM staged", staged=frame)

    def delete(self, table: str, column: str, values: list[int]) -> None:
        if values:
            target = f"_store.{quoted(table)} WHERE {quoted(column)}"
            self.execute(f"DELETE FROM {target} IN (SELECT unnest($values))", values=values)

    def new_ids(self, count: int) -> range:
        """Ids are never reused, so a late result cannot attach itself to another document."""
        [(last,)] = self.rows("store/new_ids", count=count)
        return range(last - count + 1, last + 1)

    def _bind(self, inputs: dict[str, Any]) -> dict[str, Any]:
        parameters = {}
        for name, value in inputs.items():
            if hasattr(value, "__arrow_c_stream__"):
                self.connection.register(name, _Stream(value))
            else:
                parameters[name] = value
        return parameters
