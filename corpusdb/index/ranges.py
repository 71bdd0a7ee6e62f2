"""Ranges of words, which make up the texts of a selection, and reading them from the index."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, changes, indexes, ranges, running_totals, starts
from corpusdb.index.index import Index
from corpusdb.index.mentions import Mentions
from corpusdb.index.segment import Segment

BATCH_WORDS = 1_000_000  # Fewer than 2**20, which `frequencies` relies on.


@dataclass(frozen=True, eq=False)
class Ranges:
    """The ranges of some texts, text after text. A text is a document, or an excerpt of one."""

    index: Index
    text: Ints  # The number of each range's text, from 0.
    first: Ints  # Its offset: how many words of the corpus stand before it.
    sizes: Ints
    terms: Mentions | None = None  # If they are to be read as single words.

    @staticmethod
    def of_documents(index: Index, ids: list[int]) -> Ranges:
        rows = index.ids.searchsorted(ids)
        first = index.offsets[rows]
        return Ranges(index, np.arange(len(rows)), first, index.offsets[rows + 1] - first)

    def of_texts(self, numbers: Ints) -> Ranges:
        """The ranges of these texts, which are numbered anew in the given order."""
        low, high = self.text.searchsorted([numbers, numbers + 1])
        rows, text = ranges(low, high - low), np.repeat(np.arange(len(numbers)), high - low)
        return Ranges(self.index, text, self.first[rows], self.sizes[rows])

    @cached_property
    def before(self) -> Ints:
        """How many words the ranges before each one have."""
        return starts(self.sizes)

    @cached_property
    def _text_edges(self) -> Ints:
        return running_totals(np.bincount(self.text, self.sizes).astype(np.int64))

    @cached_property
    def places(self) -> pl.DataFrame:
        """Each range's stored `document_id`, and its `first_position` and `last_position` there."""
        return self.index.places(self.first, self.sizes)

    @cached_property
    def sentences(self) -> tuple[Ints, Ints]:
        """The numbers of each range's first and last sentence in its document."""
        return self.sentence_at(self.first), self.sentence_at(self.first + self.sizes - 1)

    @cached_property
    def sentence_counts(self) -> Ints:
        """How many sentences each range adds to its text. Two ranges may share one."""
        first, last = self.sentences
        counts: Ints = last - first + 1
        counts[1:] -= (first[1:] == last[:-1]) & ~changes(self.text)[1:]
        return counts

    @cached_property
    def skipped(self) -> Ints:
        """For each range, how many earlier sentences of its document are not in its text."""
        totals = running_totals(self.sentence_counts)
        skipped: Ints = self.sentences[1] - totals[1:] + totals[self.text.searchsorted(self.text)]
        return skipped

    def in_document(self, text: Ints, sentence: Ints) -> Ints:
        """Convert the numbers of sentences in their texts to those in their documents."""
        ends = self.text.astype(np.int64) << 32 | self.sentences[1] - self.skipped
        return sentence + self.skipped[ends.searchsorted(text.astype(np.int64) << 32 | sentence)]

    def offsets(self, rows: Ints, before: Ints) -> Ints:
        """The offsets in the corpus of words in these ranges, each with so many selected before it."""
        found: Ints = self.first[rows] + (before - self.before[rows])
        return found

    def range_at(self, offsets: Ints) -> Ints:
        """The last range that begins at or before each offset in the corpus, or −1."""
        order = np.argsort(self.first, kind="stable")
        rows: Ints = np.concatenate([[-1], order])
        return rows[self.first[order].searchsorted(offsets, "right")]

    def sentence_at(self, offsets: Ints) -> Ints:
        """The number in its document of the sentence at each offset."""
        found = np.empty(len(offsets), dtype=np.int64)
        numbers = self.index.segment_at(offsets)
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            segment, rows = self.index.segments[number], np.flatnonzero(numbers == number)
            at = offsets[rows] - self.index.origins[number]
            found[rows] = segment.sentences[segment.sentence_at(at)]
        return found

    def batches(self) -> range:
        """How many words stand before each batch."""
        return range(0, int(self.sizes.sum()), BATCH_WORDS)

    def read(self, low: int, *columns: str, beyond: int = 0) -> dict[str, Ints]:
        """Read the batch that follows the first `low` words, and so many words `beyond` it.

        The columns are `word_id`, `sentence` in the document, `joined`, and the `range`'s number.
        """
        most = BATCH_WORDS + beyond
        a, b = self.before.searchsorted([low, low + most - 1], "right") - [1, 0]
        before = self.before[a:b] - low
        first = self.first[a:b] - before.clip(max=0)
        sizes = (before + self.sizes[a:b]).clip(max=most) - before.clip(min=0)
        found: dict[str, Ints] = {name: np.empty(sizes.sum(), np.int32) for name in columns}
        if "range" in found:
            found["range"] = np.repeat(np.arange(a, b, dtype=np.int32), sizes)
        for segment, at, lengths, target in self._pieces(first, sizes):
            for name in set(columns) - {"range"}:
                found[name][target] = segment.column(name, at, lengths)
        if self.terms and "word_id" in found:
            self.terms.replace(found["word_id"], first, sizes)
        if "joined" in found:
            found["joined"][before[before >= 0]] = 0
        return found

    def _pieces(
        self, first: Ints, sizes: Ints
    ) -> Iterator[tuple[Segment, Ints, Ints, Ints | slice]]:
        """For each segment, the parts of these ranges in it, and where their words belong."""
        index = self.index
        low, high = index.segment_at(first), index.segment_at(first + sizes - 1)
        for number in np.flatnonzero(np.bincount(ranges(low, high - low + 1))).tolist():
            rows = np.flatnonzero((low <= number) & (high >= number))
            owned = index.segment_edges[number : number + 2]
            begin, end = first[rows].clip(*owned), (first + sizes)[rows].clip(*owned)
            target = indexes(starts(sizes)[rows] + begin - first[rows], end - begin)
            yield index.segments[number], begin - index.origins[number], end - begin, target

    def frequencies(self, low: int) -> pl.DataFrame:
        """Count a batch: each `text`'s `word_id`, `frequency` and `first_position` in that text."""
        keys = self.read(low, "word_id")["word_id"].astype(np.int64)
        keys <<= 20
        keys |= np.arange(len(keys))
        keys.sort()  # Quicker than grouping.
        at, word = keys & (2**20 - 1), keys >> 20
        openings = self._text_edges
        sizes = np.diff(openings.clip(low, low + len(keys)))
        text = np.repeat(np.arange(len(sizes), dtype=np.min_scalar_type(len(sizes))), sizes).take(
            at
        )
        first = np.flatnonzero(changes(word) | changes(text))
        counts = {
            "text": text[first],
            "word_id": word[first],
            "frequency": np.diff(first, append=len(keys)),
            "first_position": low + at[first] + 1 - openings[text[first]],
        }
        return pl.DataFrame(counts).cast(pl.Int32).filter(pl.col("word_id") > 0)
