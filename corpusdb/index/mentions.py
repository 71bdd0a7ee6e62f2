"""Where names and fixed phrases stand in the corpus, so that each can be read as one word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, covering, ranges, starts


@dataclass(frozen=True, eq=False)
class Mentions:
    """The mentions of terms, in the order of the corpus. They do not overlap."""

    table: pl.DataFrame  # Each term's `word_id`, above those of all words; its `term` and `kind`.
    first: Ints  # Each mention's offset in the corpus.
    sizes: Ints
    word_id: Ints

    @cached_property
    def _words(self) -> tuple[Ints, Ints]:
        """The offset of each word of a mention, and the id that it is read as."""
        ids = np.zeros(self.sizes.sum(), dtype=np.int32)
        ids[starts(self.sizes)] = self.word_id
        return ranges(self.first, self.sizes), ids

    def replace(self, words: Ints, first: Ints, sizes: Ints) -> None:
        """In the ids of these ranges' words, put a term's at its first word, and 0 at its others."""
        offsets, ids = self._words
        low, high = offsets.searchsorted([first, first + sizes])
        rows = ranges(low, high - low)
        words[offsets[rows] + np.repeat(starts(sizes) - first, high - low)] = ids[rows]

    def holding(self, offsets: Ints) -> Ints:
        """The number of the mention that holds the word at each offset, or −1."""
        row, is_inside = covering(self.first, self.first + self.sizes, offsets)
        return np.where(is_inside, row, -1)

    def touched(self, offsets: Ints, words: Ints) -> Ints:
        """The ids of the units at these sorted offsets: each of the `words`, or its term once."""
        row = self.holding(offsets)
        inside = row[row >= 0]
        return np.concatenate([words[row < 0], self.word_id[inside[changes(inside)]]])
