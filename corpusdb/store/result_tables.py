"""Creates the tables and views that analyses declare. They lie outside the schema's version.

For a table `links`, `_results.links` has the rows, `by_run.links` shows those of every stored run,
and the view `links` shows those that are published.
"""

import hashlib
from typing import TYPE_CHECKING

from corpusdb.analysis import ANALYSES, Analysis, ResultTable
from corpusdb.feedback import notice
from corpusdb.store.session import Session, literal, quoted, statement

if TYPE_CHECKING:
    from polars import DataFrame


def columns_of(analysis: Analysis, table: ResultTable) -> dict[str, str]:
    """The SQL type of each column that a computation gives."""
    owner = {"document_id": "INTEGER"} if analysis.each == "document" else {"part": "VARCHAR"}
    return owner | table.types


def install(session: Session, analyses: list[Analysis] | None = None) -> None:
    """Bring the tables and views of these analyses, or of all, in line with their declarations."""
    stored = {name: rest for name, *rest in session.rows("results/result_tables")}
    taken = None
    tables = {t.name: (a, t) for a in analyses or ANALYSES.values() for t in a.tables}
    for name, (analysis, table) in tables.items():
        # A table's comment is a digest of its declaration, and so shows when that has changed.
        digest = hashlib.sha256(repr(table).encode()).hexdigest()[:16]
        old_digest, old_columns = stored.get(name, (None, None))
        if digest == old_digest:
            continue
        columns = {"run_id": "INTEGER", "row": "INTEGER"} | columns_of(analysis, table)
        if old_columns != [list(each) for each in columns.items()]:
            if old_columns:
                session.rows("results/delete_analyses", names=_analyses_with(table))
                delete_orphans(session)
            listed = ", ".join(f"{quoted(column)} {type_}" for column, type_ in columns.items())
            session.execute(f"CREATE OR REPLACE TABLE _results.{quoted(name)} ({listed})")
        session.execute(f"COMMENT ON TABLE _results.{quoted(name)} IS '{digest}'")
        taken = taken or {name for (name,) in session.rows("results/taken_names")}
        _define_views(session, analysis, table, name in taken)


def _analyses_with(table: ResultTable) -> list[str]:
    return [a.name for a in ANALYSES.values() if table.name in (each.name for each in a.tables)]


def _define_views(session: Session, analysis: Analysis, table: ResultTable, is_taken: bool) -> None:
    """Create a table's view in `by_run`, and its public view unless a user took the name."""
    name, kind = quoted(table.name), "document" if analysis.each == "document" else "cross_document"
    template = statement(f"results/{kind}_view").rstrip(";\n")

    def rows(condition: str) -> str:
        stored = template.replace("{table}", name).replace("{condition}", condition)
        reshaped = statement(table.view).rstrip(";\n") if table.view else "FROM stored"
        return f"WITH stored AS ({stored}) {reshaped}"

    session.execute(f"CREATE OR REPLACE VIEW by_run.{name} AS {rows('true')}")
    if is_taken:
        notice(f"The name {table.name} is taken, so its results are only in by_run.{table.name}.")
        return
    # Two analyses may have stored the same row.
    distinct = "DISTINCT" if len(_analyses_with(table)) > 1 else ""
    published = f"SELECT {distinct} * EXCLUDE (run) FROM ({rows('is_published')})"
    session.execute(f"CREATE OR REPLACE VIEW {name} AS {published}")
    comments = {column: comment for column, (_, comment) in table.columns.items()}
    comments.setdefault("document", "The document's name.")
    comments.setdefault("part", "The value of the --by field, as text; NULL without --by.")
    statements = [f"COMMENT ON VIEW {name} IS {literal(table.comment)}"] + [
        f"COMMENT ON COLUMN {name}.{quoted(column)} IS {literal(comments[column])}"
        for column in session.connection.table(name).columns
    ]
    session.execute(";".join(statements))


def delete_orphans(session: Session) -> None:
    """Delete the rows of runs that were deleted."""
    tables = [f"_results.{quoted(name)}" for name, *_ in session.rows("results/result_tables")]
    for table in (*tables, "_store.run_documents"):
        session.execute(f"DELETE FROM {table} WHERE run_id NOT IN (SELECT id FROM _store.runs)")


def delete_documents(session: Session, gone: DataFrame) -> None:
    """Delete the results by document of each `document_id` in `gone`."""
    stored = session.rows("results/result_tables")
    tables = [f"_results.{quoted(n)}" for n, _, columns in stored if columns[2][0] == "document_id"]
    for table in (*tables, "_store.run_documents"):
        session.execute(f"DELETE FROM {table} WHERE document_id IN (FROM gone)", gone=gone)
    filled = session.query(" UNION ".join(f"SELECT DISTINCT run_id FROM {each}" for each in tables))
    if session.rows("results/delete_empty_runs", filled=filled):
        delete_orphans(session)
