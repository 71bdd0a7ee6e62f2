"""Kleinberg's bursts of a word or phrase."""

import numpy as np
import polars as pl

from corpusdb.analyses.keywords import BURSTS
from corpusdb.analyses.keywords.timelines import Timelines, in_documents
from corpusdb.arrays import Ints
from corpusdb.errors import CorpusError
from corpusdb.feedback import collecting
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.counts import count_hits
from corpusdb.search.hits import Hits
from corpusdb.search.matcher import Matcher
from corpusdb.search.syntax import Word


def bursts(scope: Scope, query: str) -> pl.DataFrame:
    """Find the bursts of a query's hits, which are those that `search` finds."""
    with collecting() as hints:
        if not count_hits(scope, query)["hits"].sum():
            raise CorpusError(
                " ".join(hints) or f"“{query}” does not occur in the selected documents."
            )

    def compute(documents: Scope) -> Tables:
        matcher = Matcher(documents, query)
        rank, sentence = _hits(documents, matcher)
        hits = np.bincount(rank, minlength=len(documents.ids))
        words = documents.index.with_columns(lemma=_labels(matcher, query), hits=hits)
        words = documents.query("keywords/burst_labels", words=words.with_row_index())
        timelines = Timelines.from_hits(words, rank.astype(np.int64) << 32 | sentence)
        return {"bursts": in_documents(documents, timelines.only(hits > 0).bursts())}

    rows = run(BURSTS, scope, {"query": query}, compute, subject=query)["bursts"]
    return rows.with_columns(pl.col("lemma").str.strip_prefix("“").str.strip_suffix("”"))


def _hits(scope: Scope, matcher: Matcher) -> tuple[Ints, Ints]:
    """Each hit's text, as its index in the scope, and its sentence in that text."""

    def places(found: Hits) -> Ints:
        hits, segment = found.own, found.segment
        sentences = segment.sentences[segment.sentence_at(hits.at)]
        return np.array([matcher.ranks(hits), segment.position(hits.at), sentences], dtype=np.int32)

    rank, position, sentence = np.hstack([np.empty((3, 0), dtype=np.int32), *matcher.each(places)])
    return rank, scope.ranges.in_text(rank, position, sentence)


def _labels(matcher: Matcher, query: str) -> pl.Series:
    """Label each document's bursts: with the lemma for a query of one word, else the query."""
    labels = pl.repeat(query.strip(), len(matcher.meanings[0].documents), eager=True)
    for meaning in matcher.meanings:
        word = meaning.patterns[0][0]
        if isinstance(word, Word) and word.form == query.strip().lower():
            labels.scatter(np.flatnonzero(meaning.documents), word.lemma or word.form)
    return labels
