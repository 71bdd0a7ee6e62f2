"""Kleinberg's bursts of one word."""

import polars as pl

from corpusdb.analyses.scope import Scope
from corpusdb.analyses.timelines import load_timelines
from corpusdb.analyses.units import typed
from corpusdb.errors import CorpusError, suggestion
from corpusdb.store.results import DocumentRun
from corpusdb.store.session import Session


def bursts(scope: Scope, word: str) -> pl.DataFrame:
    with scope.database.read() as session:
        lemma = find_lemma(session, scope, word)
        run = DocumentRun("bursts", {"lemma": lemma}, subject=lemma)
        words = session.frame(
            "analyses/lemma_words", lemma=lemma, documents=run.missing(session, scope.ids)
        )
        timelines = load_timelines(session, words)
    if words.height:
        found = timelines.bursts()
        with scope.database.write() as session:
            run.save(session, words["document_id"].to_list(), {"bursts": found})
    return scope.stored("analyses/bursts", lemmas=[lemma])


def find_lemma(session: Session, scope: Scope, word: str) -> str:
    """The word itself if it is a lemma of the selection, else the commonest lemma of that form."""
    word = typed(word)
    if found := session.rows("analyses/find_lemma", word=word, documents=scope.ids):
        return str(found[0][0])
    near = [row[0] for row in session.rows("analyses/near_lemmas", word=word, documents=scope.ids)]
    raise CorpusError(
        f"{word!r} does not occur in the selected documents."
        + (suggestion(word, near) or " Give one word, and check its spelling.")
    )
