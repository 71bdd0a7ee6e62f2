"""The tables of one result, from memory or from the store."""

from collections.abc import Iterator, Mapping

import polars as pl

from corpusdb.analysis import Analysis, ResultTable
from corpusdb.errors import Changed
from corpusdb.results.scope import Scope
from corpusdb.store import results
from corpusdb.store.result_tables import columns_of

Tables = Mapping[str, pl.DataFrame]

_TYPES = {
    "INTEGER": pl.Int32(),
    "BIGINT": pl.Int64(),
    "DOUBLE": pl.Float64(),
    "VARCHAR": pl.String(),
    "BOOLEAN": pl.Boolean(),
}
_TYPES |= {f"{name}[]": pl.List(type_) for name, type_ in _TYPES.items()}


def conformed(analysis: Analysis, table: ResultTable, rows: pl.DataFrame | None) -> pl.DataFrame:
    """Give rows the table's declared columns, order and types. A missing value becomes NULL."""
    schema = pl.Schema({name: _TYPES[type_] for name, type_ in columns_of(analysis, table).items()})
    if rows is None:
        return schema.to_frame()
    absent = {name: None for name in schema if name not in rows}
    return rows.with_columns(**absent).select(schema.names()).cast(schema).fill_nan(None)


class Result(Tables):
    """A result's tables by name, labelled with documents and parts. Each is read on first use."""

    def __init__(
        self, analysis: Analysis, scope: Scope, runs: pl.DataFrame | None, computed: Tables
    ) -> None:
        """`runs` has the `document_id` and `run_id` of what is stored, and `computed` the rest."""
        self._analysis, self._scope, self._runs, self._computed = analysis, scope, runs, computed
        self._tables: dict[str, pl.DataFrame] = {}

    def only(self, scope: Scope) -> Result:
        """Narrow a result by document to some of its documents."""
        runs = self._runs
        if runs is not None:
            runs = runs.filter(pl.col("document_id").is_in(scope.ids))
        return Result(self._analysis, scope, runs, self._computed)

    def __iter__(self) -> Iterator[str]:
        return iter([table.name for table in self._analysis.tables] or self._computed)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> pl.DataFrame:
        if name not in self._tables:
            frames = [self._computed[name]] if name in self._computed else []
            if self._runs is not None and self._runs.height:
                frames.append(self._stored(name, self._runs))
            self._tables[name] = self._labelled(pl.concat(frames))
        return self._tables[name]

    def _stored(self, name: str, runs: pl.DataFrame) -> pl.DataFrame:
        with self._scope.database.read() as session:
            rows = results.load(session, name, runs, self._analysis.each == "document")
        if rows is None:  # Another program has just replaced it.
            raise Changed
        return rows

    def _labelled(self, rows: pl.DataFrame) -> pl.DataFrame:
        if self._analysis.each == "document":
            return self._scope.named(rows)
        if not self._scope.by:
            return rows.drop("part")
        values = self._scope.documents["part"].unique()
        typed = pl.col("part").replace_strict(values.cast(pl.String), values, default=None)
        return rows.with_columns(typed)
