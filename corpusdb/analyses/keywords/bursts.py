"""Kleinberg's bursts of a word or phrase."""

import numpy as np
import polars as pl

from corpusdb.analyses.keywords import BURSTS
from corpusdb.analyses.keywords.timelines import Timelines
from corpusdb.arrays import Ints
from corpusdb.errors import CorpusError
from corpusdb.feedback import collecting
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.counts import count_hits
from corpusdb.search.matcher import Finder
from corpusdb.search.syntax import Word


def bursts(scope: Scope, query: str) -> pl.DataFrame:
    """One row a burst of the query's hits, which are those of `search`."""
    with collecting() as hints:
        if not count_hits(scope, query)["hits"].sum():
            raise CorpusError(
                " ".join(hints) or f"“{query}” does not occur in the selected documents."
            )

    def compute(documents: Scope) -> Tables:
        finder = Finder(documents, query)
        rank, sentence = _hits(finder)
        hits = np.bincount(rank, minlength=len(documents.ids))
        words = documents.index.with_columns(lemma=_labels(finder, query), hits=hits)
        words = documents.query("keywords/burst_labels", words=words.with_row_index())
        timelines = Timelines.from_hits(words, rank.astype(np.int64) << 32 | sentence)
        return {"bursts": timelines.only(hits > 0).bursts()}

    rows = run(BURSTS, scope, {"query": query}, compute, subject=query)["bursts"]
    return rows.with_columns(pl.col("lemma").str.strip_prefix("“").str.strip_suffix("”"))


def _hits(finder: Finder) -> tuple[Ints, Ints]:
    """Each hit's document rank and sentence."""
    pieces = [np.empty((2, 0), dtype=np.int32)]
    for found in (each.own for each in finder.found()):
        sentences = found.block.sentences[found.block.sentence_at(found.at)]
        pieces.append(np.array([finder.ranks(found), sentences], dtype=np.int32))
    rank, sentence = np.hstack(pieces)
    return rank, sentence


def _labels(finder: Finder, query: str) -> pl.Series:
    """For each document, the lemma that one word stands for there; else the query."""
    labels = pl.repeat(query.strip(), len(finder.meanings[0].documents), eager=True)
    for meaning in finder.meanings:
        word = meaning.patterns[0][0]
        if isinstance(word, Word) and word.form == query.strip().lower():
            labels.scatter(np.flatnonzero(meaning.documents), word.lemma or word.form)
    return labels
