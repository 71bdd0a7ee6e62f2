"""Kleinberg's bursts of a word or phrase."""

import numpy as np
import polars as pl

from corpusdb.analyses.keywords import BURSTS
from corpusdb.analyses.keywords.timelines import Timelines, in_documents
from corpusdb.arrays import Ints
from corpusdb.errors import CorpusError
from corpusdb.feedback import collecting
from corpusdb.index.mentions import Mentions
from corpusdb.index.ranges import Ranges
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.counts import count_hits
from corpusdb.search.matcher import Matcher
from corpusdb.search.syntax import Word
from corpusdb.terms.units import in_unit


def bursts(scope: Scope, query: str, unit: str = "lemma") -> pl.DataFrame:
    """Find the bursts of a query's hits, which are those that `search` finds."""
    with collecting() as hints:
        if not count_hits(scope, query)["hits"].sum():
            raise CorpusError(
                " ".join(hints) or f"“{query}” does not occur in the selected documents."
            )

    def compute(documents: Scope) -> Tables:
        matcher, selected = Matcher(documents, query), documents.ranges
        (first, sizes), labels = matcher.offsets(), _labels(matcher, query)
        if terms := in_unit(documents, unit, each_text=True).terms:
            first, labels = _as_terms(selected, terms, first, sizes, labels)
        row = selected.range_at(first)
        rank, sentence = selected.text[row], selected.sentence_at(first) - selected.skipped[row]
        hits = np.bincount(rank, minlength=len(documents.ids))
        words = documents.index.with_columns(lemma=labels, hits=hits).with_row_index()
        words = documents.query("keywords/burst_labels", words=words)
        timelines = Timelines.from_hits(words, rank.astype(np.int64) << 32 | sentence)
        return {"bursts": in_documents(documents, timelines.only(hits > 0).bursts())}

    rows = run(BURSTS, scope, {"query": query, "unit": unit}, compute, subject=query)["bursts"]
    return rows.with_columns(pl.col("lemma").str.strip_prefix("“").str.strip_suffix("”"))


def _as_terms(
    selected: Ranges, terms: Mentions, first: Ints, sizes: Ints, labels: pl.Series
) -> tuple[Ints, pl.Series]:
    """Take the hits in each text as the term that most of them are, and give all its mentions.

    That may be no term, but the words by themselves. A hit that is a part of a term does not count.
    """
    row = terms.holding(first)
    is_free = (row < 0) & (terms.holding(first + sizes - 1) < 0)
    begins, lengths, ids = (
        np.concatenate([each, [0]])[row] for each in (terms.first, terms.sizes, terms.word_id)
    )
    text = selected.text[selected.range_at(first)]
    hits = pl.DataFrame({"text": text, "word_id": ids, "first": first}).cast(pl.Int64)
    hits = hits.filter(is_free | ((begins == first) & (lengths == sizes)))
    chosen = hits.group_by("text").agg(pl.col("word_id").mode().min())
    text = selected.text[selected.range_at(terms.first)]
    mentions = pl.DataFrame({"text": text, "word_id": terms.word_id, "first": terms.first})
    every = pl.concat([hits.filter(word_id=0), mentions.cast(pl.Int64)])
    named = chosen.join(terms.table.cast({"word_id": pl.Int64}), on="word_id")
    found = every.join(chosen, on=["text", "word_id"])["first"].to_numpy()
    return found, labels.scatter(named["text"], named["term"])


def _labels(matcher: Matcher, query: str) -> pl.Series:
    """Label each document's bursts: with the lemma for a query of one word, else the query."""
    labels = pl.repeat(query.strip(), len(matcher.meanings[0].documents), eager=True)
    for meaning in matcher.meanings:
        word = meaning.patterns[0][0]
        if isinstance(word, Word) and word.form == query.strip().lower():
            labels.scatter(np.flatnonzero(meaning.documents), word.lemma or word.form)
    return labels
