"""Finds the names of documents that were stored without them."""

import polars as pl

from corpusdb.store import quotations
from corpusdb.store.session import Session
from corpusdb.text.language import language
from corpusdb.text.names import find_names
from corpusdb.text.names.tokens import STRETCH


def add_names(session: Session) -> None:
    for documents, code, is_long in session.rows("quotations/batches", words=quotations.WORDS):
        stretches = [(1, 2**31 - 1)]
        if is_long:
            stretches = session.rows("names/stretches", document=documents[0], words=STRETCH)
        for first, last in stretches:
            chosen = {"documents": documents, "first": first, "last": last}
            occurrences = session.frame("names/occurrences", **chosen)
            used = occurrences.select(pl.col("word").unique())
            words = session.frame("names/forms", used=used)
            index = pl.col("word").replace_strict(words["id"], range(words.height))
            lines = session.frame("names/lines", **chosen)
            found = find_names(
                words["form"], occurrences.with_columns(index), lines, language(code)
            )
            session.append("spans", found.rename({"document": "document_id"}))
