"""Matches a phrase in a script without spaces, however the text was cut into words.

A segmenter may cut a query otherwise than the sentence that it came from. So the phrase matches any
row of whole words that spells it.
"""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints
from corpusdb.search.blocks import Block
from corpusdb.search.lexicon import Lexicon

_LONGEST_WORD = 100


class SpelledOut:
    """An automaton for one phrase. Its state counts the letters matched, and each word moves it on."""

    def __init__(self, letters: str, lexicon: Lexicon) -> None:
        self._size = len(letters)
        pieces = [
            (start, end, letters[start:end])
            for start in range(self._size)
            for end in range(start + 1, min(start + _LONGEST_WORD, self._size) + 1)
        ]
        steps = pl.DataFrame(pieces, ["start", "end", "lower"], orient="row").join(
            lexicon.words["word_id", "lower"], on="lower"
        )
        steps = steps.with_columns(key=pl.col("start") * 2**32 + pl.col("word_id")).sort("key")
        self._keys, self._ends = np.append(steps["key"], 2**62), np.append(steps["end"], 0)
        self._first = steps.filter(start=0)["word_id"].to_numpy()

    def matches(self, block: Block) -> tuple[Ints, Ints]:
        """Where the phrase begins in a block, and its length in words. It stays in one sentence."""
        at = np.flatnonzero(np.isin(block.word, self._first))
        state, length = np.zeros(len(at), dtype=np.int64), 0
        found = [np.empty((2, 0), dtype=np.int64)]
        while len(at):
            key = state << 32 | block.word[at + length]
            step = self._keys.searchsorted(key)
            fits = self._keys[step] == key
            at, state, length = at[fits], self._ends[step[fits]], length + 1
            is_done = state == self._size
            found.append(np.array([at[is_done], np.full(is_done.sum(), length)]))
            goes_on = ~is_done & ~block.opens[at + length]
            at, state = at[goes_on], state[goes_on]
        places, lengths = np.hstack(found)
        return places, lengths
