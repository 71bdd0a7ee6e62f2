"""Stores the results of analyses, finds and publishes them, and forgets stale ones."""

import json
from dataclasses import dataclass

import polars as pl

from corpusdb.analysis import Analysis
from corpusdb.feedback import Message
from corpusdb.store import result_tables, schema
from corpusdb.store.session import Session, quoted
from corpusdb.version import __version__

KEPT_RESULTS = 8  # Of each analysis, besides those that the views show.


@dataclass(frozen=True)
class Key:
    """What a result is stored under."""

    analysis: Analysis
    options: str  # As JSON.
    subject: str  # A digest of the selection, or a word. Results on different words coexist.

    @property
    def parameters(self) -> dict[str, object]:
        own = {"options": self.options, "subject": self.subject}
        return own | {"analysis": self.analysis.name, "version": self.analysis.version}


def find(session: Session, key: Key, documents: list[int]) -> pl.DataFrame:
    """`document_id`, `run_id` and `is_published` for each document that has this result."""
    return session.frame("results/find_runs", wanted=_frame(documents), **key.parameters)


def notices(session: Session, runs: list[int]) -> list[str]:
    """The notices that these runs gave while they were computed."""
    return [Message(*json.loads(each)) for (each,) in session.rows("results/notices", runs=runs)]


def load(
    session: Session, table: str, runs: pl.DataFrame, by_document: bool
) -> pl.DataFrame | None:
    """The rows for each `document_id` and `run_id` of `runs`, in order; None if any is gone."""
    wanted, keys = runs["document_id", "run_id"], "document_id, run_id" if by_document else "run_id"
    if session.rows("results/count_stored", wanted=wanted) != [(runs.height,)]:
        return None
    rows = f"_results.{quoted(table)} SEMI JOIN wanted USING ({keys})"
    return session.query(
        f"SELECT * EXCLUDE (run_id, row) FROM {rows} ORDER BY run_id, row", wanted=wanted
    )


def save(
    session: Session,
    key: Key,
    documents: list[int],
    tables: dict[str, pl.DataFrame],
    messages: list[str],
) -> int:
    """Store a run, unpublished, and return its id."""
    analysis = key.analysis
    result_tables.install(session, [analysis])
    [run_id] = session.new_ids(1)
    parts = [json.dumps([each.cause, each.advice]) for each in map(Message, messages)]
    is_cross_document = analysis.each != "document"
    facts = {"release": __version__, "is_cross_document": is_cross_document, "notices": parts}
    session.rows("results/add_run", id=run_id, **facts, **key.parameters)
    session.append(
        "run_documents", _frame(documents).with_columns(run_id=run_id, is_published=False)
    )
    for name, frame in tables.items():
        session.append(name, frame.with_row_index("row").with_columns(run_id=run_id), "_results")
    if session.rows("results/delete_old_runs", analysis=analysis.name, kept=KEPT_RESULTS):
        result_tables.delete_orphans(session)
    return run_id


def publish(session: Session, key: Key, runs: pl.DataFrame) -> None:
    """Make the views show these results, each a `document_id` and a `run_id`."""
    name, wanted = key.analysis.name, runs["document_id", "run_id"]
    if key.analysis.each != "document":
        session.rows("results/publish_run", analysis=name, id=runs["run_id"][0])
        return
    session.rows("results/publish_documents", analysis=name, subject=key.subject, wanted=wanted)


def forget_cross_document_results(session: Session, documents: list[int]) -> None:
    """Delete the results that span these documents, and so depend on their names and metadata."""
    if documents:
        schema.new_epoch(session)
        if session.rows("results/delete_cross_document_runs", documents=documents):
            result_tables.delete_orphans(session)


def forget_documents(session: Session, documents: list[int]) -> None:
    """Delete every result that rests on these documents."""
    forget_cross_document_results(session, documents)
    result_tables.delete_documents(session, _frame(documents))


def forget_query_results(session: Session, documents: list[int]) -> None:
    """Delete the results on these documents that may depend on what a typed word means."""
    forget_cross_document_results(session, documents)
    if session.rows("edits/delete_query_runs", documents=documents):
        result_tables.delete_orphans(session)


def forget_all(session: Session, database: str) -> None:
    """Delete every stored result. `database` is DuckDB's name for the file."""
    session.execute(f"USE {quoted(database)}.main; DELETE FROM _store.runs")
    result_tables.delete_orphans(session)


def _frame(documents: list[int]) -> pl.DataFrame:
    return pl.Series("document_id", documents, pl.Int32).to_frame()
