"""Turns offsets in sentences' text into places between words.

A place is one number for a document and the count of its words before that point, so that places
sort in the order of the text and a difference of two is a number of words.
"""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints, changes, ranges, starts
from corpusdb.text.quotations.intervals import intervals

DOCUMENT_SHIFT = 32
_CUT = "\x01"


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

    def match(self, pattern: str, chosen: Ints | None = None) -> Flags:
        """Flag which of the chosen sentences, or of all, hold the pattern."""
        texts = self.text if chosen is None else self.text.gather(chosen)
        return texts.str.contains(pattern).to_numpy() if len(texts) else np.zeros(0, dtype=bool)


class Excerpt:
    """Some sentences as one string. A line break ends a paragraph, and a tab any other sentence."""

    def __init__(self, sentences: Sentences, chosen: Ints) -> None:
        self._sentences, self._chosen = sentences, chosen
        texts: list[str] = sentences.text.gather(chosen).to_list()
        self._offsets: Ints = starts(_lengths(texts) + 1)
        parts = [""] * (2 * len(texts))
        parts[::2], parts[1::2] = texts, np.where(sentences.is_last[chosen], "\n", "\t").tolist()
        self.text = "".join(parts)
        sizes: Ints = (sentences.end - sentences.begin)[chosen]
        words = ranges(sentences.first_word[chosen], sizes)
        self._word_offsets: Ints = sentences.word_starts[words] + self._offsets.repeat(sizes)
        self._shifts: Ints = sentences.begin[chosen] - starts(sizes)

    def locate(self, offsets: Ints) -> tuple[Ints, Ints]:
        """The sentence and the place of each of these characters."""
        own: Ints = np.searchsorted(self._offsets, offsets, side="right") - 1
        return self._chosen[own], self._shifts[own] + np.searchsorted(self._word_offsets, offsets)

    def matches(self, pattern: str, spellings: dict[str, str]) -> tuple[Ints, list[str]]:
        """For each match, the interval of the words that begin in it, and its text.

        `spellings` are replacements to make first, each as long as what it replaces.
        """
        text = self.text.replace(_CUT, " ")
        for old, new in spellings.items():
            text = text.replace(old, new)
        # Polars' regular expressions take linear time, but give no offsets of all matches.
        parts = pl.Series([text]).str.replace_all(pattern, f"{_CUT}${{0}}{_CUT}").item().split(_CUT)
        cuts: Ints = np.cumsum(_lengths(parts))[:-1]
        return intervals(self.locate(cuts[::2])[1], self.locate(cuts[1::2] - 1)[1]), parts[1::2]


def _lengths(texts: list[str]) -> Ints:
    return np.fromiter(map(len, texts), np.int64, len(texts))
