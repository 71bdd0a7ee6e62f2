"""Finds the quotations of documents that were stored without them."""

from corpusdb.store.session import Session
from corpusdb.text.language import language
from corpusdb.text.quotations import QuotationFinder

WORDS = 1_000_000  # About how many are held in memory at a time.
_EVERY_SENTENCE = (1, 2**31 - 1)


def add_quotations(session: Session) -> None:
    for documents, code, is_long in session.rows("quotations/batches", words=WORDS):
        pieces = [_EVERY_SENTENCE]
        if is_long:
            pieces = session.rows("quotations/pieces", document=documents[0], characters=6 * WORDS)
        finder = QuotationFinder(language(code))
        for first, last in pieces:
            chosen = {"documents": documents, "first": first, "last": last}
            finder.read(
                session.frame("quotations/sentences", **chosen),
                session.frame("quotations/occurrences", **chosen),
            )
        session.append("spans", finder.spans().rename({"document": "document_id"}))
