"""Finds the passages where two terms come closest."""

import numpy as np
import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.analyses.discovery.terms import Terms
from corpusdb.arrays import Ints, changes, ranges, starts

PASSAGES = 3  # Kept for each link and whisper.
_PROBES = 1_000_000  # Occurrences tried at a time.


class PassageFinder:
    """Finds where two terms occur within `reach` sentences of each other."""

    def __init__(self, text: Concatenation, terms: Terms, reach: int) -> None:
        self._text, self._terms, self._reach = text, terms, reach
        order = np.argsort(terms.term, kind="stable")
        self._position, self._sentence = terms.position[order], terms.sentence[order]
        self._size = terms.size[order]
        self._counts = np.bincount(terms.term, minlength=terms.rows.height)
        self._first = starts(self._counts)
        self._key = terms.term[order].astype(np.int64) << 48 | self._position

    def closest(self, a: Ints, b: Ints, keep: int = PASSAGES, probes: int = 1500) -> pl.DataFrame:
        """Find where the terms of each `pair` (a[i], b[i]) come closest, in distinct sentences.

        Only the first `probes` occurrences of the rarer term are tried, unless none is near the other.
        """
        swap = self._counts[a] > self._counts[b]
        rare, common = np.where(swap, b, a).astype(np.int64), np.where(swap, a, b).astype(np.int64)
        tried = np.minimum(self._counts[rare], probes)
        cuts = np.flatnonzero(changes(np.cumsum(tried) // _PROBES))[1:]
        groups = np.split(np.arange(len(a)), cuts)
        found = pl.concat([self._probe(g, rare[g], common[g], tried[g], keep) for g in groups])
        missed = np.setdiff1d(np.flatnonzero(tried < self._counts[rare]), found["pair"].to_numpy())
        if len(missed):
            again = self.closest(a[missed], b[missed], keep, 8 * probes)
            found = pl.concat([found, again.with_columns(pair=missed[again["pair"].to_numpy()])])
        return found

    def _probe(self, pair: Ints, rare: Ints, common: Ints, tried: Ints, keep: int) -> pl.DataFrame:
        own = ranges(self._first[rare], tried)
        pair, rare, common = (np.repeat(each, tried) for each in (pair, rare, common))
        low = self._first[common]
        after = np.searchsorted(self._key, common << 48 | self._position[own])
        sides = np.clip([after - 1, after], low, low + self._counts[common] - 1)
        apart = np.abs(self._sentence[sides] - self._sentence[own])
        words = np.abs(self._position[sides].astype(np.int64) - self._position[own])
        distance = apart.astype(np.int64) << 32 | words.clip(max=2**32 - 1)
        later = distance[1] < distance[0]
        near = np.flatnonzero(np.minimum(apart[0], apart[1]) <= self._reach)
        other, own = np.where(later, sides[1], sides[0])[near], own[near]
        columns = {
            "pair": pair[near],
            "distance": distance.min(axis=0)[near],
            "from": np.minimum(self._sentence[own], self._sentence[other]),
            "to": np.maximum(self._sentence[own], self._sentence[other]),
            "first_term": rare[near],
            "second_term": common[near],
            "first_position": self._position[own].astype(np.int64),
            "second_position": self._position[other].astype(np.int64),
            "first_words": self._size[own],
            "second_words": self._size[other],
        }
        return closest_per_pair(pl.DataFrame(columns), keep)

    def passages(self, matches: pl.DataFrame, kind: str) -> pl.DataFrame:
        """Turn matches from `closest` into rows of `passages`. A row's rank is its `pair` + 1."""
        matches = matches.sort("pair", maintain_order=True)
        first = matches["first_position"].to_numpy()
        places = self._text.places(first)
        before = pl.Series(self._terms.sentences_before[self._text.range_at(first)] - 1)
        names = self._terms.rows["term"]
        return matches.select(
            pl.col("first_position", "second_position") - (pl.Series(first) - places["position"]),
            pl.col("first_words", "second_words"),
            kind=pl.lit(kind),
            rank=pl.col("pair") + 1,
            document=places["document"],
            sentence=pl.col("from") - before,
            last_sentence=pl.col("to") - before,
            first_term=names.gather(matches["first_term"]),
            second_term=names.gather(matches["second_term"]),
        )


def closest_per_pair(matches: pl.DataFrame, keep: int) -> pl.DataFrame:
    """Keep each pair's closest matches, no two of which begin in the same sentence."""
    ordered = matches.sort("pair", "distance", "from", maintain_order=True)
    ordered = ordered.unique(["pair", "from"], keep="first", maintain_order=True)
    first = np.flatnonzero(changes(ordered["pair"].to_numpy()))
    return ordered[ranges(first, np.minimum(np.diff(first, append=ordered.height), keep))]
