"""Turns offsets in sentences' text into places between words.

A place is one number for a document and the count of its words before that point, so that places
sort in the order of the text and a difference of two is a number of words.
"""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes, ranges, starts
from corpusdb.text.quotations.intervals import NONE, intervals

DOCUMENT_SHIFT = 32


class Sentences:
    """Whole paragraphs, with the places where each sentence and its paragraph begin and end."""

    def __init__(self, sentences: pl.DataFrame, occurrences: pl.DataFrame) -> None:
        self.text = sentences["text"]
        self.word_starts: Ints = occurrences["start"].to_numpy()
        position: Ints = occurrences["position"].to_numpy()
        is_first: Flags = changes(occurrences["sentence"].to_numpy()) | (position == 1)
        self.first_word: Ints = np.flatnonzero(is_first)
        document: Ints = sentences["document"].to_numpy().astype(np.int64)
        self.begin: Ints = (document << DOCUMENT_SHIFT) + position[self.first_word] - 1
        self.end: Ints = self.begin + np.diff(self.first_word, append=len(position))
        self.is_first: Flags = changes(document) | changes(sentences["paragraph"].to_numpy())
        self.is_last: Flags = np.roll(self.is_first, -1)
        self.paragraph: Ints = np.cumsum(self.is_first) - 1
        self.paragraph_begin: Ints = self.begin[self.is_first][self.paragraph]
        self.paragraph_end: Ints = self.end[self.is_last][self.paragraph]

    def having(self, pattern: str) -> Ints:
        """The indexes of the sentences that match."""
        return np.flatnonzero(self.text.str.contains(pattern).to_numpy())


class Excerpt:
    """Some sentences as one string. A line break ends a paragraph, and a tab any other sentence."""

    def __init__(self, sentences: Sentences, chosen: Ints) -> None:
        self._sentences, self._chosen = sentences, chosen
        texts = sentences.text.gather(chosen)
        self._offsets: Ints = starts(texts.str.len_chars().to_numpy().astype(np.int64) + 1)
        breaks = pl.Series(["\t", "\n"]).gather(sentences.is_last[chosen].astype(np.uint32))
        self.text = (texts + breaks).str.join("")  # A series of one string.
        sizes: Ints = (sentences.end - sentences.begin)[chosen]
        words = ranges(sentences.first_word[chosen], sizes)
        self._word_offsets: Ints = sentences.word_starts[words] + self._offsets.repeat(sizes)
        self._shifts: Ints = sentences.begin[chosen] - starts(sizes)

    def locate(self, offsets: Ints) -> tuple[Ints, Ints]:
        """The sentence and the place of each of these characters."""
        own: Ints = np.searchsorted(self._offsets, offsets, side="right") - 1
        return self._chosen[own], self._shifts[own] + np.searchsorted(self._word_offsets, offsets)

    def matches(self, pattern: str) -> Ints:
        """For each match, the interval of the words that begin in it."""

        def lengths(expression: str) -> Ints:
            found = self.text.str.extract_all(expression).explode().drop_nulls()
            return found.str.len_chars().to_numpy().astype(np.int64)

        if not len(sizes := lengths(pattern)):
            return NONE
        # Matching the gap before each as well gives the offsets by addition.
        ends: Ints = np.cumsum(lengths(f"(?s:.*?)(?:{pattern})"))
        return intervals(self.locate(ends - sizes)[1], self.locate(ends - 1)[1])
