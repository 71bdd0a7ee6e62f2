"""Fetches sentences from anywhere in the corpus."""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints
from corpusdb.results.scope import Scope
from corpusdb.store.session import Session


class _RowIndex:
    """The rowid of each document's first sentence. DuckDB may move rows when it reclaims space."""

    def __init__(self, session: Session) -> None:
        self.find(session)

    def find(self, session: Session) -> None:
        ids, rows = session.frame("search/first_sentences").to_numpy().T
        first = np.zeros(ids.max() + 1, dtype=np.int64)
        first[ids] = rows
        self._first = first

    def fetch(self, session: Session, documents: Ints, sentences: Ints) -> pl.Series | None:
        """Read the sentences by rowid. Returns None if the rows have moved."""
        rows = self._first[documents] + sentences - 1
        found = session.frame("search/sentences_by_row", wanted=pl.DataFrame({"row": rows}))
        stored, document, sentence = (column.to_numpy() for column in found.drop("text"))
        if not len(stored):
            return None
        order = np.argsort(stored, kind="stable")
        order = order.take(stored[order].searchsorted(rows), mode="clip")
        if (document[order] != documents).any() or (sentence[order] != sentences).any():
            return None
        return found["text"].rechunk().gather(order)


def sentence_texts(scope: Scope, documents: Ints, sentences: Ints) -> pl.Series:
    """The text of each of these sentences, which must exist."""
    if not len(documents):
        return pl.Series("text", dtype=pl.String)
    rows = scope.database.cached("sentence rows", _RowIndex)
    with scope.database.read() as session:
        if (texts := rows.fetch(session, documents, sentences)) is not None:
            return texts
        rows.find(session)
        wanted = pl.DataFrame({"document_id": documents, "sentence": sentences}).with_row_index()
        return session.frame("search/sentences_by_number", wanted=wanted)["text"]
