"""Collocates, counted as in Evert's surface co-occurrence: a word in two windows counts once."""

import numpy as np
import polars as pl

from corpusdb.analyses.hints import explain_no_hits
from corpusdb.analyses.hits import Finder, Found
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.lists import by_part, recent
from corpusdb.analyses.meaning import meanings
from corpusdb.analyses.scope import Scope
from corpusdb.analyses.stopwords import WordFilter
from corpusdb.arrays import Floats, Ints, ranges
from corpusdb.declarations import CollocateOptions
from corpusdb.feedback import notice
from corpusdb.stats.association import log_likelihood

MI_FLOOR = 5


def collocates(scope: Scope, query: str, options: CollocateOptions) -> pl.DataFrame:
    window = None if options["sentence"] else options["window"]
    floor = options["min_frequency"] or (MI_FLOOR if options["sort"] == "mi" else 1)
    asked = query, window, options["sort"], WordFilter.load(options), floor
    rows = recent(scope, ("collocates", *asked), lambda: _collocates(scope, *asked))
    if rows.is_empty():
        explain_no_hits(scope, meanings(scope, query))
    elif floor > (options["min_frequency"] or 1):
        notice(
            f"Collocates seen fewer than {floor} times are left out, since MI favours rare words. "
            "Change that with --min-frequency."
        )
    return rows


def _collocates(
    scope: Scope, query: str, window: int | None, sort: str, unwanted: WordFilter, floor: int
) -> pl.DataFrame:
    lexicon = Lexicon.of(scope)

    def count(part: Scope) -> pl.DataFrame:
        hits, span, size = 0, 0, 0
        near, totals = np.zeros((2, lexicon.words.height))
        for documents, is_kept in lexicon.by_language(part, unwanted):
            around, inside = np.zeros((2, len(lexicon.sizes)), dtype=np.int64)
            for found in Finder(documents, query).found():
                hits += len(found.own.at)
                np.add.at(inside, _covered(found, found.at, found.at + found.length), 1)
                np.add.at(around, _covered(found, *_windows(found, window)), 1)
            # The hits' own words are no part of the table, so no cell can be negative.
            around, outside = around - inside, lexicon.totals(documents) - inside
            near += lexicon.by_lemma(around * is_kept)
            totals += lexicon.by_lemma(outside * is_kept)
            span, size = span + around.sum(), size + outside.sum()
        kept = np.flatnonzero(near >= floor)
        terms = lexicon.words["lemma"].gather(kept)
        rows = _measures(terms, near[kept], totals[kept], hits, span, size)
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
            # A hit counts at most once, so that the score is at most 14.
            "log_dice": 14 + np.log2(2 * np.minimum(near, hits) / (hits + totals)),
            "mi": np.log2(near * size / (span * totals)),
            "log_likelihood": log_likelihood(near, totals - near, span, size - span),
            "total": totals.astype(np.int64),
        }
    )
