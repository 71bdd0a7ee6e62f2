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
from corpusdb.search.blocks import UNSELECTED, Block, Blocks

LONGEST = 6
RUNS_AT_ONCE = 12_000_000
_MOST_BITS = 23


class Ngrams:
    def __init__(
        self, scope: Scope, groups: list[tuple[Scope, Ints]], size: int, shares: pl.DataFrame
    ) -> None:
        """Each group of documents comes with a map from word ids to terms, or to −1 if left out."""
        self._scope, self._size, self._shares = scope, size, shares
        self._groups = [(Blocks(documents), terms) for documents, terms in groups]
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
        for block, terms, at, bucket in self._runs():
            at = at[wanted.take(bucket)]
            keys = np.zeros((LONGEST // 2, len(at)), dtype=np.int64)
            for step in range(self._size):
                keys[step // 2] |= terms[step:].take(at) << (0 if step % 2 else 32)
            document = block.documents[block.document_at(at)]
            yield pl.DataFrame({"document_id": document, "a": keys[0], "b": keys[1], "c": keys[2]})

    def _runs(self) -> Iterator[tuple[Block, Ints, Ints, Ints]]:
        for blocks, terms in self._groups:
            numbers = [number for _, number in blocks.containing()]
            yield from blocks.each(partial(self._runs_in, blocks, terms), numbers)

    def _runs_in(self, blocks: Blocks, terms: Ints, number: int) -> tuple[Block, Ints, Ints, Ints]:
        """A block, its words as terms, and the start and bucket of each n-gram within a sentence."""
        block = blocks[number]
        terms = terms.take(block.word, mode="clip")
        low, high = block.own
        room = max(high - low - self._size + 1, 0)
        whole = np.repeat(blocks.ranks(number) != UNSELECTED, np.diff(block.edges))
        whole = whole[low : low + room]
        mixed = np.zeros(room, dtype=np.uint64)
        for step in range(self._size):
            span = slice(low + step, low + step + room)
            whole &= terms[span] >= 0
            if step:
                whole &= ~block.opens[span]
            mixed += terms[span].view(np.uint64)
            mixed *= MIXER
        mixed >>= np.uint64(64 - self._bits)
        at = np.flatnonzero(whole)
        return block, terms, at + low, mixed.view(np.int64).take(at)
