"""Matches a phrase in a script without spaces, however the text was cut into words.

A segmenter may cut a query otherwise than the sentence that it came from. So the phrase matches any
row of whole words that spells it.
"""

import numpy as np
import polars as pl

from corpusdb.arrays import Ints
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.steps import Places, Step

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
        self._keys, self._ends = (
            np.concatenate([steps["key"], [2**62]]),
            np.concatenate([steps["end"], [0]]),
        )
        self._first = Step(steps.filter(start=0)["word_id"].to_numpy(), np.zeros(0, bool), False)

    def matches(self, places: Places) -> tuple[Ints, Ints]:
        """Where the phrase begins and ends in a segment. It stays in one sentence."""
        segment, at = places.segment, places.of(self._first)
        room = segment.limits[segment.limit_before(at) + 1] - at
        state, length = np.zeros(len(at), dtype=np.int64), 0
        found = [np.empty((2, 0), dtype=np.int32)]
        while len(at):
            key = state << 32 | segment.word[at + length]
            step = self._keys.searchsorted(key)
            state, length = np.where(self._keys[step] == key, self._ends[step], 0), length + 1
            done = at[state == self._size]
            found.append(np.array([done, done + length]))
            goes_on = (state > 0) & (state < self._size) & (room > length)
            at, state, room = at[goes_on], state[goes_on], room[goes_on]
        begin, end = np.hstack(found)
        return begin, end
