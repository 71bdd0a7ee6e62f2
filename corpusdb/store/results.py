"""Stores the results of analyses, finds those that can be reused, and forgets stale ones."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from corpusdb.errors import CorpusError
from corpusdb.store.session import Session
from corpusdb.version import __version__

# Every row of these tables belongs to one run and one document.
_TABLES = ("keywords", "autocorrelations", "bursts", "run_documents")


@dataclass(frozen=True)
class Run:
    """An analysis whose result for one document does not depend on the other documents."""

    analysis: str
    options: Mapping[str, Any]
    subject: str = ""  # Results on different subjects, such as words, stand side by side.

    @property
    def _key(self) -> dict[str, str]:
        options = json.dumps(self.options, sort_keys=True, ensure_ascii=False)
        return {"analysis": self.analysis, "options": options, "version": __version__}

    def missing(self, session: Session, documents: list[int]) -> list[int]:
        """The documents that have no stored result under these options."""
        done = {id_ for (id_,) in session.rows("store/run_covers", **self._key)}
        return [id_ for id_ in documents if id_ not in done]

    def save(self, session: Session, documents: list[int], tables: dict[str, pl.DataFrame]) -> None:
        require_documents(session, documents)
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
        [run_id] = session.new_ids(1)
        session.rows("store/add_run", id=run_id, subject=self.subject, **self._key)
        covered = pl.DataFrame({"document_id": documents})
        for table, frame in (tables | {"run_documents": covered}).items():
            session.append(table, frame.with_columns(run_id=run_id))


def require_documents(session: Session, documents: list[int]) -> None:
    [(present,)] = session.rows("store/count_documents", documents=documents)
    if present != len(documents):
        raise CorpusError(
            "Documents changed while they were being analysed. Run the command again."
        )


def forget_documents(session: Session, documents: list[int]) -> None:
    for table in _TABLES:
        session.delete(table, "document_id", documents)
    session.rows("store/delete_empty_runs")
