"""Finds the names of documents that were stored without them."""

from itertools import count

import polars as pl

from corpusdb.store import quotations
from corpusdb.store.session import Session
from corpusdb.text.language import language
from corpusdb.text.names import find_names
from corpusdb.text.names.tokens import STRETCH


def add_names(session: Session) -> None:
    for documents, code, _ in session.rows("quotations/batches", words=quotations.WORDS):
        for first in count(1, STRETCH):
            chosen = {"documents": documents, "first": first, "last": first + STRETCH - 1}
            occurrences = session.frame("names/occurrences", **chosen)
            if occurrences.is_empty():
                break
            used = occurrences.select(pl.col("word").unique())
            words = session.frame("names/forms", used=used)
            index = pl.col("word").replace_strict(words["id"], range(words.height))
            lines = session.frame("names/lines", **chosen)
            found = find_names(
                words["form"], occurrences.with_columns(index), lines, language(code)
            )
            session.append("spans", found.rename({"document": "document_id"}))
