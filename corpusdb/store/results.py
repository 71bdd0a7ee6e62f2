"""Stores the results of analyses, finds those that can be reused, and forgets stale ones."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from corpusdb.store import schema
from corpusdb.store.session import Session, quoted
from corpusdb.version import __version__

# Every row of these tables belongs to one run and one document.
_TABLES = ("keywords", "autocorrelations", "bursts", "profile", "run_documents")

# Analyses whose result rests on all the selected documents together, and their tables.
JOINT_TABLES = {
    "growth": ("growth", "growth_rises"),
    "diversity": ("diversity",),
    "segments": ("segments", "segmentations", "segment_lemmas", "segment_series"),
    "discovery": ("terms", "links", "bridges", "whispers", "passages"),
    "keyness": ("keyness",),
    "distances": ("distances", "distance_tree"),
}
KEPT_RUNS = 8  # Of each joint analysis; the views show the one asked for last.


@dataclass(frozen=True)
class _Run:
    analysis: str
    options: Mapping[str, Any]
    subject: str = ""

    @property
    def _key(self) -> dict[str, str]:
        options = json.dumps(self.options, sort_keys=True, ensure_ascii=False)
        return {"analysis": self.analysis, "options": options, "version": __version__}

    def _add(self, session: Session, documents: list[int], tables: dict[str, pl.DataFrame]) -> int:
        [run_id] = session.new_ids(1)
        session.rows("store/add_run", id=run_id, subject=self.subject, **self._key)
        covered = pl.DataFrame({"document_id": documents})
        for table, frame in (tables | {"run_documents": covered}).items():
            session.append(table, frame.with_columns(run_id=run_id))
        return run_id


class DocumentRun(_Run):
    """An analysis whose result for one document does not depend on the others.

    Results on different subjects, such as words, stand side by side.
    """

    def missing(self, session: Session, documents: list[int]) -> list[int]:
        """The documents that have no stored result under these options."""
        done = {id_ for (id_,) in session.rows("store/run_covers", **self._key)}
        return [id_ for id_ in documents if id_ not in done]

    def save(self, session: Session, documents: list[int], tables: dict[str, pl.DataFrame]) -> None:
        earlier = session.frame(
            "store/superseded", analysis=self.analysis, subject=self.subject, documents=documents
        )
        if earlier.height:
            for table in _TABLES:
                session.execute(
                    f"DELETE FROM _store.{table} WHERE (run_id, document_id) IN (FROM earlier)",
                    earlier=earlier,
                )
            session.rows("store/delete_empty_runs")
        self._add(session, documents, tables)


class JointRun(_Run):
    """An analysis of a whole selection, which its subject identifies."""

    def find(self, session: Session) -> tuple[int, bool] | None:
        """The id of a stored result, and whether the views show it."""
        rows = session.rows("store/find_run", subject=self.subject, **self._key)
        return (rows[0][0], rows[0][1]) if rows else None

    def load(self, session: Session, run_id: int) -> dict[str, pl.DataFrame]:
        query = "SELECT * EXCLUDE (run_id, row) FROM _store.{} WHERE run_id = $id ORDER BY row"
        return {
            table: pl.DataFrame(session.connection.sql(query.format(table), params={"id": run_id}))
            for table in JOINT_TABLES[self.analysis]
        }

    def save(self, session: Session, documents: list[int], tables: dict[str, pl.DataFrame]) -> None:
        numbered = {table: frame.with_row_index("row") for table, frame in tables.items()}
        self.show(session, self._add(session, documents, numbered))
        _delete_joint(
            session, session.rows("store/old_runs", analysis=self.analysis, kept=KEPT_RUNS)
        )

    def show(self, session: Session, run_id: int) -> None:
        session.rows("store/show_run", analysis=self.analysis, id=run_id)


def _delete_joint(session: Session, runs: list[tuple[Any, ...]]) -> None:
    for analysis in {analysis for _, analysis in runs}:
        ids = [id_ for id_, each in runs if each == analysis]
        for table in (*JOINT_TABLES[analysis], "run_documents"):
            session.delete(table, "run_id", ids)
        session.delete("runs", "id", ids)


def forget_joint_results(session: Session, documents: list[int]) -> None:
    """They hold names, parts and an order, so they also go when a name or metadata changes."""
    if documents:
        schema.new_epoch(session)
    _delete_joint(session, session.rows("store/joint_runs", documents=documents))


def forget_documents(session: Session, documents: list[int]) -> None:
    forget_joint_results(session, documents)
    for table in _TABLES:
        session.delete(table, "document_id", documents)
    session.rows("store/delete_empty_runs")


def forget_all(session: Session, database: str) -> None:
    """Delete every stored result. `database` is DuckDB's name for the file."""
    for table, holds_results in session.rows("store/private_tables", database=database):
        if holds_results:
            session.execute(f"DELETE FROM {quoted(database)}._store.{quoted(table)}")
