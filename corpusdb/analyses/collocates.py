"""Collocates, counted as in Evert's surface co-occurrence: a word in two windows counts once."""

import numpy as np
import polars as pl

from corpusdb.analyses.hits import Finder, Found
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.lists import by_part, recent
from corpusdb.analyses.scope import Scope
from corpusdb.analyses.stopwords import WordFilter
from corpusdb.arrays import Floats, Ints, ranges
from corpusdb.declarations import CollocateOptions
from corpusdb.stats.association import log_likelihood


def collocates(scope: Scope, query: str, options: CollocateOptions) -> pl.DataFrame:
    window = None if options["sentence"] else options["window"]
    floor = options["min_frequency"] or (5 if options["sort"] == "mi" else 1)
    asked = query, window, options["sort"], WordFilter.load(options), floor
    return recent(scope, ("collocates", *asked), lambda: _collocates(scope, *asked))


def _collocates(
    scope: Scope, query: str, window: int | None, sort: str, unwanted: WordFilter, floor: int
) -> pl.DataFrame:
    lexicon = Lexicon.of(scope)
    stopped = lexicon.stopped(scope, unwanted)

    def count(part: Scope) -> pl.DataFrame:
        hits = 0
        around, inside = np.zeros((2, len(lexicon.sizes)), dtype=np.int64)
        for found in Finder(part, query).found():
            hits += len(found.own.at)
            np.add.at(inside, _covered(found, found.at, found.at + found.length), 1)
            np.add.at(around, _covered(found, *_windows(found, window)), 1)
        near = lexicon.by_term(around - inside)
        # The hits' own words are no part of the table, so no cell can be negative.
        totals = lexicon.by_term(lexicon.totals(part) - inside)
        kept = np.flatnonzero((near >= floor) & ~stopped)
        terms = lexicon.words["lemma"].gather(kept)
        rows = _measures(terms, near[kept], totals[kept], hits, near.sum(), totals.sum())
        return rows.sort(sort, "term", descending=[True, False])

    return by_part(scope, count)


def _windows(found: Found, window: int | None) -> tuple[Ints, Ints]:
    block, at = found.block, found.at
    if window is None:
        sentence = block.sentence_at(at)
        return block.sentence_edges[sentence], block.sentence_edges[sentence + 1]
    document = block.document_at(at)
    return (
        np.maximum(at - window, block.edges[document]),
        np.minimum(at + found.length + window, block.edges[document + 1]),
    )


def _covered(found: Found, begin: Ints, end: Ints) -> Ints:
    """The block's own words in any of these ranges, each once."""
    low, high = found.block.own
    end = np.maximum.accumulate(np.clip(end, low, high))
    begin = np.clip(begin, np.append(low, end[:-1]), end)
    return found.block.word.take(ranges(begin, end - begin))


def _measures(
    terms: pl.Series, near: Floats, totals: Floats, hits: int, span: float, size: float
) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "term": terms,
            "frequency": near.astype(np.int64),
            "log_dice": 14 + np.log2(2 * near / (hits + totals)),
            "mi": np.log2(near * size / (span * totals)),
            "log_likelihood": log_likelihood(near, totals - near, span, size - span),
            "total": totals.astype(np.int64),
        }
    )
