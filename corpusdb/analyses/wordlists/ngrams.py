"""Counts n-grams exactly, without holding the many that are too rare to be listed.

A first pass counts them by hash. No n-gram is more frequent than its hash bucket, so the second
pass counts only those in buckets that are full enough.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from corpusdb.arrays import MIXER, Flags, Ints, nth_largest
from corpusdb.results.scope import Scope
from corpusdb.search.segments import UNSELECTED, Segments

LONGEST = 6
RUNS_AT_ONCE = 12_000_000
_MOST_BITS = 23
STRETCH = 250_000  # Words at a time, which stay in the processor's cache.

# A stretch of a segment: the id of each word's text; its words as terms; each n-gram's start and bucket.
_Runs = tuple[Ints, Ints, Ints, Ints]


class Ngrams:
    def __init__(
        self,
        scope: Scope,
        groups: list[tuple[Scope, Ints]],
        size: int,
        shares: pl.DataFrame,
        unbroken: bool,
    ) -> None:
        """Each group of documents comes with a map from word ids to terms, or to −1 if left out.

        With `unbroken`, no punctuation may stand between an n-gram's words.
        """
        self._unbroken = unbroken
        self._scope, self._size, self._shares = scope, size, shares
        self._groups = [(Segments(g), np.array(g.ids, np.int32), terms) for g, terms in groups]
        self._bits = min(scope.words.bit_length(), _MOST_BITS)

    def commonest(self, floor: int, most: int | None) -> pl.DataFrame:
        """The `most` commonest n-grams and their ties, with their words as `term_1` and so on."""
        buckets = np.zeros(1 << self._bits, dtype=np.uint32)
        for _, _, _, bucket in self._runs():
            np.add.at(buckets, bucket, np.uint32(1))
        # Taking a few buckets more than needed nearly always spares a further pass.
        least = floor if most is None else max(floor, nth_largest(buckets, 2 * most + 100))
        rows = self._counted(buckets, least)
        if most is not None:
            needed = max(floor, nth_largest(rows["frequency"].to_numpy(), most))
            rows = self._counted(buckets, needed) if needed < least else rows
            floor = max(floor, nth_largest(rows["frequency"].to_numpy(), most))
        halves = [half for key in "abc" for half in (pl.col(key) // 2**32, pl.col(key) % 2**32)]
        return rows.filter(pl.col("frequency") >= floor).select(
            pl.exclude("a", "b", "c"), **{f"term_{n + 1}": halves[n] for n in range(self._size)}
        )

    def _counted(self, buckets: Ints, least: int) -> pl.DataFrame:
        """Count the n-grams that occur at least `least` times."""
        full = buckets >= least
        passes = 1 + int(buckets.sum(where=full, dtype=np.int64)) // RUNS_AT_ONCE
        found = []
        for share in np.array_split(np.flatnonzero(full), passes):
            wanted = np.zeros(len(buckets), dtype=bool)
            wanted[share] = True
            runs = pl.concat(self._frames(wanted))
            found.append(
                self._scope.query("wordlists/ngrams", runs=runs, shares=self._shares, floor=least)
            )
        return pl.concat(found)

    def _frames(self, wanted: Flags) -> Iterator[pl.DataFrame]:
        for texts, terms, at, bucket in self._runs():
            at = at[wanted.take(bucket)]
            keys = np.zeros((LONGEST // 2, len(at)), dtype=np.int64)
            for step in range(self._size):
                keys[step // 2] |= terms[step:].take(at) << (0 if step % 2 else 32)
            document = texts.take(at)
            yield pl.DataFrame({"document_id": document, "a": keys[0], "b": keys[1], "c": keys[2]})

    def _runs(self) -> Iterator[_Runs]:
        for segments, ids, terms in self._groups:
            stretches = []
            for number in segments.numbers:
                (first, last), own = segments.selected(number), segments[number].own.tolist()
                first, last = max(first, own[0]), min(last, own[1])
                stretches += [(number, a, last) for a in range(first, last, STRETCH)]
            yield from segments.each(partial(self._runs_in, segments, ids, terms), stretches)

    def _runs_in(
        self, segments: Segments, ids: Ints, terms: Ints, stretch: tuple[int, int, int]
    ) -> _Runs:
        """Find the n-grams that begin in a stretch of a segment, and lie within a sentence."""
        number, low, last = stretch
        segment, high = segments[number], min(low + STRETCH + self._size - 1, last)
        terms = terms.take(segment.word[low:high], mode="clip")
        room = max(high - low - self._size + 1, 0)
        a, b = segment.range_at(np.array([low, high - 1], dtype=np.int32))
        ranks, edges = segments.ranks(number)[a : b + 1], segment.range_edges[a : b + 2]
        sizes = np.diff(edges.clip(low, high))
        whole = np.repeat(ranks != UNSELECTED, sizes)[:room]
        follows = segment.is_joined(low, high) if self._unbroken else np.ones(high - low, bool)
        first, end = segment.limit_before(np.array([low, high - 1]))
        follows[segment.limits[first + 1 : end + 1] - low] = False
        mixed = np.zeros(room, dtype=np.uint64)
        for step in range(self._size):
            span = slice(step, step + room)
            whole &= terms[span] >= 0
            if step:
                whole &= follows[span]
            mixed += terms[span].view(np.uint64)
            mixed *= MIXER
        mixed >>= np.uint64(64 - self._bits)
        at = np.flatnonzero(whole)
        texts = np.repeat(ids.take(ranks, mode="clip"), sizes)
        return texts, terms, at, mixed.view(np.int64).take(at)
