"""Collocates, counted as in Evert's surface co-occurrence: a word in two windows counts once."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusdb.analyses.hits import Finder
from corpusdb.analyses.joint import by_part
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.arrays import Floats, Ints, changes, ranges
from corpusdb.declarations import WordListOptions
from corpusdb.stats.association import log_likelihood

_BELOW = np.array([2**bits - 1 for bits in range(65)], dtype=np.uint64)


def collocates(
    scope: Scope, query: str, window: int | None, sort: str, options: WordListOptions
) -> pl.DataFrame:
    """Without a window, a hit's whole sentence is taken."""
    lexicon = Lexicon.of(scope)
    terms = lexicon.terms(scope, "lemma", options)

    def count(part: Scope) -> pl.DataFrame:
        hits = 0
        near, inside = np.zeros((2, terms.height))
        for batch in Finder(part, query).batches():
            hits += batch.height
            if batch.height:
                found = _neighbourhood(part, batch, window)
                rows = lexicon.lemma_rows(found["word_id"])
                near += np.bincount(rows, found["near"].to_numpy(), terms.height)
                inside += np.bincount(rows, found["inside"].to_numpy(), terms.height)
        # The hits' own words are no part of the table, so no cell can be negative.
        totals = lexicon.lemma_totals(part) - inside
        kept = np.flatnonzero((near >= options["min_frequency"]) & ~terms["stopped"].to_numpy())
        return _measures(
            terms["term"].gather(kept), near[kept], totals[kept], hits, near.sum(), totals.sum()
        ).sort(sort, "term", descending=[True, False])

    return by_part(scope, count)


def _neighbourhood(scope: Scope, hits: pl.DataFrame, window: int | None) -> pl.DataFrame:
    with scope.database.read() as session:
        if window is None:
            return session.frame("analyses/in_sentences", hits=hits)
        return session.frame("analyses/in_windows", blocks=_blocks(hits, window))


def _blocks(hits: pl.DataFrame, window: int) -> pl.DataFrame:
    """The hits and their windows as bit masks, one row for each 64 positions that have any."""
    document = hits["document_id"].to_numpy().astype(np.int64) << 32
    first = hits["position"].to_numpy().astype(np.int64)
    last = first + hits["length"].to_numpy() - 1
    low, high = np.maximum(first - window, 0), last + window
    spans = (high >> 6) - (low >> 6) + 1
    hit, block = np.repeat(np.arange(len(first)), spans), ranges(low >> 6, spans)

    def mask(a: Ints, b: Ints) -> NDArray[np.uint64]:
        base = block << 6
        bits: NDArray[np.uint64] = (
            _BELOW[np.clip(b[hit] + 1 - base, 0, 64)] & ~_BELOW[np.clip(a[hit] - base, 0, 64)]
        )
        return bits

    key = document[hit] | block
    order = np.argsort(key, kind="stable")
    firsts = np.flatnonzero(changes(key[order]))
    inside, around = (
        np.bitwise_or.reduceat(each[order], firsts) for each in (mask(first, last), mask(low, high))
    )
    key = key[order][firsts]
    return pl.DataFrame(
        {
            "document_id": (key >> 32).astype(np.int32),
            "block": key.astype(np.int32),
            "inside": inside,
            "around": around,
        }
    )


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
