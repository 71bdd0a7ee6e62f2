"""Kleinberg's bursts of a word or phrase."""

import numpy as np
import polars as pl

from corpusdb.analyses.hints import hints
from corpusdb.analyses.hits import Finder
from corpusdb.analyses.scope import Scope
from corpusdb.analyses.timelines import Timelines
from corpusdb.arrays import Ints, changes
from corpusdb.errors import CorpusError
from corpusdb.query.syntax import Word
from corpusdb.store.results import DocumentRun


def bursts(scope: Scope, query: str) -> pl.DataFrame:
    """One row a burst of the query's hits, which are those of `search`."""
    finder = Finder(scope, query)
    rank, sentence = _hits(finder)
    if not len(rank):
        causes = hints(scope, finder.meanings)
        raise CorpusError(
            " ".join(causes) or f"“{query}” does not occur in the selected documents."
        )
    hits = np.bincount(rank, minlength=len(scope.ids))
    keys = np.sort(rank.astype(np.int64) << 32 | sentence)
    keys = keys[changes(keys)]
    counts = np.bincount(keys >> 32, minlength=len(scope.ids))
    words = scope.index.select("document_id", lemma=_labels(finder, query), length="sentences")
    found = Timelines(words, counts, keys & 0xFFFFFFFF).only(counts > 0).bursts()
    _store(scope, query, words.with_columns(hits=hits).filter(hits > 0), found)
    labels = scope.index.drop("language", "words", "sentences")
    rows = labels.join(found, on="document_id", maintain_order="left_right").drop("document_id")
    return rows.with_columns(pl.col("level", "first_sentence", "last_sentence").cast(pl.Int32))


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


def _store(scope: Scope, query: str, words: pl.DataFrame, found: pl.DataFrame) -> None:
    """Hits that are not just a lemma's occurrences get quotes, to tell them from `keywords`' rows."""
    run = DocumentRun("bursts", {"query": query}, subject=query)
    with scope.database.read() as session:
        missing = run.missing(session, words["document_id"].to_list())
        words = words.filter(pl.col("document_id").is_in(missing))
        labels = session.frame("analyses/burst_labels", words=words) if missing else None
    if labels is not None:
        with scope.database.write() as session:
            run.save(
                session, missing, {"bursts": found.drop("lemma").join(labels, on="document_id")}
            )
